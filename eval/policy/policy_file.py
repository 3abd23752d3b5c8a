"""The policy file. `docs/formats.md` gives its layout."""

from pathlib import Path

from compiler.records import allocate, raw_bytes, size_of
from eval.policy.layout import HIDDEN_ROWS, RESCUES, WIDTH, Policy
from eval.versions import SEAL, Format, FormatError

SHIPPED_POLICY = Path(__file__).parent.with_name("kingsnake.policy")

_MAGIC = b"KSNKPLCY"
_ROW_SIZE = 2 * WIDTH


def encode_policy(weights: bytes) -> bytes:
    return Format.POLICY.sealed(_MAGIC, weights)


def _from_version_1(weights: bytes) -> bytes:
    """It ends each half at `RESCUES`. Rows of zeros for the later traits change no chance."""
    end, zeros = _ROW_SIZE * RESCUES, bytes(_ROW_SIZE * (HIDDEN_ROWS - RESCUES))
    return weights[:end] + zeros + weights[end:] + zeros


def read_policy(path: Path) -> Policy:
    """Any weights are safe to use: at worst their sums wrap, and the chances are poor."""
    try:
        with path.open("rb") as file:
            content = file.read(SEAL.size + size_of(Policy) + 1)
        version, stored = Format.POLICY.check_seal(_MAGIC, content), content[SEAL.size :]
        weights = _from_version_1(stored) if version == 1 else stored
        if missing := size_of(Policy) - len(weights):
            raise FormatError(f"it should have {len(content) + missing} bytes")
    except OSError as error:
        raise FormatError(f"cannot read the policy {path}: {error.strerror}") from error
    except FormatError as error:
        raise FormatError(f"cannot use the policy {path}: {error}") from error
    policy = allocate(Policy)
    raw_bytes(policy)[:] = weights
    return policy

"""The policy file. `docs/formats.md` gives its layout."""

from pathlib import Path

from compiler.records import allocate, raw_bytes, size_of
from eval.policy.layout import Policy
from eval.versions import SEAL, Format, FormatError

SHIPPED_POLICY = Path(__file__).parent.with_name("kingsnake.policy")

_MAGIC = b"KSNKPLCY"


def encode_policy(weights: bytes) -> bytes:
    return Format.POLICY.sealed(_MAGIC, weights)


def read_policy(path: Path) -> Policy:
    """Any weights are safe to use: at worst their sums wrap, and the chances are poor."""
    size = SEAL.size + size_of(Policy)
    try:
        with path.open("rb") as file:
            content = file.read(size + 1)
        Format.POLICY.check_seal(_MAGIC, content)
        if len(content) != size:
            raise FormatError(f"it should have {size} bytes")
    except OSError as error:
        raise FormatError(f"cannot read the policy {path}: {error.strerror}") from error
    except FormatError as error:
        raise FormatError(f"cannot use the policy {path}: {error}") from error
    policy = allocate(Policy)
    raw_bytes(policy)[:] = content[SEAL.size :]
    return policy

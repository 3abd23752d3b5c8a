"""What all subcommands share: their help, their kinds of argument, and how they fail."""

import argparse
import io
import json
import math
import os
import signal
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import NoReturn

from eval.network_file import NetworkError

Main = Callable[[Sequence[str]], int]

INTERRUPTED = 130


class UserError(Exception):
    """Something that the user can put right. The message is one line, and names the cause."""


class Parser(argparse.ArgumentParser):
    """The arguments of `kingsnake NAME`."""

    def __init__(self, name: str, description: str, *examples: str) -> None:
        super().__init__(
            prog=f"kingsnake {name}",
            description=description,
            epilog="example:\n" + "\n".join(f"  kingsnake {name} {e}".rstrip() for e in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # or every new flag could break somebody's script
        )

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")

    def add_json_flag(self) -> None:
        self.add_argument("--json", action="store_true", help="print the results as JSON")


def number_from(low: float, high: float = math.inf) -> Callable[[str], float]:
    """An argument type: a finite number in a closed range."""

    def number(text: str) -> float:
        value = float(text)
        if not (math.isfinite(value) and low <= value <= high):
            allowed = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise argparse.ArgumentTypeError(f"must be {allowed}, not {text}")
        return value

    return number


def count_from(low: int, high: float = math.inf) -> Callable[[str], int]:
    """An argument type: a whole number in a closed range, which may be written like 2e6."""

    def count(text: str) -> int:
        value = number_from(low, high)(text)
        if not value.is_integer():
            raise argparse.ArgumentTypeError(f"must be a whole number, not {text}")
        return int(value)

    return count


def core_count() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def printable(text: object) -> str:
    """Text from a file or an engine, on one line and without terminal control codes."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def warn(message: object) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def warn_of_compiling() -> None:
    warn("compiling; this normally happens once")


def print_json(results: object) -> None:
    print(json.dumps(results, indent=2, allow_nan=False))


def require_file_path(path: Path) -> None:
    """Refuse a place for output now, rather than when the work is done."""
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"cannot write {path}: it must be a file in a folder that exists")


def write_atomically(path: Path, content: bytes) -> None:
    """After a kill or on a full disk, `path` holds either its old content or the new."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if partial.parent.is_dir():
            partial.unlink(missing_ok=True)


def command(run: Main) -> Main:
    """Turn the failures that are not bugs into one line and an exit status."""

    @wraps(run)
    def main(arguments: Sequence[str]) -> int:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return run(arguments)
        except (UserError, NetworkError) as error:
            warn(f"kingsnake: {error}")
        except BrokenPipeError:  # the reader has seen enough; spare it Python's complaint at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            warn(f"kingsnake: {where}{error.strerror or error}")
        except KeyboardInterrupt:
            warn("kingsnake: interrupted")
            return INTERRUPTED
        finally:
            signal.signal(signal.SIGTERM, previous)
        return 1

    return main

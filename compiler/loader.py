"""Finds or builds the machine code of a program, and loads it."""

import os
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from compiler.cache import INSTALLED_CODE, IS_BUNDLE, Program, code_name, read_code, user_cache
from compiler.cpu import CpuLevel, chosen_level
from compiler.native import MachineCode

type Notify = Callable[[str], None]

COMPILING = "compiling for this machine; this normally happens once"
FULL_INSTALL = (
    "the full install: with Python 3.15 or later, run `pip install source.tar.gz` in this "
    "bundle's folder (see docs/setup.md there)"
)

_loaded: dict[tuple[Program, CpuLevel], Any] = {}
_loading = threading.Lock()


def _stored_code(program: Program, level: CpuLevel, notify: Notify) -> bytes:
    name = code_name(program, level)
    if code := read_code(INSTALLED_CODE / name):
        return code
    cache = user_cache()
    if cache and (code := read_code(cache / name)):
        return code
    notify(COMPILING)
    from compiler.building import CompileError, compile_in_child

    with tempfile.TemporaryDirectory(prefix="kingsnake-") as scratch:
        folder = cache if cache and os.access(cache, os.W_OK) else Path(scratch)
        compile_in_child(program, level, folder)
        if not (code := read_code(folder / name)):
            raise CompileError(f"the compiler left no code in {folder}")
        return code


def _bundled_code(program: Program, level: CpuLevel) -> bytes:
    if code := read_code(INSTALLED_CODE / code_name(program, level)):
        return code
    raise FileNotFoundError(
        f"the code of {program.name} is missing or damaged. Unpack the bundle again, "
        f"or compile it with {FULL_INSTALL}"
    )


def _machine_code(program: Program, level: CpuLevel, notify: Notify) -> MachineCode:
    if IS_BUNDLE:
        return MachineCode.from_object_file(_bundled_code(program, level), level)
    try:
        return MachineCode.from_object_file(_stored_code(program, level, notify), level)
    except (RuntimeError, OSError) as error:
        notify(f"compiling in this process, at every start, as stored code failed: {error}")
    from compiler.building import compile_here

    return compile_here(program, level)


def load(program: Program, notify: Notify) -> Any:
    """An object with the program's interface. `notify` hears why, before any wait to compile."""
    level = chosen_level()
    with _loading:
        if (program, level) not in _loaded:
            _loaded[program, level] = _machine_code(program, level, notify).bind(program.interface)
    return _loaded[program, level]

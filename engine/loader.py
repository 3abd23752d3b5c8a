"""Finds or builds the machine code of a module of kernels, and loads it."""

import contextlib
import os
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bitboards.backend.cpu import CpuLevel, chosen_level
from bitboards.backend.native import MachineCode
from engine.cache import INSTALLED_CODE, code_name, read_code, user_cache

_loaded: dict[tuple[str, CpuLevel], Any] = {}
_loading = threading.Lock()


def _build(kernels: str, level: CpuLevel, folder: Path) -> bytes | None:
    from engine.compiler import CompileError, compile_in_child

    with contextlib.suppress(CompileError):
        compile_in_child(kernels, level, folder)
    return read_code(folder / code_name(kernels, level))


def _stored_code(kernels: str, level: CpuLevel, on_compile: Callable[[], None]) -> bytes | None:
    name = code_name(kernels, level)
    if code := read_code(INSTALLED_CODE / name):
        return code
    cache = user_cache()
    if cache and (code := read_code(cache / name)):
        return code
    on_compile()
    if cache and os.access(cache, os.W_OK):
        return _build(kernels, level, cache)
    with contextlib.suppress(OSError), tempfile.TemporaryDirectory(prefix="kingsnake-") as folder:
        return _build(kernels, level, Path(folder))
    return None


def _machine_code(kernels: str, level: CpuLevel, on_compile: Callable[[], None]) -> MachineCode:
    """Where code cannot be stored or loaded, it is compiled in this process, at every start."""
    if stored := _stored_code(kernels, level, on_compile):
        with contextlib.suppress(RuntimeError):
            return MachineCode.from_object_file(stored, level)
        on_compile()
    from engine.compiler import compile_here

    return compile_here(kernels, level)


def load_kernels(
    kernels: str, interface: type, on_compile: Callable[[], None] = lambda: None
) -> Any:
    """The module `kernels` as an object with the methods that the protocol `interface` declares.

    If there is no stored code for it yet, `on_compile` is called before the wait begins.
    """
    level = chosen_level()
    with _loading:
        if (kernels, level) not in _loaded:
            _loaded[kernels, level] = _machine_code(kernels, level, on_compile).bind(interface)
    return _loaded[kernels, level]

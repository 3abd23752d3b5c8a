"""Compiles a module of kernels into a stored object file. It runs as a process of its own.

That keeps Numba's memory out of the engine, and lets the work finish even if the engine is closed.
"""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from llvmlite.binding import ModuleRef

from bitboards.backend.cpu import TARGET_VARIABLE, CpuLevel, supported_levels, target_level
from bitboards.backend.native import MachineCode, target_machine
from engine.cache import SOURCE_ROOT, code_name, read_code, write_code
from engine.trial import works
from search.core import KERNELS, Core

_CHILD = "import sys; sys.path.insert(0, sys.argv[1]); import engine.compiler as c; c.main()"


class CompileError(RuntimeError):
    """No code that can be trusted was produced."""


def compile_in_child(kernels: str, level: CpuLevel, folder: Path) -> None:
    """Make sure that `folder` holds current code for the module `kernels`."""
    command = [sys.executable, "-P", "-c", _CHILD, str(SOURCE_ROOT), kernels, str(folder)]
    # Numba's own optimiser would only repeat, for each kernel, what the linker does once for all.
    environment = {**os.environ, TARGET_VARIABLE: level.name, "NUMBA_OPT": "0"}
    try:
        child = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    except OSError as error:
        raise CompileError(f"cannot start the compiler: {error}") from error
    if child.returncode:
        details = child.stderr.decode(errors="replace").strip()
        raise CompileError(f"the compiler ended with status {child.returncode}\n{details}")


def _link(kernels: str) -> ModuleRef:
    """Translate and optimise all that a module of kernels exports."""
    from bitboards.jit import link_kernels

    module = import_module(kernels)
    return link_kernels({name: getattr(module, name) for name in module.__all__})


def _tried(code: MachineCode, kernels: str, level: CpuLevel) -> MachineCode:
    if kernels == KERNELS and level in supported_levels() and not works(code.bind(Core)):
        raise CompileError(f"the code compiled for the CPU level {level.name} gives wrong results")
    return code


def compile_here(kernels: str, level: CpuLevel) -> MachineCode:
    """Compile in this process, without an object file."""
    return _tried(MachineCode.from_module(_link(kernels), level), kernels, level)


def _compile(kernels: str, level: CpuLevel) -> bytes:
    code: bytes = target_machine(level).emit_object(_link(kernels))
    _tried(MachineCode.from_object_file(code, level), kernels, level)  # let any crash be here
    return code


def main() -> None:
    from filelock import FileLock

    kernels, folder, level = sys.argv[2], Path(sys.argv[3]), target_level()
    with FileLock(folder / f"{kernels}-{level.name}.lock"):
        name = code_name(kernels, level)
        if read_code(folder / name) is None:
            code = _compile(kernels, level)
            if code_name(kernels, level) != name:
                sys.exit("the sources changed while they were being compiled")
            write_code(folder / name, code)

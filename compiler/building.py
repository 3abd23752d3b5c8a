"""Compiles a program into a stored object file. It runs as a process of its own.

That keeps Numba's memory out of the engine, and lets the work finish even if the engine is closed.
"""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from llvmlite.binding import ModuleRef

from compiler.cache import SOURCE_ROOT, Program, code_name, read_code, write_code
from compiler.cpu import TARGET_VARIABLE, CpuLevel, supported_levels, target_level
from compiler.native import MachineCode, entry_points, target_machine

_CHILD = "import sys; sys.path.insert(0, sys.argv[1]); import compiler.building as b; b.main()"


class CompileError(RuntimeError):
    """No code that can be trusted was produced."""


def compile_in_child(program: Program, level: CpuLevel, folder: Path) -> None:
    """Make sure that `folder` holds current code for the program."""
    command = [sys.executable, "-P", "-c", _CHILD, str(SOURCE_ROOT), program.name, str(folder)]
    # Numba's own optimiser would only repeat, for each kernel, what the linker does once for all.
    environment = {**os.environ, TARGET_VARIABLE: level.name, "NUMBA_OPT": "0"}
    try:
        child = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    except OSError as error:
        raise CompileError(f"cannot start the compiler: {error}") from error
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise CompileError(f"the compiler ended with status {child.returncode}: {cause}")


def _link(program: Program) -> ModuleRef:
    from compiler.jit import find_kernel, link_kernels

    names = (source.removesuffix(".py").removesuffix("/__init__") for source in program.sources)
    modules = [import_module(name.replace("/", ".")) for name in names]
    declared = entry_points(program.interface)
    return link_kernels({name: find_kernel(method, modules) for name, method in declared.items()})


def _tried(code: MachineCode, program: Program, level: CpuLevel) -> MachineCode:
    trial = program.trial if level in supported_levels() else None
    if trial and not import_module(trial).works(code.bind(program.interface)):
        raise CompileError(f"the code compiled for the CPU level {level.name} gives wrong results")
    return code


def compile_here(program: Program, level: CpuLevel) -> MachineCode:
    """Compile in this process, without an object file."""
    return _tried(MachineCode.from_module(_link(program), level), program, level)


def main() -> None:
    from filelock import FileLock

    program, folder, level = import_module(sys.argv[2]).PROGRAM, Path(sys.argv[3]), target_level()
    with FileLock(folder / f"{program.name}-{level.name}.lock"):
        name = code_name(program, level)
        if read_code(folder / name) is None:
            code = target_machine(level).emit_object(_link(program))
            _tried(MachineCode.from_object_file(code, level), program, level)  # any crash is here
            if code_name(program, level) != name:
                sys.exit("the sources changed while they were being compiled")
            write_code(folder / name, code)

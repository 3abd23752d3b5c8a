"""The CPU levels that the kernels are compiled for, and which of them this machine runs."""

import os
from dataclasses import dataclass

from llvmlite import binding as llvm

LEVEL_VARIABLE = "KINGSNAKE_CPU"
TARGET_VARIABLE = "_KINGSNAKE_TARGET"
# This process's, which is not the machine's where Windows on Arm emulates an x86-64 program.
ARCHITECTURE: str = llvm.get_process_triple().partition("-")[0]


@dataclass(frozen=True)
class CpuLevel:
    """A set of instructions that compiled code may use."""

    name: str
    llvm_cpu: str
    needs: frozenset[str] = frozenset()
    uses_pext: bool = False


_V3 = frozenset(
    {"cx16", "sahf", "popcnt", "sse3", "ssse3", "sse4.1", "sse4.2"}
    | {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"}
)
_V4 = _V3 | {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}
IS_X86 = ARCHITECTURE == "x86_64"
# Their PEXT takes hundreds of cycles, where others take three. LLVM calls a Hygon `generic`, as it
# does any CPU that is newer than itself; those give themselves away if they have AVX-512.
_MICROCODED_PEXT = ("bdver4", "znver1", "znver2", "generic")

LEVELS = (  # slowest first
    CpuLevel("baseline", "x86-64" if IS_X86 else "generic"),
    CpuLevel("avx2", "x86-64-v3", _V3),
    CpuLevel("avx2-pext", "x86-64-v3", _V3, uses_pext=True),
    CpuLevel("avx512", "x86-64-v4", _V4, uses_pext=True),
)


def buildable_levels() -> list[CpuLevel]:
    """The levels of this kind of CPU, whether or not this one has their instructions."""
    return [level for level in LEVELS if IS_X86 or not level.needs]


def supported_levels() -> list[CpuLevel]:
    """The levels whose instructions this CPU has, slowest first."""
    try:
        features = {name for name, is_present in llvm.get_host_cpu_features().items() if is_present}
    except RuntimeError:  # LLVM cannot read the features on every system
        features = set()
    return [level for level in LEVELS if level.needs <= features]


class LevelError(ValueError):
    """The level that was asked for cannot be used."""


def target_level() -> CpuLevel:
    """The level that kernels are compiled for. Only the compiler's process sets the variable."""
    name = os.environ.get(TARGET_VARIABLE)
    return next(level for level in LEVELS if level.name == name) if name else chosen_level()


def chosen_level() -> CpuLevel:
    """The level that `KINGSNAKE_CPU` names, or else the fastest that suits this CPU."""
    levels = supported_levels()
    if name := os.environ.get(LEVEL_VARIABLE):
        for level in levels:
            if level.name == name:
                return level
        choices = ", ".join(level.name for level in levels)
        raise LevelError(f"{LEVEL_VARIABLE} is {name!r}, but this CPU runs only: {choices}")
    has_fast_pext = llvm.get_host_cpu_name() not in _MICROCODED_PEXT or levels[-1].needs >= _V4
    return [level for level in levels if has_fast_pext or not level.uses_pext][-1]

"""Joins separately translated kernels into one module, and optimises it as a whole."""

from collections.abc import Callable, Mapping

from llvmlite import binding as llvm

from compiler.cpu import IS_X86, CpuLevel
from compiler.native import target_machine

# Calls to `memset` and its like go through a table of addresses. The loader reserves room for such
# a table, but not for the stubs that direct calls would need.
_PROGRAM_FLAGS = '!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"RtLibUseGOT", i32 1}'


def _undefined(module: llvm.ModuleRef) -> list[str]:
    names = (function.name for function in module.functions if function.is_declaration)
    return [name for name in names if not name.startswith("llvm.")]


def link(
    exports: Mapping[str, str], module_defining: Callable[[str], llvm.ModuleRef], level: CpuLevel
) -> llvm.ModuleRef:
    """Gather all that the symbols in `exports` need, and export each under its key.

    Every symbol must be a kernel: stored code cannot call into Numba's runtime or Python's.
    """
    machine = target_machine(level)
    program = llvm.parse_assembly(_PROGRAM_FLAGS)
    pending, seen = list(exports.values()), set(exports.values())
    while pending:
        symbol = pending.pop()
        module = module_defining(symbol)
        for needed in _undefined(module):
            if "." not in needed:
                raise TypeError(f"{symbol} needs {needed}, which is no kernel")
            if needed not in seen:
                seen.add(needed)
                pending.append(needed)
        program.link_in(module, preserve=True)
    program.triple, program.data_layout = machine.triple, str(machine.target_data)

    for value in (*program.functions, *program.global_variables):
        if not value.is_declaration and value.name not in exports.values():
            value.linkage = llvm.Linkage.internal
    for name, symbol in exports.items():
        program.get_function(symbol).name = name

    if IS_X86:  # or LLVM turns conditional moves back into branches, which a search makes random
        llvm.set_option("", "-x86-cmov-converter=false")
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    # The kernels' loops are short, and those that deserve vectors spell them out.
    options.loop_vectorization = options.loop_interleaving = False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(program, passes)
    program.verify()
    return program

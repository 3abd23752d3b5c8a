"""The decorators that turn annotated Python functions into machine code.

A kernel has exactly one signature, read from its annotations. Numba can therefore translate each
kernel by itself, with calls to other kernels left as plain symbols for the linker. So kernels may
recurse freely, and the whole program is optimised once, as C is with link-time optimisation.

This package holds every use of Numba's internals.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, update_wrapper
from types import ModuleType
from typing import Any, cast, get_type_hints

from llvmlite import binding as llvm
from numba import types
from numba.core import cgutils, compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from compiler.cpu import target_level
from compiler.linker import link
from compiler.native import MachineCode
from compiler.record_types import numba_type
from compiler.records import ctype_of
from compiler.vector_types import VECTOR_TYPES

_KERNELS: dict[str, Kernel] = {}


@cache
def _target_context() -> Any:
    """Numba's ahead-of-time target, which stops at LLVM code and resolves no symbols."""
    return cpu_target.target_context.with_aot_codegen("kernels")


def _type_of(annotation: Any) -> Any:
    if hasattr(annotation, "_fields"):  # a `NamedTuple`, which is passed in registers
        fields = map(_type_of, get_type_hints(annotation).values())
        return types.BaseTuple.from_types(list(fields), annotation)
    return VECTOR_TYPES.get(annotation) or numba_type(ctype_of(annotation))


class Kernel:
    """A function that other kernels call directly, and that Python compiles on its first call."""

    def __init__(self, function: Callable[..., Any], is_inline: bool) -> None:
        update_wrapper(self, function)
        self.function, self.is_inline = function, is_inline
        self.symbol = f"{function.__module__}.{function.__qualname__}"
        _KERNELS[self.symbol] = self
        typer = update_wrapper(lambda *given: self.signature, function)
        type_callable(self)(lambda context: typer)
        lower_builtin(self, types.VarArg(types.Any))(self._emit_call)

    @cached_property
    def signature(self) -> Any:
        hints = get_type_hints(self.function, include_extras=True)
        result = hints.pop("return")
        result_type = types.none if result is type(None) else _type_of(result)
        return result_type(*map(_type_of, hints.values()))

    def _emit_call(self, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, result_type = context.call_conv, signature.return_type
        kind = convention.get_function_type(result_type, signature.args)
        if context.active_code_library.name == self.symbol:  # the kernel calls itself
            callee = builder.function
        else:
            callee = cgutils.get_or_insert_function(builder.module, kind, self.symbol)
        status, result = convention.call_function(
            builder, callee, result_type, signature.args, arguments
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    @cached_property
    def module(self) -> llvm.ModuleRef:
        """This kernel alone, as LLVM code that defines `symbol`."""
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.no_rewrites = True  # those serve NumPy expressions
        flags.nrt = False  # nothing is allocated, so nothing is reference-counted
        flags.error_model = "numpy"  # no checks for division by zero
        flags.forceinline = self.is_inline
        with global_compiler_lock:
            context, signature = _target_context(), self.signature
            library = context.codegen().create_library(self.symbol)
            translated = compiler.compile_extra(
                *(cpu_target.typing_context, context, self.function),
                *(signature.args, signature.return_type, flags, {}, library),
            )
            library.finalize()
            module = library._final_module
            module.get_function(translated.fndesc.llvm_func_name).name = self.symbol
        return module

    @cached_property
    def _native(self) -> Callable[..., Any]:
        code = MachineCode.from_module(link_kernels({"entry": self}), target_level())
        return code.function("entry", self.function)

    def __call__(self, *arguments: Any) -> Any:
        return self._native(*arguments)


def find_kernel(declaration: Callable[..., Any], modules: Iterable[ModuleType]) -> Kernel:
    """The one kernel in these modules that has the declared name and annotations."""
    name, hints = declaration.__name__, get_type_hints(declaration)
    kernels = {k for module in modules if isinstance(k := vars(module).get(name), Kernel)}
    fitting = [found for found in kernels if get_type_hints(found.function) == hints]
    if len(fitting) != 1:
        raise TypeError(f"{len(fitting)} kernels fit the declaration of {name}")
    return fitting[0]


def link_kernels(entry_points: dict[str, Kernel]) -> llvm.ModuleRef:
    """One optimised module that exports these kernels, under these names."""
    symbols = {name: entry.symbol for name, entry in entry_points.items()}
    with global_compiler_lock:
        return link(symbols, lambda symbol: _KERNELS[symbol].module, target_level())


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function. LLVM decides whether to inline it."""
    return cast(Function, Kernel(function, is_inline=False))


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a small or hot function into each of its callers."""
    return cast(Function, Kernel(function, is_inline=True))

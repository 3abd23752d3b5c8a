"""Machine code in this process, and calling it. Loading stored code needs no Numba."""

import ctypes
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Self, get_type_hints

from llvmlite import binding as llvm

from compiler.cpu import CpuLevel
from compiler.records import ctype_of

# LLVM's loader of COFF, Windows's own format, aborts on a negative addend in a relocation. Any
# instruction with both a constant in memory and an immediate has one.
_OBJECT_FORMAT = "-elf" if sys.platform == "win32" else ""


class KernelError(RuntimeError):
    """A kernel raised an exception. Only bounds checking makes them do so."""


def target_machine(level: CpuLevel) -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple() + _OBJECT_FORMAT)
    return target.create_target_machine(
        cpu=level.llvm_cpu, opt=3, reloc="pic", codemodel="small", jit=True
    )


def entry_points(interface: type) -> dict[str, Callable[..., Any]]:
    return {name: method for name, method in vars(interface).items() if name[0] != "_"}


def _argument_type(annotation: Any) -> Any:
    ctype = ctype_of(annotation)
    return ctypes.POINTER(ctype) if issubclass(ctype, ctypes.Structure | ctypes.Array) else ctype


class MachineCode:
    """Executable code, which lives as long as any function that is taken from it."""

    def __init__(self, module: llvm.ModuleRef, level: CpuLevel) -> None:
        # The small code model needs all sections close together, which `use_lmm` sees to.
        self._engine = llvm.create_mcjit_compiler(module, target_machine(level), use_lmm=True)

    @classmethod
    def from_module(cls, module: llvm.ModuleRef, level: CpuLevel) -> Self:
        code = cls(module, level)
        code._engine.finalize_object()
        return code

    @classmethod
    def from_object_file(cls, content: bytes, level: CpuLevel) -> Self:
        code = cls(llvm.parse_assembly(""), level)
        code._engine.add_object_file(llvm.ObjectFileRef.from_data(content))
        code._engine.finalize_object()
        return code

    def bind(self, interface: type) -> Any:
        """An object with the methods that the protocol `interface` declares."""
        declared = entry_points(interface).items()
        return SimpleNamespace(**{name: self.function(name, method) for name, method in declared})

    def function(self, name: str, declaration: Callable[..., Any]) -> Callable[..., Any]:
        """The exported kernel `name`, with the signature of `declaration`. It runs without the GIL.

        By Numba's calling convention a kernel returns a status, and takes two extra arguments:
        where to put its result, and where to describe an exception.
        """
        hints = get_type_hints(declaration, include_extras=True)
        result = hints.pop("return")
        result_type = ctypes.c_void_p if result is type(None) else ctype_of(result)
        outputs = ctypes.POINTER(result_type), ctypes.POINTER(ctypes.c_void_p)
        prototype = ctypes.CFUNCTYPE(ctypes.c_int32, *outputs, *map(_argument_type, hints.values()))
        address = self._engine.get_function_address(name)
        if not address:
            raise LookupError(f"the compiled code has no entry point {name}")
        native = prototype(address)

        def call(*arguments: Any, _owner: object = self) -> Any:
            value = result_type()
            if native(value, ctypes.c_void_p(), *arguments):
                raise KernelError(f"{declaration.__name__} went out of bounds")
            return value.value

        return call

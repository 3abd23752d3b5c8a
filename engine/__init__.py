"""The engine: its Python class, its options, its UCI front end and the formats that it reads.

The public names are imported on first use, so that UCI can answer before the core is loaded.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.api import Control, Engine, Limit, Line, Result

__version__ = "0.2.0.dev0"
__all__ = ["Control", "Engine", "Limit", "Line", "Result"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib.util import find_spec
    from pathlib import Path

    for package in "search", "eval", "bitboards", "compiler":
        origin = getattr(find_spec(package), "origin", None)
        if origin and Path(origin).parent.parent != Path(__file__).parent.parent:
            raise ImportError(f"{origin} hides Kingsnake's package {package!r}: rename it")
    return getattr(import_module("engine.api"), name)

"""Kingsnake from Python. These names are the whole public interface; `docs/python.md` explains it.

They are imported on first use, so that the UCI front end can answer before the core is loaded.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.api import Control, Engine, Limit, Line, Result

__version__ = "0.1.0"
__all__ = ["Control", "Engine", "Limit", "Line", "Result"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("engine.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

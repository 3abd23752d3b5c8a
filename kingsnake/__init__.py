"""Kingsnake from Python. These names are the whole public interface: see `docs/python.md`."""

from importlib.util import find_spec
from pathlib import Path

_origin = getattr(find_spec("engine"), "origin", None)
if _origin and Path(_origin).parent.parent != Path(__file__).parent.parent:
    raise ImportError(f"{_origin} hides Kingsnake's package 'engine': rename it")

from engine import Control, Engine, Limit, Line, Result, __version__  # noqa: E402

__all__ = ["Control", "Engine", "Limit", "Line", "Result", "__version__"]

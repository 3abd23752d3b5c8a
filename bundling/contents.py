"""What goes into a bundle, besides the libraries that PyInstaller finds by their imports."""

import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bundling.systems import ROOT
from compiler.building import compile_in_child
from compiler.cache import INSTALLED_CODE, code_name
from compiler.cpu import buildable_levels
from engine.resources import usable_cores
from search.core import PROGRAM

type Placed = tuple[str, str]  # a file, and its folder in the bundle

# The compiler, and what libraries import only for work that Kingsnake never gives them.
EXCLUDED = ["numba", "setuptools", "readline", "curses", "sqlite3", "tkinter", "unittest"]


def _wheel_files() -> list[Path]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    names = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    paths = (path for name in names for path in (ROOT / name, *(ROOT / name).rglob("*")))
    return [p.relative_to(ROOT) for p in paths if p.is_file() and p.parent.name != "__pycache__"]


def own_files() -> list[Placed]:
    """All that a wheel holds: the data, and the sources, by whose hash compiled code is found."""
    return [(str(ROOT / path), str(path.parent)) for path in _wheel_files()]


def own_modules() -> list[str]:
    """Subcommands are imported by name, which PyInstaller cannot follow."""
    names = (".".join(p.with_suffix("").parts) for p in _wheel_files() if p.suffix == ".py")
    return [name.removesuffix(".__init__") for name in names]


def compiled_code(folder: Path) -> list[Placed]:
    """For every CPU level. `folder` keeps it for the next build."""
    folder.mkdir(exist_ok=True)
    levels, destination = buildable_levels(), str(INSTALLED_CODE.relative_to(ROOT))
    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(lambda level: compile_in_child(PROGRAM, level, folder), levels))
    return [(str(folder / code_name(PROGRAM, level)), destination) for level in levels]


def is_part_of_windows(library: str) -> bool:
    """Windows 10 has the C library, and ignores a program's own copy."""
    return library.lower().startswith(("ucrtbase", "api-ms-win-"))

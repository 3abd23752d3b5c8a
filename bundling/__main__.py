"""`python3 -m bundling windows linux` builds those bundles into `dist/`."""

import argparse
import logging
import shutil
import sys
import tempfile
from pathlib import Path

from bundling import systems
from bundling.systems import ROOT, WORKSPACE, BuildError
from engine import __version__

_SYSTEMS = {"windows": (systems.windows, "zip"), "linux": (systems.linux, "gztar")}

_log = logging.getLogger(__name__)


def _add_manual_and_source(folder: Path, scratch: Path) -> None:
    for name in "README.md", "LICENSE":
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "docs", folder / "docs")
    systems.uv("build", "--sdist", "--python", sys.executable, "--out-dir", scratch)
    next(scratch.glob("*.tar.gz")).rename(folder / "source.tar.gz")


def _strip_symbols(folder: Path) -> None:
    """They would be a quarter of the archive. `strip` can break NumPy's relinked libraries."""
    names = (path.relative_to(folder) for path in folder.rglob("*.so*") if not path.is_symlink())
    systems.run("strip", *(folder / name for name in names if "numpy" not in str(name)))


def build(system: str) -> str:
    """Return the archive's path."""
    set_up, archive_format = _SYSTEMS[system]
    _log.info(f"{system}: setting up Python")
    python = set_up()
    with tempfile.TemporaryDirectory(dir=WORKSPACE) as name:
        scratch = Path(name)
        _log.info(f"{system}: compiling and collecting, which takes some minutes")
        code = WORKSPACE / f"{system}-code"
        places = "--workpath", scratch, "--distpath", scratch / "dist"
        python.run("-m", "PyInstaller", *places, "bundling/kingsnake.spec", "--", code)
        folder = scratch / "dist" / "kingsnake"
        if system == "linux":
            _strip_symbols(folder / "_internal")
        _add_manual_and_source(folder, scratch)
        stem = ROOT / "dist" / f"kingsnake-{__version__}-{system}-x86_64"
        return shutil.make_archive(str(stem), archive_format, folder.parent, folder.name)


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m bundling", description=__doc__)
    parser.add_argument("systems", nargs="+", choices=_SYSTEMS)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        for system in parser.parse_args().systems:
            _log.info(f"wrote {build(system)}")
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

"""Gathers the licence of each package that a bundle takes a file from."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from bundling.systems import ROOT, BuildError

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


@dataclass(frozen=True)
class Package:
    name: str
    files: list[Path]
    licences: dict[Path, Path]  # each one's name in the bundle, and where it is


def _python_packages() -> Iterator[Package]:
    for package in metadata.distributions():
        files = {Path(file): Path(file.locate()) for file in package.files or ()}
        licences = {
            Path(*[part for part in name.parts[1:] if part != "licenses"]): path
            for name, path in files.items()
            if name.parts[0].endswith(".dist-info") and _LICENCE.search(str(name))
        }
        yield Package(f"{package.name}-{package.version}", [*files.values()], licences)


def _conda_packages() -> Iterator[Package]:
    """Python itself, and the native libraries."""
    for record in Path(sys.prefix, "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        folder = Path(package["extracted_package_dir"], "info", "licenses")
        licences = {p.relative_to(folder): p for p in folder.rglob("*") if p.is_file()}
        files = [Path(sys.prefix, name) for name in package["files"]]
        licences |= {Path(p.name): p for p in files if p.match("share/licenses/*/*")}  # GCC's
        yield Package(f"{package['name']}-{package['version']}", files, licences)


def installed_packages() -> list[Package]:
    return [*_conda_packages(), *_python_packages()]


def copy_licences(origins: Iterable[Path], packages: Iterable[Package], folder: Path) -> None:
    """A folder for each package. A file that no licence covers stops the build."""
    owners = {Path(os.path.normpath(f)): package for package in packages for f in package.files}
    used = {}
    for origin in (Path(os.path.normpath(origin)) for origin in origins):
        if (owner := owners.get(origin)) and owner.licences:
            used[owner.name] = owner
        elif not origin.is_relative_to(ROOT):
            raise BuildError(f"no licence was found for {origin}")
    for package in used.values():
        for name, path in package.licences.items():
            (folder / package.name / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / package.name / name)

"""The bundles in `dist/`, unpacked and run as a new user would: Windows's under Wine."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from bundling.systems import windows_c_library, wine_variables
from engine import __version__
from tests.support import PATIENCE, ROOT

ARCHIVES = {"linux": "linux-x86_64.tar.gz", "windows": "windows-x86_64.zip"}


@dataclass
class Bundle:
    system: str
    archive: Path
    folder: Path
    command: list[str]
    environment: dict[str, str]

    def run(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        options = {"input": "", "encoding": "utf-8", "errors": "replace", **options}
        return subprocess.run(
            command, capture_output=True, env=self.environment, timeout=4 * PATIENCE, **options
        )

    def output(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, **pipes, **options)

    def processes(self):
        """Those that run this copy. Wine's are not each other's children."""
        running = psutil.process_iter(["cmdline"], ad_value=[])
        return [p for p in running if self.folder.parent.name in " ".join(p.info["cmdline"] or ())]


def written_times(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """A new prefix. Its services start here, or they would hold some test's pipe open."""
    variables = wine_variables(tmp_path_factory.mktemp("wine"))
    variables |= {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    quiet = {"env": variables, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    try:
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quiet)
        library = Path(variables["WINEPREFIX"], "drive_c/windows/system32/ucrtbase.dll")
        shutil.copy(windows_c_library(), library.with_suffix(".new")).replace(library)
        yield variables
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)  # this prefix's


@pytest.fixture(scope="session", params=ARCHIVES)
def bundle(request, tmp_path_factory):
    system, place = request.param, tmp_path_factory.mktemp(f"Mes échecs и шахматы {os.getpid()}")
    archive = ROOT / "dist" / f"kingsnake-{__version__}-{ARCHIVES[system]}"
    shutil.unpack_archive(archive, place)
    folder, home = place / "kingsnake", place / "home"
    home.mkdir()
    if system == "linux":
        command, environment = [str(folder / "kingsnake")], {"HOME": str(home), "PATH": ""}
    else:
        command, environment = ["wine", f"{folder}/kingsnake.exe"], request.getfixturevalue("wine")
    unpacked = written_times(place)
    yield Bundle(system, archive, folder, command, environment)
    assert written_times(place) == unpacked  # so it might as well be read-only
    shutil.rmtree(place)

"""A Python with Kingsnake's dependencies for each system, all run from Linux on x86-64.

The interpreters are conda-forge's: they need nothing of this machine but an old C library, and each
of their parts comes with its licence. They are kept in the user's cache, for the next build.
"""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORKSPACE = Path.home() / ".cache" / "kingsnake-bundling"

_VERSION = (ROOT / ".python-version").read_text().strip()
# PyInstaller needs Python as a shared library, and of that conda-forge offered nothing newer.
_BUNDLED_VERSION = "3.14"
_ARM_LIBRARIES = "/usr/aarch64-linux-gnu"  # Debian's libc6-arm64-cross
# A new Windows does not have these, so Wine must not stand in for them.
_REDISTRIBUTABLES = "msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1,vcomp140"


class BuildError(Exception):
    """A step failed. The message holds all that it printed."""


def run(*command: str | Path, **variables: str) -> str:
    """In the checkout. The output goes through a pipe, as Python under Wine 8 can use no file."""
    if not shutil.which(command[0]):
        raise BuildError(f"{command[0]} is not installed: see docs/setup.md")
    done = subprocess.run(
        command,
        cwd=ROOT,
        env={**os.environ, **variables},
        input="",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise BuildError(f"{done.stdout}\n{shlex.join(map(str, command))} failed")
    return done.stdout


@dataclass(frozen=True)
class Python:
    command: Sequence[str | Path]
    variables: Mapping[str, str] = field(default_factory=dict)

    def run(self, *arguments: str | Path) -> str:
        """Blind to the user's own packages."""
        return run(*self.command, "-E", "-s", *arguments, **self.variables)


def _conda_prefix(platform: str, *packages: str) -> Path:
    prefix = WORKSPACE / "-".join([platform, *packages]).replace("=", "-")
    if not (done := prefix / ".complete").exists():
        shutil.rmtree(prefix, ignore_errors=True)
        where = "--root-prefix", WORKSPACE / "conda", "--prefix", prefix, "--platform", platform
        channel = "--override-channels", "--channel", "conda-forge"
        run("micromamba", "create", "--quiet", "--yes", *where, *channel, *packages)
        done.touch()
    return prefix


def uv(*arguments: str | Path) -> None:
    """Unlike pip, it can work out another system's dependencies."""
    run(_conda_prefix("linux-64", "uv") / "bin" / "uv", "--quiet", *arguments)


def _install_dependencies(folder: Path, platform: str, version: str) -> None:
    system = "--python-platform", platform, "--python-version", version
    wanted = "--requirements", "pyproject.toml", "--group", "bundle"
    uv("pip", "install", "--upgrade", "--target", folder, *system, *wanted)


def linux() -> Python:
    """With conda-forge's libraries first: this machine's would tie the bundle to its C library."""
    prefix = _conda_prefix("linux-64", f"python={_BUNDLED_VERSION}", "libpython", "libstdcxx")
    packages = prefix / f"lib/python{_BUNDLED_VERSION}/site-packages"
    _install_dependencies(packages, "x86_64-manylinux_2_28", _BUNDLED_VERSION)
    return Python([prefix / "bin" / "python"], {"LD_LIBRARY_PATH": str(prefix / "lib")})


def arm() -> Python:
    """Under qemu. It takes a wrapper for its own name, so that it can start the compiler."""
    prefix = _conda_prefix("linux-aarch64", f"python={_VERSION}", "libstdcxx")
    packages = prefix / f"lib/python{_VERSION}/site-packages"
    _install_dependencies(packages, "aarch64-manylinux_2_28", _VERSION)
    wrapper, python = prefix / "bin" / "emulated", shlex.quote(str(prefix / "bin" / "python"))
    qemu = f'qemu-aarch64 -cpu neoverse-n1 -L {_ARM_LIBRARIES} -0 "$0"'
    wrapper.write_text(f'#!/bin/sh\nexec {qemu} {python} "$@"\n')
    wrapper.chmod(0o755)
    return Python([wrapper])


def wine_variables(prefix: Path) -> dict[str, str]:
    """For a Windows in the folder `prefix` that opens no dialogs and adds nothing to menus."""
    unwanted = "mscoree,mshtml,winedbg.exe,winemenubuilder.exe"
    overrides = f"ucrtbase=n,b;{_REDISTRIBUTABLES}=n;{unwanted}="
    return {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides}


def _windows_prefix() -> Path:
    return _conda_prefix("win-64", f"python={_BUNDLED_VERSION}")


def windows_c_library() -> Path:
    """Microsoft's, as Windows 10 has it. Wine 8's own lacks functions that NumPy calls."""
    return _windows_prefix() / "ucrtbase.dll"


def windows() -> Python:
    """Under Wine."""
    prefix = _windows_prefix()
    shutil.rmtree(prefix / "lib", ignore_errors=True)  # pip's, which Wine would take for `Lib`
    (prefix / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)  # optional, and Wine 8 cannot run it
    packages = prefix / "Lib" / "site-packages"
    _install_dependencies(packages, "x86_64-pc-windows-msvc", _BUNDLED_VERSION)
    (packages / "wine.pth").write_text("import _winapi; del _winapi.CopyFile2\n")  # likewise
    variables = wine_variables(WORKSPACE / "wine")
    variables["WINEPATH"] = f"Z:{prefix / 'Library' / 'bin'}"
    run("wine", "winecfg", "-v", "win10", **variables)
    return Python(["wine", prefix / "python.exe"], variables)

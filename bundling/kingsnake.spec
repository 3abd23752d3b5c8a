"""PyInstaller's recipe, which the target system's Python runs. Its argument is a code folder.

It makes a folder. A single file would unpack itself at every start, and run the engine in a second
process, which outlives the one that a GUI kills.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(SPECPATH).parent))

from bundling.contents import EXCLUDED, compiled_code, is_part_of_windows, own_files, own_modules
from bundling.licences import copy_licences, installed_packages
from bundling.systems import ROOT
from engine import __version__


def version_resource():
    """What Windows shows in a file's properties and in the Task Manager."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")[:3]), 0)
    texts = {
        "FileDescription": "Kingsnake",
        "ProductName": "Kingsnake",
        "ProductVersion": __version__,
    }
    table = info.StringTable("040904B0", [info.StringStruct(*text) for text in texts.items()])
    language = info.VarFileInfo(
        [info.VarStruct("Translation", [0x0409, 0x04B0])]
    )  # English, UTF-16
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language]
    )


analysis = Analysis(
    [str(ROOT / "bundling" / "start.py")],
    pathex=[str(ROOT)],
    datas=own_files() + compiled_code(Path(sys.argv[1])),
    hiddenimports=own_modules(),
    excludes=EXCLUDED,
)
binaries = [entry for entry in analysis.binaries if not is_part_of_windows(entry[0])]
looks = {"icon": "NONE", "version": version_resource()} if sys.platform == "win32" else {}
program = EXE(
    PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="kingsnake", **looks
)
folder = COLLECT(program, binaries, analysis.datas, name="kingsnake")

held = *analysis.scripts, *analysis.pure, *binaries
origins = [Path(origin) for _, origin, kind in held if kind != "SYMLINK" and origin != "-"]
copy_licences(origins, installed_packages(), Path(folder.name) / "licences")

"""What can be known of a bundle without building one. `tests/platforms` tries the real ones."""

import subprocess
import sys
from pathlib import Path

import pytest

from bundling.contents import own_files, own_modules
from bundling.licences import Package, copy_licences
from bundling.systems import BuildError
from tests.support import PATIENCE, ROOT, assert_refused


def as_bundle(*arguments, **options):
    start = f"import sys; sys.frozen = True; sys.path[:0] = [{str(ROOT)!r}]; import uci_main\n"
    command = sys.executable, "-c", f"{start}sys.exit(uci_main.main())", *arguments
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)


@pytest.mark.parametrize(
    "command",
    [
        "selfplay --positions 1 --out games",
        "train . --out new.nnue",
        "generation lineage",
        "calibrate . --out chances.json",
        "versus",
    ],
)
def test_what_a_bundle_cannot_do_names_the_full_install_and_leaves_nothing(tmp_path, command):
    assert_refused(as_bundle(*command.split(), cwd=tmp_path), "needs the full install: with Python")
    assert not list(tmp_path.iterdir())


def test_a_bundle_that_has_lost_its_code_says_so_instead_of_compiling():
    done = as_bundle(input="isready\n")
    assert (done.returncode, done.stderr) == (1, "")
    assert "Unpack the bundle again" in done.stdout
    assert_refused(as_bundle("bench"), "Unpack the bundle again")


def test_all_data_and_every_subcommand_are_collected():
    files = {Path(folder, Path(source).name).as_posix() for source, folder in own_files()}
    assert {"eval/kingsnake.nnue", "eval/linear_weights.json", "search/core.py"} <= files
    assert not any(name.endswith(".pyc") or name.startswith("tests") for name in files)
    assert {"uci_main", "kingsnake.cli", "kingsnake.cli.review.annotate"} <= set(own_modules())


def test_each_file_brings_its_licence_or_stops_the_build(tmp_path):
    def package(name, has_licence=True):
        licences = {Path("COPYING"): ROOT / "LICENSE"} if has_licence else {}
        return Package(name, [ROOT.parent / f"{name}.dll"], licences)

    packages = [package("used"), package("unused"), package("bare", has_licence=False)]
    copy_licences([ROOT.parent / "used.dll", ROOT / "uci_main.py"], packages, tmp_path)
    assert list(tmp_path.glob("*/*")) == [tmp_path / "used" / "COPYING"]
    for name in "bare.dll", "stray.dll":
        with pytest.raises(BuildError, match=name):
            copy_licences([ROOT.parent / name], packages, tmp_path)

"""Kingsnake beside a user's own modules."""

import os
import subprocess
import sys

import pytest

import engine
import kingsnake as package
from tests.support import PATIENCE, ROOT, kingsnake

pytestmark = pytest.mark.usefixtures("_stored_core")
CLASHES = "search", "eval", "engine", "compiler", "bitboards"


def python(code, folder):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (folder, ROOT)))}
    command = [sys.executable, "-c", code]
    options = {"capture_output": True, "text": True, "timeout": PATIENCE}
    return subprocess.run(command, cwd=folder, env=environment, input="go depth 2\n", **options)


def test_both_ways_in_give_the_same_classes():
    assert all(getattr(package, name) is getattr(engine, name) for name in package.__all__)
    assert kingsnake("--version").stdout == f"Kingsnake {package.__version__}\n"


def test_every_public_signature_can_be_inspected_in_a_new_process(tmp_path):
    code = """import inspect, kingsnake
for name in kingsnake.__all__:
    for _, method in inspect.getmembers(getattr(kingsnake, name), inspect.isfunction):
        print(inspect.signature(method))"""
    done = python(code, tmp_path)
    assert not done.stderr
    assert "chess.engine.Limit" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ([], "bestmove"),
        (
            ["match", "kingsnake", "kingsnake", "--games=2", "--nodes=9"],
            "#2: illegal move 0, illegal PV 0, time loss 0, crash 0",
        ),
    ],
)
def test_the_command_works_whatever_the_user_s_modules_are_called(tmp_path, arguments, output):
    for name in *CLASHES, "bench":
        (tmp_path / f"{name}.py").write_text("raise SystemExit('mine')")
    script = tmp_path / "command.py"  # as pip writes it
    script.write_text(f"from uci_main import main\nif __name__ == '__main__': main({arguments})")
    assert (
        output
        in python(
            f"import subprocess, sys; subprocess.run([sys.executable, {str(script)!r}])", tmp_path
        ).stdout
    )


@pytest.mark.parametrize("name", CLASHES)
def test_from_python_a_clash_is_named(tmp_path, name):
    (tmp_path / f"{name}.py").touch()
    cause = python("import kingsnake", tmp_path).stderr.splitlines()[-1]
    assert cause.startswith(f"ImportError: {tmp_path / name}.py hides Kingsnake's package")


def test_a_user_s_own_training_folder_is_found(tmp_path):
    (tmp_path / "training").mkdir()
    (tmp_path / "training" / "mine.py").write_text("print('mine')")
    assert python("import kingsnake, training.mine", tmp_path).stdout == "mine\n"

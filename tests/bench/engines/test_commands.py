import subprocess
import sys

import pytest

from bench.engines.freezing import freeze_revision, freeze_working_tree
from bench.engines.players import split_command
from compiler.cache import CACHE_VARIABLE


@pytest.mark.parametrize(
    ("system", "text", "words"),
    [
        ("win32", r'"C:\My Engines\a.exe" "b c"', (r"C:\My Engines\a.exe", "b c")),
        ("win32", r'a.exe --net="D:\b c"', ("a.exe", r"--net=D:\b c")),
        ("win32", r"C:\O'Hara\a#1.exe", (r"C:\O'Hara\a#1.exe",)),
        ("win32", r"\\server\share\a.exe", (r"\\server\share\a.exe",)),
        ("win32", r"'C:\My Engines\a.exe' b", (r"C:\My Engines\a.exe", "b")),
        ("linux", r"my\ engine 'b c' #1", ("my engine", "b c", "#1")),
    ],
)
def test_a_command_is_split_as_each_system_writes_it(monkeypatch, system, text, words):
    monkeypatch.setattr(sys, "platform", system)
    assert split_command(text) == words


def test_a_copy_of_a_checkout_has_weights_of_any_kind_but_no_stray_output(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    checkout, kept = tmp_path / "checkout", {"uci_main.py", "eval/some.weights", "search/core.py"}
    for name in *kept, "eval/recipe.md", "games/match.pgn", "tests/support.py":
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).touch()
    subprocess.run(["git", "init", "-q", checkout], check=True)
    copy = freeze_working_tree(checkout).parent
    assert {path.relative_to(copy).as_posix() for path in copy.rglob("*.*")} == kept
    for command in "add .", "-c user.name=test -c user.email=test commit -qm all":
        subprocess.run(["git", *command.split()], cwd=checkout, check=True)
    assert freeze_revision(checkout, "HEAD").parent == copy

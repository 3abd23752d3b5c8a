"""`kingsnake tree`, as a learner uses it."""

from xml.etree import ElementTree

import pytest

from tests.support import KIWIPETE, assert_refused, kingsnake

CLASSIC = "[[3,12,8],[2,4,6],[14,5,2]]"


def tree(*words):
    done = kingsnake("tree", *words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_alpha_beta_shows_its_windows_bounds_and_cutoffs():
    lines = tree(CLASSIC).splitlines()
    assert lines[5:8] == ["├─ #2  min  ≤2  [3, ∞]", "│  ├─ #1  2", "│  └─ cutoff: #2 #3"]
    assert lines[-1] == "alpha-beta: value 3, 11 nodes; plain minimax has 13"
    assert "cutoff" not in tree(CLASSIC, "--search", "minimax")


def test_chance_nodes_are_averaged_and_without_any_the_opponent_is_one():
    assert "expectiminimax: value 4.9," in tree("[{0.5: [2, 4], 0.5: [7, 4]}, {.9: 1, .1: 40}]")
    assert "value 7.6667," in tree(CLASSIC, "--search", "expectiminimax")


def test_mcts_shows_visits_and_prefers_the_winning_move():
    lines = tree("tictactoe", "XX./OO./...", "--search", "mcts", "--playouts", 200, "--show", 1)
    assert "200 visits" in lines.splitlines()[0]
    assert "Xc3*" in lines


@pytest.mark.usefixtures("_stored_core")
def test_chess_is_drawn_with_its_moves_and_as_svg(tmp_path):
    out = tmp_path / "tree.svg"
    assert "value 31999," in tree("6k1/5ppp/8/8/8/8/8/R3K3 w", "--svg", out)
    texts = [text.text for text in ElementTree.parse(out).iterfind(".//{*}text")]
    assert {"Ra8#", "cutoff"} <= set(texts)


@pytest.mark.usefixtures("_stored_core")
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((KIWIPETE, "--depth", 50), "too large to draw"),
        (("tictactoe", "--depth", 9, "--search", "minimax"), "too large to draw"),
        (("tictactoe", "XXX/.../..."), "X moves first"),
        (("[[1,2],[3",), "cannot read the tree"),
        (("[" * 500 + "]" * 500,), "cannot read the tree"),
        (("[1, []]",), "where a number belongs"),
        (("[1e999, __import__('os')]",), "where a number belongs"),
        (("{0.5: 1, 0.2: 2}",), "add up to 1"),
        (("[{1: 2}]", "--search", "alpha-beta"), "knows no chance"),
        (("draughts",), "GAME is a FEN"),
        (["tictactoe", "XXX/OOO/..."], "cannot both"),
        (["#7/8/2K5/8/8/8/8/7R w"], "bad FEN"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_its_cause(words, cause):
    assert_refused(kingsnake("tree", *words), cause)

"""Commands in any order, and any text at all."""

import contextlib

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from engine.options import find_option
from engine.uci.parsing import PositionReader, parse_go, parse_setoption
from tests.support import random_game
from tests.uci_client import Client, best_move

BOUNDED = ["depth 3", "nodes 500", "movetime 3", "wtime 30 btime 30", "depth x"]
SETTINGS = [
    *("Hash value 2", "Hash value 0", "Threads value 1", "Threads value 3", "Clear Hash"),
    *("MultiPV value 4", "Use NNUE value false", "Skill Level value 3", "Ponder value true"),
    *("OwnBook value true", "BookFile value nowhere", "SyzygyPath value nowhere", "Nothing"),
]


class Conversation(RuleBasedStateMachine):
    """Each `go` waits in `owed`, with its legal moves and the commands that may release it."""

    def __init__(self):
        super().__init__()
        self.client, self.legal, self.owed = Client(), set(chess.Board().legal_moves), []
        self.client.ask("setoption name UCI_Chess960 value true")

    def hear(self, prefix):
        for line in self.client.until(prefix):
            if line.startswith("bestmove"):
                legal, awaited = self.owed.pop(0)
                assert not awaited, "it answered early"
                assert best_move([line]) in (legal or {None})
            assert "internal error" not in line
            assert "search failed" not in line

    @rule(seed=st.integers(0, 99), plies=st.integers(0, 150), is_spoilt=st.booleans())
    def position(self, seed, plies, is_spoilt):
        board = random_game(2 * seed + 1, plies)
        moves = " ".join(move.uci() for move in board.move_stack) + " a1a1" * is_spoilt
        self.client.send(f"position fen {board.root().shredder_fen()} moves {moves}")
        self.legal = set() if is_spoilt else set(board.legal_moves)

    @rule(limit=st.sampled_from([*BOUNDED, "infinite", ""]), ponders=st.booleans())
    def go(self, limit, ponders):
        self.client.send(f"go {'ponder' * ponders} {limit}")
        awaited = {"stop"} if limit not in BOUNDED else {"stop", "ponderhit"} if ponders else set()
        self.owed.append((self.legal, awaited))

    @rule(command=st.sampled_from(["stop", "ponderhit"]))
    def release(self, command):
        self.isready()
        self.client.send(command)
        for _, awaited in self.owed:
            if command in awaited:
                awaited.clear()

    @rule(setting=st.sampled_from(SETTINGS))
    def setoption(self, setting):
        self.client.send(f"setoption name {setting}")

    @rule(command=st.sampled_from(["uci", "ucinewgame", "d", "eval", "go perft 2", "", "hello"]))
    def other(self, command):
        self.client.send(command)

    @rule()
    def isready(self):
        self.client.send("isready")
        self.hear("readyok")

    @rule()
    def await_answers(self):
        while self.owed and not self.owed[0][1]:
            self.hear("bestmove")

    def teardown(self):
        with self.client:
            self.release("stop")
            self.await_answers()
            self.isready()


@pytest.mark.usefixtures("_stored_core")
@pytest.mark.parametrize("examples", [12, pytest.param(120, marks=pytest.mark.full)])
def test_each_go_gets_one_legal_answer_in_order_and_never_early(examples):
    limits = settings(max_examples=examples, stateful_step_count=40)
    run_state_machine_as_test(Conversation, settings=limits)


WORDS = (
    "fen startpos moves name value wtime depth nodes mate movestogo searchmoves infinite Hash w b -"
    f" KQkq Ah e3 e2e4 0000 e7e8k 1e999 -1 nan ² 4k3/8/8/8/8/8/8/R3K3 {chess.STARTING_BOARD_FEN}"
)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=6), max_size=9), st.booleans())
def test_the_parsers_give_a_usable_result_or_a_value_error(words, flag):
    words = " ".join(words).split()
    assert parse_go(words).limit(flag) is not None
    with contextlib.suppress(ValueError):
        name, value = parse_setoption(" ".join(["name", "Hash", "value", *words]))
        assert find_option(name).parse(value) >= 1
    for start in [], ["fen"], ["fen", "4k3/8/8/8/8/8/8/R3K3"], ["startpos", "moves"]:
        with contextlib.suppress(ValueError):
            assert PositionReader().read([*start, *words], flag).king(flag) is not None

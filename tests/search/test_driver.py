import math
import random
import threading
import time
from types import SimpleNamespace

import chess
import pytest

from bitboards.layout import NO_MOVE
from engine import Control, Engine, Limit
from search.driver import Search
from search.layout import EXACT
from search.results import Finding
from search.searcher import Request
from tests.support import CROWDED, KIWIPETE, both_evaluations, pool_at, random_game

both_searches = pytest.mark.parametrize("search", ["AlphaBeta", "MCTS"])


def can_force_mate(board, moves, guide=None):
    """Every defence is tried, by python-chess alone. A `guide` only picks the attack to try."""
    attacks = sorted(board.legal_moves, key=board.gives_check, reverse=True)
    if guide and moves > 1:
        attacks = filter(None, [guide.search(board, Limit(mate=moves, nodes=10**6)).move])
    for move in attacks:
        board.push(move)
        is_forced = is_mated_within(board, moves - 1, guide)
        board.pop()
        if is_forced:
            return True
    return False


def is_mated_within(board, moves, guide=None):
    if not any(board.legal_moves) or moves == 0:
        return board.is_checkmate()
    for reply in list(board.legal_moves):
        board.push(reply)
        is_lost = can_force_mate(board, moves, guide)
        board.pop()
        if not is_lost:
            return False
    return True


def assert_line_is_sound(board, line):
    board = board.copy()
    for move in line.moves:
        assert board.is_legal(move)
        board.push(move)
    if line.mate and line.bound == "exact":
        assert len(line.moves) == (2 * line.mate - 1 if line.mate > 0 else -2 * line.mate)
        assert board.is_checkmate()


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", 1),
        ("k7/8/1K6/8/8/8/8/7R b - - 0 1", -1),
        ("k7/8/2K5/8/8/8/8/7R w - - 0 1", 2),
        ("r6k/6pp/8/6N1/2Q5/8/6PP/7K w - - 0 1", 4),
    ],
)
def test_mate_distances_are_exact_also_from_a_warm_table(engine, fen, mate):
    board = chess.Board(fen)
    for _ in range(2):
        line = engine.search(board, Limit(depth=16)).lines[0]
        assert_line_is_sound(board, line)
        assert line.mate == mate
    if mate and mate > 1:
        board.push(line.moves[0])
        assert engine.search(board, Limit(depth=16)).lines[0].mate == 1 - mate


def test_a_mate_by_zugzwang_is_found(engine):
    board = chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    assert board.san(engine.search(board, Limit(mate=2)).move) == "Ra6"


@pytest.mark.parametrize("count", [60, pytest.param(1200, marks=pytest.mark.full)])
def test_every_announced_mate_has_its_line_and_those_up_to_five_moves_are_proved(count):
    engines, mates = [*both_evaluations(), Engine({"Search": "MCTS"})], []
    for seed in range(count):
        board, reports = random_game(seed, 200), []
        for _ in range(random.Random(seed).randrange(1, 5)):
            board.pop()
        if board.is_game_over(claim_draw=True):
            continue
        result = engines[seed // 2 % 3].search(
            board, Limit(nodes=60_000), on_progress=reports.append
        )
        for report in (*reports, result):
            assert_line_is_sound(board, report.lines[0])
        if (mate := result.lines[0].mate) and abs(mate) <= 5:
            prove = can_force_mate if mate > 0 else is_mated_within
            assert prove(board, abs(mate), engines[1]), board.fen()
            mates.append(abs(mate))
    assert (len(mates) > count / 10, max(mates) >= 4) == (True, True)


@both_searches
def test_a_lost_game_is_saved_by_repeating_its_history(engine, search):
    engine.configure({"Search": search})
    board = chess.Board("6nk/8/8/8/8/8/1q6/6NK w - - 0 1")
    for move in ["Nf3", "Nf6", "Ng1", "Ng8", "Nf3", "Nf6", "Ng1", "Ng8"][:8]:
        board.push_san(move)
    line = engine.search(board, Limit(depth=8)).lines[0]
    assert (line.score, board.san(line.moves[0])) == (0, "Nf3")
    assert engine.search(chess.Board(board.fen()), Limit(depth=8)).lines[0].wdl[2] > 800


@pytest.mark.parametrize("fen", CROWDED)
@pytest.mark.parametrize(
    "limit", [Limit(time=0.05), Limit(clock=0), Limit(nodes=0), Limit(nodes=5000)]
)
def test_the_deadline_holds_even_inside_depth_one(fen, limit):
    for engine in *both_evaluations(), Engine({"Search": "MCTS"}):
        result = engine.search(chess.Board(fen), limit)
        assert result.move in chess.Board(fen).legal_moves
        assert result.time < 5


@pytest.mark.parametrize("clock", [0, 0.05, 0.2])
@both_searches
def test_even_the_shortest_clock_does_not_leave_a_queen_hanging(engine, clock, search):
    engine.configure({"Search": search})
    board = chess.Board("rnbqkbnr/ppp2ppp/8/3pp3/4P1Q1/8/PPPP1PPP/RNB1KBNR w KQkq - 0 3")
    result = engine.search(board, Limit(clock=clock))
    assert (result.move.from_square, result.lines[0].depth >= 3) == (chess.G4, True)


@both_searches
@pytest.mark.parametrize(
    "fen", ["k7/8/1K6/8/8/8/8/7R w", "k7/2K5/8/8/8/8/8/1R6 b", "8/8/8/8/8/2k5/8/K7 w"]
)
def test_a_decided_position_is_not_iterated_on_past_the_deadline(engine, fen, search):
    engine.configure({"Search": search})
    assert engine.search(chess.Board(fen), Limit(clock=0)).lines[0].depth <= 10


def test_a_node_limit_is_exact(engine):
    for nodes in range(1000, 30_000, 271):
        assert engine.search(chess.Board(KIWIPETE), Limit(nodes=nodes)).nodes == nodes


@pytest.mark.parametrize("delay", [0, 0.1])
@both_searches
def test_another_thread_can_stop_an_endless_search(engine, delay, search):
    engine.configure({"Search": search})
    control = Control()
    threading.Timer(delay, control.stop).start()
    assert engine.search(chess.Board(), Limit(), control=control).move in chess.Board().legal_moves


@both_searches
def test_the_clock_waits_for_a_ponder_hit(engine, search):
    engine.configure({"Search": search})
    control, started = Control(ponder=True), time.perf_counter()
    threading.Timer(0.3, control.ponder_hit).start()
    engine.search(chess.Board(), Limit(clock=0.1), control=control)
    assert time.perf_counter() - started >= 0.3


@both_searches
def test_one_thread_is_deterministic(engine, search):
    engine.configure({"Search": search})
    first = engine.search(chess.Board(KIWIPETE), Limit(depth=10))
    engine.configure({"Threads": 3})
    engine.search(chess.Board(), Limit(depth=6))
    engine.configure({"Threads": 1})
    engine.new_game()
    second = engine.search(chess.Board(KIWIPETE), Limit(depth=10))
    assert (first.lines, first.nodes) == (second.lines, second.nodes)


def test_threads_that_fight_over_a_tiny_table_give_sound_lines():
    engine = Engine({"Threads": 4, "Hash": 1})
    for board in (random_game(seed, 40) for seed in range(12)):
        assert_line_is_sound(board, engine.search(board, Limit(time=0.1)).lines[0])


@both_searches
def test_several_lines_are_distinct_ordered_and_from_the_allowed_moves(engine, search):
    engine.configure({"Search": search})
    board = chess.Board()
    allowed = [board.parse_san(move) for move in ("e4", "d4", "a3", "h4")]
    lines = engine.search(board, Limit(depth=7), lines=3, root_moves=allowed).lines
    assert len({line.moves[0] for line in lines} & set(allowed)) == 3
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)


def test_an_error_in_the_callback_reaches_the_caller_and_the_engine_survives(engine):
    with pytest.raises(ZeroDivisionError):
        engine.search(chess.Board(), Limit(), on_progress=lambda result: 1 / 0)
    assert engine.search(chess.Board(), Limit(depth=2)).move


def test_no_more_threads_are_started_once_the_move_is_due(engine, monkeypatch):
    started, start = [], threading.Thread.start
    engine.configure({"Threads": 8})
    monkeypatch.setattr(threading.Thread, "start", lambda new: (started.append(new), start(new)))
    assert engine.search(chess.Board(), Limit(clock=0)).move
    assert len(started) == 1


def test_another_kind_of_search_gets_limits_threads_and_results_from_the_driver():
    class Counting:
        """Each iteration takes a hundred nodes, and prefers the next move."""

        nodes = tablebase_hits = 0

        def __init__(self, moves):
            self.moves, self.limit = moves, math.inf

        def iterate(self, number, on_bound):
            self.nodes += 100
            self.findings = [Finding((self.moves[number],), 7, EXACT, number, number)]
            return self.nodes < self.limit

        def limit_nodes(self, count):
            self.limit = min(self.limit, count)

        def effort(self, move):
            return 0.5

        def current_move(self):
            return 1, self.moves[0], 1

        def likeliest_reply(self, move):
            return NO_MOVE

    pool = pool_at(chess.Board())
    algorithm = SimpleNamespace(
        tuning=pool.tuning,
        threads=1,
        begin_search=pool.begin_search,
        permille_full=lambda: 42,
        searcher=lambda thread, ranks, line_count: Counting(list(ranks)),
    )
    for limit, depth in (Limit(depth=3), 3), (Limit(nodes=500), 5):
        result = Search(algorithm, Request(limit=limit)).run()
        assert (result.lines[0].depth, result.nodes, result.hash_full) == (depth, 100 * depth, 42)
        assert result.move in chess.Board().legal_moves


@pytest.mark.parametrize(("clock", "hears_of_all"), [(1.0, False), (6.0, True)])
def test_only_in_bullet_the_first_iterations_go_unreported(
    engine, monkeypatch, clock, hears_of_all
):
    monkeypatch.setattr(Search, "_elapsed", lambda s: sum(t.nodes for t in s._searchers) / 1e6)
    heard = []
    result = engine.search(chess.Board(), Limit(clock=clock), on_progress=heard.append)
    depths = [progress.lines[0].depth for progress in heard]
    assert depths == list(range(depths[0], result.lines[0].depth + 1))
    assert (depths[0] == 1) == hears_of_all


@pytest.mark.parametrize(
    ("fen", "limit"),
    [
        ("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", Limit(clock=1.0)),
        (chess.STARTING_FEN, Limit(clock=1.0, depth=3)),
        (chess.STARTING_FEN, Limit(clock=1.0, nodes=2000)),
    ],
    ids=["mate", "depth", "nodes"],
)
def test_a_bullet_search_that_ends_early_is_still_reported(engine, monkeypatch, fen, limit):
    monkeypatch.setattr(Search, "_elapsed", lambda search: 0.0)
    heard = []
    result = engine.search(chess.Board(fen), limit, on_progress=heard.append)
    assert [progress.lines for progress in heard] == [result.lines]

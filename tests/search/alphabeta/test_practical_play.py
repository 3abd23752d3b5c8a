from dataclasses import replace

import chess
import pytest

from bitboards.convert import decode_move
from engine import Engine, Limit
from engine.skill import opponent_in
from search.alphabeta import traps
from search.alphabeta.hope import WON
from search.alphabeta.table import NO_ENTRY

PRACTICAL = {"Practical Play": True, "UCI_Opponent": "none 1200 human A Player"}
KNIGHT_ODDS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1"
SHALLOW, DEEP = Limit(depth=1), Limit(depth=10)


def score(options, board, limit=SHALLOW):
    return Engine(options).search(board, limit).lines[0].score


@pytest.fixture(scope="module")
def lost_positions(_stored_core):
    """From games in which White gives a knight."""
    boards, engine = [], Engine()
    for opening in "e4", "d4", "c4":
        board = chess.Board(KNIGHT_ODDS)
        board.push_san(opening)
        for _ in range(15):
            board.push(engine.search(board, Limit(nodes=3000)).move)
            boards.append(board.copy())
            board.push(engine.search(board, Limit(nodes=3000)).move)
    return boards


@pytest.mark.parametrize("colour", chess.COLORS)
def test_hope_is_the_mover_s_and_grows_with_the_pieces_and_the_opponent_s_weakness(colour):
    def hope(fen, rating):
        board = chess.Board(fen) if colour else chess.Board(fen).mirror()
        return score({**PRACTICAL, "UCI_Opponent": str(rating)}, board) - score({}, board)

    ending = "1n2k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w"
    assert hope(KNIGHT_ODDS, 1200) > hope(KNIGHT_ODDS, 3000) > hope(KNIGHT_ODDS, 3600) == 0
    assert hope(KNIGHT_ODDS, 1200) > 5 * hope(ending, 1200) > 0


def test_hope_never_reaches_a_won_score():
    assert opponent_in("1").hope + traps.MARGIN <= WON


def test_a_won_game_is_played_as_ever():
    board = chess.Board("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    assert Engine(PRACTICAL).search(board, SHALLOW).lines == Engine().search(board, SHALLOW).lines


def test_it_plays_on_against_a_weak_player_where_the_plain_search_repeats():
    board = chess.Board("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPP1/RNBQKBNR w KQkq - 0 1")
    for san in ["Nf3", "Nf6", "Ng1", "Ng8", "Nf3", "Nf6", "Ng1", "Ng8"]:
        board.push_san(san)
    assert Engine().search(board, DEEP).move == chess.Move.from_uci("g1f3")
    assert Engine(PRACTICAL).search(board, DEEP).move != chess.Move.from_uci("g1f3")


def test_traps_change_the_move_only_for_one_that_is_nearly_as_good(lost_positions, monkeypatch):
    monkeypatch.setattr("engine.api.opponent_in", lambda text: replace(opponent_in(text), hope=0))
    losses = []
    for board in lost_positions:
        moves = [Engine(options).search(board, DEEP).move for options in ({}, PRACTICAL)]
        if moves[0] != moves[1]:
            best, other = (Engine().search(board, Limit(depth=13), root_moves=[m]) for m in moves)
            losses.append(best.lines[0].score - other.lines[0].score)
    assert len(losses) >= 5
    assert sum(losses) / len(losses) <= traps.MARGIN


def gain(engine, uci, rating, misjudged=0):
    """Of White's move in the French Defence."""
    board, pool = chess.Board(), engine._pool
    for san in ["e4", "e6", "d4", "d5", "e5", "c5", "c3", "Nc6", "Nf3", "Qb6", "Bd3", "cxd4"]:
        board.push_san(san)
    engine.new_game()
    found = engine.search(board, Limit(depth=14), root_moves=[chess.Move.from_uci(uci)])
    root = pool.begin_search(None, replace(opponent_in(str(rating)), hope=0))
    move = next(move for move in root.moves if decode_move(move, False).uci() == uci)
    searcher = pool.searcher(0, {move: 0}, 1)
    unscaled = round(found.lines[0].score * engine._scale_for(board).even_chance / 100)
    return searcher._chance_nodes.gain(move, unscaled + misjudged, 14)


def test_a_move_gains_by_a_natural_reply_that_loses_and_only_against_a_player_who_misses_it(engine):
    """After 7.cxd4 that pawn seems free, but 7...Nxd4 8.Nxd4 Qxd4 9.Bb5+ wins the queen."""
    others = gain(engine, "e1g1", 1200), gain(engine, "c3d4", 2600)
    assert gain(engine, "c3d4", 1200) > max(others) + 10


def test_a_score_that_was_too_low_is_not_taken_for_the_opponent_s_error(engine):
    exact = gain(engine, "e1g1", 2000)
    assert gain(engine, "e1g1", 2000, misjudged=-60) == pytest.approx(exact, abs=5)


def test_analysis_is_left_alone(lost_positions):
    for board in lost_positions[:6]:
        analysed = Engine(PRACTICAL).search(board, DEEP, is_analysis=True)
        assert analysed.lines == Engine().search(board, DEEP).lines


def test_analysis_and_the_other_side_do_not_find_hopeful_scores_in_the_table():
    engine, board = Engine(PRACTICAL), chess.Board(KNIGHT_ODDS)
    move, pool = engine.search(board, DEEP).move, engine._pool

    def is_stored(opponent):
        pool.begin_search(None, opponent)
        return pool.leader.stack[0].entry != NO_ENTRY

    model = opponent_in(PRACTICAL["UCI_Opponent"])
    assert (is_stored(model), is_stored(None)) == (True, False)
    board.push(move)
    engine.evaluate(board)
    assert not is_stored(model)


@pytest.mark.parametrize("threads", [1, 2])
def test_its_nodes_count_toward_the_limit(lost_positions, threads):
    engine = Engine({**PRACTICAL, "Threads": threads})
    for board in lost_positions[:20]:
        result = engine.search(board, Limit(nodes=30_000))
        assert board.is_legal(result.move)
        assert result.nodes < 30_100


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        ("GM 2500 human A Player", 2500),
        ("none 1200 computer Engine 2000", 1200),
        ("1200", 1200),
        ("none none computer Engine 15", 2000),
        ("", 2000),
    ],
)
def test_the_rating_is_read_from_what_clients_send(text, rating):
    assert opponent_in(text) == opponent_in(f"none {rating} human")
    assert opponent_in(text) != opponent_in(f"none {rating + 100} human")

"""Plays the engine against itself, a whole game at a time, without returning to Python."""

from bitboards.draws import is_draw
from bitboards.layout import WHITE, Position
from bitboards.position import occupancy
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel
from eval.layout import Score
from kingsnake.training.kernels import choosing
from kingsnake.training.kernels.filters import ignores_clock, is_quiet
from kingsnake.training.kernels.layout import (
    DRAWN,
    ENDING,
    INITIAL,
    LOSS,
    MAX_GAME_PLIES,
    ODDS,
    WIN,
    Games,
    SelfPlay,
    StoredGame,
)
from kingsnake.training.kernels.packing import pack_start
from kingsnake.training.kernels.random_numbers import random_below
from kingsnake.training.kernels.starts import choose_start, start_game
from search.alphabeta.layout import Worker
from search.alphabeta.root import begin_search, play_at_root
from search.syzygy.layout import UNKNOWN

_HOPELESS_OPENING, _HOPELESS_ENDING = 300, 700
_VARIED_PLIES = 20
_TABLE_PLIES = 6
_WON_SCORE, _WON_PLIES = 800, 4
_FEW_PIECES, _WON_WITH_FEW_PIECES = 7, 1500  # there a piece more is often a draw, as play shows
_LEVEL_SCORE, _LEVEL_PLIES = 15, 12
_UNDECIDED = -1


@inline
def _score_ago(games: Games, latest: int, plies: int) -> Score:
    """An earlier turn's score, for the side that made the turn `latest`."""
    return games.turns[latest - plies].score * (1 - 2 * (plies & 1))


@inline
def _adjudicate(games: Games, game: StoredGame, position: Position) -> int:
    """The result for the side to move, if the scores have long agreed on one."""
    latest, won, lost, level = games.turn_count + game.length - 1, 0, 0, 0
    is_ending = count_bits(occupancy(position)) <= _FEW_PIECES
    head_start = abs(games.turns[games.turn_count].score)
    winning = _WON_WITH_FEW_PIECES if is_ending else max(_WON_SCORE, head_start + _HOPELESS_OPENING)
    for plies in range(min(game.length, _WON_PLIES)):
        lost += _score_ago(games, latest, plies) >= winning
        won += _score_ago(games, latest, plies) <= -winning
    if game.length >= _LEVEL_PLIES + 2 * count_bits(game.pieces.occupied):
        for plies in range(_LEVEL_PLIES):
            level += abs(_score_ago(games, latest, plies)) <= _LEVEL_SCORE
    if max(won, lost) == _WON_PLIES:
        return WIN if won else LOSS
    return DRAWN if level == _LEVEL_PLIES else _UNDECIDED


@inline
def _result_by_rule(worker: Worker, game: StoredGame) -> int:
    """For the side to move. It also prepares the worker to search."""
    root = worker.stack[0]
    if begin_search(worker) == 0:
        return LOSS if root.position.checkers else DRAWN
    if game.length == MAX_GAME_PLIES or is_draw(
        worker.key_history, root.position, 0, root.picker.list
    ):
        return DRAWN
    return _UNDECIDED


@inline
def _is_hopeless(play: SelfPlay, first_score: Score) -> bool:
    limit = _HOPELESS_ENDING if play.start == ENDING else _HOPELESS_OPENING
    return abs(first_score) > limit and play.start not in (ODDS, INITIAL)


@kernel
def play_game(play: SelfPlay, worker: Worker, games: Games) -> int:
    """Append a game, unless its start is spoilt. Return how many positions count.

    `games` needs room for one more, of `MAX_GAME_PLIES`. A game that reaches the tablebases goes
    on for a few plies, and takes their result.
    """
    if not start_game(play, worker):
        return 0
    game, position = games.games[games.count], worker.stack[0].position
    is_played_out = random_below(play.rng, 100) < play.played_out_percent
    pack_start(game, position)
    game.length = kept = table_plies = 0
    while True:
        turn, result = games.turns[games.turn_count + game.length], _result_by_rule(worker, game)
        verdict = choosing.table_verdict(worker.prober, position)
        if result == _UNDECIDED and verdict == UNKNOWN and game.length and not is_played_out:
            result = _adjudicate(games, game, position)
        if result == _UNDECIDED and verdict != UNKNOWN and table_plies == _TABLE_PLIES:
            result = DRAWN + verdict
        if result != _UNDECIDED:
            break
        if verdict != UNKNOWN:
            choosing.choose_by_tables(play, worker, turn, verdict)
            table_plies += 1
        elif play.start == INITIAL and game.length < _VARIED_PLIES:
            choosing.choose_near_best(play, worker, turn)
        else:
            choosing.choose_best(play, worker, turn)
        if game.length == 0 and verdict == UNKNOWN and _is_hopeless(play, turn.score):
            return 0
        kept += is_quiet(position, turn) and ignores_clock(position)
        game.length += 1
        play_at_root(worker, turn.move)
    game.result = result if position.side == WHITE else WIN - result
    games.count += 1
    games.turn_count += game.length
    choose_start(play, worker)
    return kept

"""Plays the engine against itself, a whole game at a time, without returning to Python."""

from bitboards.draws import is_draw
from bitboards.jit import inline, kernel
from bitboards.layout import WHITE
from eval.layout import Score
from search.layout import MAX_DEPTH, UNLIMITED_NODES, Worker
from search.root import begin_search, begin_variation, open_window, play_at_root, search_window
from search.table import age_table
from search.tree import is_stopped
from training.kernels.dice import roll
from training.kernels.layout import DRAWN, LOSS, MAX_GAME_PLIES, WIN, Games, SelfPlay, Turn
from training.kernels.openings import open_game
from training.kernels.packing import is_instructive, pack_start

_HARD_NODES_PER_SOFT = 2
_HASTE = 4  # a position that will not be learned from gets this many times fewer nodes
_HOPELESS_OPENING = 300
_WON_SCORE, _WON_PLIES = 800, 4
_LEVEL_SCORE, _LEVEL_PLIES, _LEVEL_FROM_PLY = 15, 12, 70
_UNDECIDED = -1


@inline
def _choose(play: SelfPlay, worker: Worker, turn: Turn) -> None:
    """Deepen until an iteration ends past the soft limit. The first is never interrupted."""
    variation = play.variation
    age_table(worker.table)
    begin_variation(worker, variation)
    worker.node_limit = UNLIMITED_NODES
    for depth in range(1, MAX_DEPTH):
        open_window(worker, variation, depth)
        while not search_window(worker, variation):
            pass
        if is_stopped(worker):
            return
        turn.move, turn.score = variation.line.moves[0], variation.score
        haste = 1 if is_instructive(worker.stack[0].position, turn) else _HASTE
        if haste * worker.nodes >= play.soft_nodes:
            return
        worker.node_limit = _HARD_NODES_PER_SOFT * play.soft_nodes


@inline
def _score_ago(games: Games, latest: int, plies: int) -> Score:
    """An earlier turn's score, for the side that made the turn `latest`."""
    return games.turns[latest - plies].score * (1 - 2 * (plies & 1))


@inline
def _adjudicate(games: Games, length: int) -> int:
    """The result for the side that has just moved, if the scores have long agreed on one."""
    latest, won, lost, level = games.turn_count + length - 1, 0, 0, 0
    for plies in range(min(length, _WON_PLIES)):
        won += _score_ago(games, latest, plies) >= _WON_SCORE
        lost += _score_ago(games, latest, plies) <= -_WON_SCORE
    if length >= _LEVEL_FROM_PLY:
        for plies in range(_LEVEL_PLIES):
            level += abs(_score_ago(games, latest, plies)) <= _LEVEL_SCORE
    if max(won, lost) == _WON_PLIES:
        return WIN if won else LOSS
    return DRAWN if level == _LEVEL_PLIES else _UNDECIDED


@kernel
def play_game(play: SelfPlay, worker: Worker, games: Games) -> int:
    """Append a game, unless its opening is spoilt. Return how many positions are instructive.

    `games` needs room for one more, of `MAX_GAME_PLIES`. Some are played out, to teach endings.
    """
    if not open_game(play, worker):
        return 0
    game, root = games.games[games.count], worker.stack[0]
    is_played_out = roll(play.dice, 100) < play.played_out_percent
    pack_start(game, root.position)
    length, instructive, result = 0, 0, _UNDECIDED  # the result is for the side to move
    while result == _UNDECIDED:
        if begin_search(worker) == 0:
            result = LOSS if root.position.checkers else DRAWN
        elif length == MAX_GAME_PLIES or is_draw(worker.trail, root.position, 0, root.picker.list):
            result = DRAWN
        else:
            turn = games.turns[games.turn_count + length]
            _choose(play, worker, turn)
            if length == 0 and abs(turn.score) > _HOPELESS_OPENING:
                return 0
            instructive += is_instructive(root.position, turn)
            length += 1
            play_at_root(worker, turn.move)
            if not is_played_out and _adjudicate(games, length) != _UNDECIDED:
                result = WIN - _adjudicate(games, length)
    game.length, game.result = length, result if root.position.side == WHITE else WIN - result
    games.count += 1
    games.turn_count += length
    return instructive

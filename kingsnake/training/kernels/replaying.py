"""Turns stored games back into positions to learn from."""

from bitboards.layout import WHITE, Colour, Move, Position
from bitboards.moves.generation import list_legal_moves
from bitboards.moves.legality import is_legal
from bitboards.moves.making import make_move
from bitboards.position import king_square, occupancy
from compiler.intrinsics import copy_into, count_bits, scale_below
from compiler.jit import inline, kernel
from kingsnake.training.kernels.filters import ignores_clock, is_beyond_quiescence, is_quiet
from kingsnake.training.kernels.layout import (
    HELD_OUT_ONE_IN,
    UNPLAYABLE,
    WIN,
    Games,
    RandomNumbers,
    Sample,
    Samples,
    StoredGame,
    StoredMove,
)
from kingsnake.training.kernels.packing import pack_choice, pack_pieces, unpack_start
from kingsnake.training.kernels.random_numbers import random_below
from kingsnake.training.kernels.targets import find_td_targets, unfaded


@inline
def _result_for(side: Colour, game: StoredGame) -> int:
    return game.result if side == WHITE else WIN - game.result


@inline
def _is_wanted(samples: Samples, position: Position, turn: StoredMove) -> bool:
    if samples.forgets_clock and not ignores_clock(position):
        return False
    if samples.keeps_combinations:
        return is_beyond_quiescence(position, turn)
    return is_quiet(position, turn)


@inline
def _add_sample(samples: Samples, position: Position, game: StoredGame, ply: int) -> None:
    """Until the game's TD targets are known, the sample holds its ply in place of one."""
    sample = samples.items[samples.count]
    samples.count += 1
    pack_pieces(sample.pieces, position)
    sample.score, sample.side = samples.td_targets[ply], position.side
    sample.td_target, sample.result = ply, _result_for(position.side, game)
    for colour in range(2):
        sample.kings[colour] = king_square(position, colour)


@inline
def _add_choice(samples: Samples, position: Position, move: Move) -> None:
    """A forced move is no choice."""
    if samples.count < samples.capacity and list_legal_moves(samples.scratch, position) > 1:
        pack_choice(samples.choices[samples.count], position, move)
        samples.count += 1


@inline
def _replay(
    samples: Samples, games: Games, game: StoredGame, first_turn: int, held_out: bool
) -> bool:
    """A game's first position decides if it is held out, so no opening is on both sides."""
    if not unpack_start(samples.positions[0], samples.positions[1], game):
        return False
    if (scale_below(samples.positions[0].key, HELD_OUT_ONE_IN) == 0) != held_out:
        return True
    first_sample, searched_plies = samples.count, 0
    for ply in range(game.length):
        position, after = samples.positions[ply & 1], samples.positions[~ply & 1]
        turn = games.turns[first_turn + ply]
        if turn.move < 0 or not is_legal(position, turn.move):
            return False
        make_move(after, position, turn.move)
        if samples.is_for_policy:
            _add_choice(samples, position, turn.move)
            continue
        searched_plies += count_bits(occupancy(position)) > games.table_pieces
        fade_plies = games.fade_plies if samples.forgets_clock else 0
        samples.td_targets[ply] = unfaded(turn.score, after.halfmove_clock, fade_plies)
        if _is_wanted(samples, position, turn) and samples.count < samples.capacity:
            _add_sample(samples, position, game, ply)
    if samples.is_for_policy:
        return True
    last_mover = game.side ^ (~game.length & 1)
    find_td_targets(samples, game.length, searched_plies, _result_for(last_mover, game))
    for index in range(first_sample, samples.count):
        samples.items[index].td_target = samples.td_targets[samples.items[index].td_target]
    return True


@kernel
def add_samples(samples: Samples, games: Games, held_out: bool) -> int:
    """Add the positions of the games that are held out, or of the others, while there is room.

    Return how many; or add none and return `UNPLAYABLE`, if a game breaks the rules.
    """
    before, first_turn = samples.count, 0
    for index in range(games.count):
        game = games.games[index]
        is_whole = 0 <= game.length <= games.turn_count - first_turn
        if not (is_whole and _replay(samples, games, game, first_turn, held_out)):
            samples.count = before
            return UNPLAYABLE
        first_turn += game.length
    return samples.count - before


@kernel
def append_samples(samples: Samples, more: Samples) -> None:
    """As many as there is room for."""
    for index in range(min(more.count, samples.capacity - samples.count)):
        copy_into(samples.items[samples.count], more.items[index])
        samples.count += 1


@kernel
def shuffle(samples: Samples, stretch: int, rng: RandomNumbers, spare: Sample) -> None:
    """Each `stretch` samples in a row stay together."""
    for index in range(1, samples.count // stretch):
        other = random_below(rng, index + 1)
        for offset in range(stretch if other != index else 0):
            ours = samples.items[index * stretch + offset]
            theirs = samples.items[other * stretch + offset]
            copy_into(spare, theirs)
            copy_into(theirs, ours)
            copy_into(ours, spare)

"""Strength levels for human opponents. They count nodes, so they are the same on any CPU."""

import math
import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace

import chess

from engine.options import RATINGS
from search.handicap import Handicap, Opponent

FULL_STRENGTH = 20

# By level. Those below zero have a rating, but no `Skill Level`.
_NODES = {-5: 20, 0: 20, 6: 40, 9: 150, 12: 1100, 15: 4800, 19: 23_000}
_SWAY = {-5: 1500, 0: 1000, 3: 520, 6: 180, 9: 65, 12: 29, 15: 11, 19: 3}
_FOCUS = {-5: 0.4, 0: 0.7, 3: 0.95, 6: 1.45, 9: 1.65, 19: 2.0}
_HASTE = {-5: 0.92, 0: 0.0, 19: 0.0}
_MATING_NODES, _MATING_SWAY = 3000, 2.0
_UNKNOWN_RATING, _OWN_RATING = 2000, 3400
_LARGEST_HOPE, _ELO_PER_HOPE = 150, 9
_FORESIGHT = {-5: 0, 6: 0, 9: 1, 12: 3, 15: 4, 19: 8}  # plies; level 19 itself reaches about 13
_STRANGERS_SWAY, _STRANGERS_FOCUS = 60, 1.0  # another player sees only roughly what our level does


def _between(table: Mapping[int, float], key: float) -> float:
    """A straight line through the table's neighbouring rows."""
    keys, values = list(table), list(table.values())
    above = min(bisect_right(keys, key), len(keys) - 1)
    share = (key - keys[above - 1]) / (keys[above] - keys[above - 1])
    return values[above - 1] + share * (values[above] - values[above - 1])


def handicap_at(level: float, seed: int = 0) -> Handicap:
    """Each level sees further than the one below, and goes more by what it sees."""
    nodes, sway = (
        math.exp(_between({n: math.log(value) for n, value in table.items()}, level))
        for table in (_NODES, _SWAY)
    )
    return Handicap(round(nodes), sway, _between(_FOCUS, level), _between(_HASTE, level), seed)


def handicap_for(board: chess.Board, level: float, seed: int) -> Handicap | None:
    """From level zero up, a player has learned how to mate a bare king."""
    if level >= FULL_STRENGTH:
        return None
    handicap = handicap_at(level, seed)
    if level >= 0 and chess.popcount(board.occupied_co[not board.turn]) == 1:
        return replace(handicap, nodes=max(handicap.nodes, _MATING_NODES), sway=_MATING_SWAY)
    return handicap


def level_for(elo: int) -> float:
    """The level, with its fraction, that plays at a rating within the range of `RATINGS`."""
    return _between({rating: level for level, rating in RATINGS.items()}, elo)


def opponent_in(description: str) -> Opponent:
    """The model of a player, from the title, rating, kind and name that `UCI_Opponent` holds."""
    stated = re.match(r"(?:\S+\s+)??(\d{1,4})(?:\s|$)", description)
    rating = int(stated[1]) if stated else _UNKNOWN_RATING
    level = level_for(max(min(RATINGS.values()), min(rating, max(RATINGS.values()))))
    hope = min(max(_OWN_RATING - rating, 0) // _ELO_PER_HOPE, _LARGEST_HOPE)
    own = handicap_at(level)
    play = replace(own, sway=max(own.sway, _STRANGERS_SWAY), focus=min(own.focus, _STRANGERS_FOCUS))
    return Opponent(play, round(_between(_FORESIGHT, level)), hope)

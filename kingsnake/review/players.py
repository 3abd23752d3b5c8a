"""Finds a player in games, by a name as people type it."""

import re
import unicodedata
from collections.abc import Collection, Mapping

import chess

_UNDIVIDED = str.maketrans("łøđ\N{LATIN SMALL LETTER DOTLESS I}", "lodi")  # no accent splits off


def _words(name: str) -> frozenset[str]:
    """Without their order, letter case or accents: `Réti, Richard` is `richard reti`."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_UNDIVIDED))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return frozenset(re.findall(r"[^\s,.()-]+", bare))


def names_meant(wanted: str, names: Collection[str]) -> list[str]:
    """Those that are the wanted name; or, if there are none, those that hold all its words."""
    words = _words(wanted)
    partial = [name for name in names if words and words <= _words(name)]
    return [name for name in partial if words == _words(name)] or partial


def players_of(tags: Mapping[str, str]) -> dict[chess.Color, str]:
    return {side: tags.get(chess.COLOR_NAMES[side].title(), "?") for side in chess.COLORS}


def shown_name(tags: Mapping[str, str], side: chess.Color) -> str:
    name = players_of(tags)[side]
    return name if name.strip("? ") else chess.COLOR_NAMES[side].title()

"""Runs a search, and keeps what it did as a tree that can be drawn."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from engine.errors import UserError
from kingsnake.teaching.games import Lesson
from search.reference import CHANCE, SampledNode, alpha_beta, monte_carlo_tree_search

MOST_DRAWN = 1000

type AnyLesson = Lesson[Any, Any]


@dataclass
class Drawn:
    """A node of the picture."""

    name: str  # of the action that leads here
    player: int | None = None  # None at a leaf
    value: str = ""
    detail: str = ""  # the window, or the visits
    is_best: bool = False
    is_cut: bool = False  # it stands for the actions that a cutoff has skipped
    children: list[Drawn] = field(default_factory=list)

    def size(self) -> int:
        return 1 + sum(child.size() for child in self.children)


def _number(value: float) -> str:
    return f"{value + 0.0:.5g}".replace("inf", "∞")


@dataclass
class _Visit:
    state: Any
    ply: int
    value: float = 0.0
    window: tuple[float, ...] = (-math.inf, math.inf)
    is_leaf: bool = True
    children: dict[Any, _Visit] = field(default_factory=dict)

    def note_search(self, value: float, depth: float, heuristic: object, *window: float) -> None:
        self.value, self.window = value, window or self.window


class _Traced:
    """The same game, played on visits that remember their children down to `shown` plies."""

    def __init__(self, game: AnyLesson, shown: float) -> None:
        self._game, self._shown, self.states, self._kept = game, shown, 1, 1

    def initial_state(self) -> _Visit:
        return _Visit(self._game.initial_state(), 0)

    def player(self, visit: _Visit) -> int:
        return self._game.player(visit.state)

    def actions(self, visit: _Visit) -> Iterable[Any]:
        return self._game.actions(visit.state)

    def result(self, visit: _Visit, action: Any) -> _Visit:
        child, visit.is_leaf = _Visit(self._game.result(visit.state, action), visit.ply + 1), False
        if child.ply <= self._shown:
            visit.children[action] = child
        self.states, self._kept = self.states + 1, self._kept + (child.ply <= self._shown)
        _require_drawable(self._kept)
        if self.states > self._game.most_states:
            raise UserError(f"the search has over {self._game.most_states:,} nodes: lower --depth")
        return child

    def is_terminal(self, visit: _Visit) -> bool:
        return self._game.is_terminal(visit.state)

    def utility(self, visit: _Visit) -> float:
        return self._game.utility(visit.state)


def _require_drawable(nodes: int) -> None:
    if nodes > MOST_DRAWN:
        advice = "draw fewer plies with --show, or search less"
        raise UserError(f"a tree of over {MOST_DRAWN:,} nodes is too large to draw: {advice}")


def _draw_visit(game: AnyLesson, visit: _Visit, name: str, has_windows: bool) -> Drawn:
    if visit.is_leaf:
        return Drawn(name, value=_number(visit.value))
    (alpha, beta), player = visit.window, game.player(visit.state)
    bound = "≤" if visit.value <= alpha else "≥" if visit.value >= beta else ""
    window = f"[{_number(alpha)}, {_number(beta)}]" if has_windows else ""
    drawn = Drawn(name, player, bound + _number(visit.value), window)
    best = next((c for c in visit.children.values() if c.value == visit.value), None)
    for action, child in visit.children.items():
        drawn.children.append(_draw_visit(game, child, game.name(visit.state, action), has_windows))
        drawn.children[-1].is_best = child is best and player != CHANCE and not bound
    skipped = [a for a in game.actions(visit.state) if a not in visit.children]
    if visit.children and skipped:
        names = " ".join(game.name(visit.state, a) for a in skipped)
        drawn.children.append(
            Drawn(names if len(skipped) < 4 else f"{len(skipped)} moves", is_cut=True)
        )
    return drawn


def trace_search(
    search: Callable[..., float], game: AnyLesson, depth: float, shown: float
) -> tuple[Drawn, int]:
    """The picture, and the number of nodes that were searched."""
    traced = _Traced(game, shown)
    search(traced, root := traced.initial_state(), depth, lambda visit: game.heuristic(visit.state))
    return _draw_visit(game, root, "", search is alpha_beta), traced.states


def _draw_sampled(game: AnyLesson, node: SampledNode[Any, Any], name: str, shown: float) -> Drawn:
    player = None if game.is_terminal(node.state) else game.player(node.state)
    visits = f"{node.visits} visit{'s' * (node.visits != 1)}"
    drawn = Drawn(name, player, _number(round(node.total / node.visits, 2)), visits)
    best = max(node.children.values(), key=lambda child: child.visits, default=None)
    for action, child in node.children.items() if shown > 0 else ():
        drawn.children.append(_draw_sampled(game, child, game.name(node.state, action), shown - 1))
        drawn.children[-1].is_best = child is best and player != CHANCE
    return drawn


def trace_sampling(game: AnyLesson, playouts: int, seed: int, shown: float) -> tuple[Drawn, int]:
    """As `trace_search`, for MCTS. The positions of the random playouts are not counted."""

    def count(node: SampledNode[Any, Any]) -> int:
        return 1 + sum(map(count, node.children.values()))

    exploration, chance = math.sqrt(2) * game.win, random.Random(seed)
    root = monte_carlo_tree_search(game, game.initial_state(), playouts, exploration, chance)
    drawn = _draw_sampled(game, root, "", shown)
    _require_drawable(drawn.size())
    return drawn, count(root)


def count_minimax(game: AnyLesson, depth: float) -> int | None:
    """The nodes of plain minimax, or None if there are too many to count."""
    count, stack = 0, [(game.initial_state(), depth)]
    while stack and count <= game.most_states:
        (state, left), count = stack.pop(), count + 1
        if left > 0 and not game.is_terminal(state):
            stack += [(game.result(state, action), left - 1) for action in game.actions(state)]
    return None if stack else count

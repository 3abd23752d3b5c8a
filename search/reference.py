"""Minimax, alpha-beta, expectiminimax and Monte Carlo tree search, as a textbook gives them.

The engine does not play with these. They define the values that its searches must find, and
`kingsnake tree` draws them at work.
"""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, NamedTuple, Protocol, cast

MAX, MIN, CHANCE = 1, -1, 0


class Game[State, Action](Protocol):
    """A game of perfect information in which `MAX` wants a high utility, and `MIN` a low one."""

    def initial_state(self) -> State: ...
    def player(self, state: State) -> int: ...
    def actions(self, state: State) -> Iterable[Action]: ...
    def result(self, state: State, action: Action) -> State: ...
    def is_terminal(self, state: State) -> bool: ...
    def utility(self, state: State) -> float: ...


class Outcome(NamedTuple):
    """What the actions are where the player is `CHANCE`."""

    action: Any
    probability: float


def watched[Search: Callable[..., float]](search: Search) -> Search:
    """No part of the algorithms: it tells a state that wants to know how it has been searched."""

    @wraps(search)
    def telling(game: object, state: object, *arguments: Any, **named: Any) -> float:
        value = search(game, state, *arguments, **named)
        if note := getattr(state, "note_search", None):
            note(value, *arguments)
        return value

    return cast(Search, telling)


@watched
def minimax[State, Action](
    game: Game[State, Action],
    state: State,
    depth: float = math.inf,
    heuristic: Callable[[State], float] = lambda state: 0,
) -> float:
    """The value of `state` with best play. After `depth` moves, `heuristic` guesses the rest."""
    if game.is_terminal(state):
        return game.utility(state)
    if depth == 0:
        return heuristic(state)
    children = (game.result(state, action) for action in game.actions(state))
    values = [minimax(game, child, depth - 1, heuristic) for child in children]
    return max(values) if game.player(state) == MAX else min(values)


@watched
def alpha_beta[State, Action](
    game: Game[State, Action],
    state: State,
    depth: float = math.inf,
    heuristic: Callable[[State], float] = lambda state: 0,
    alpha: float = -math.inf,
    beta: float = math.inf,
) -> float:
    """The same value, with less work.

    `MAX` is already sure of `alpha` elsewhere, and `MIN` of `beta`. Once those meet, one of the
    two would never let the game come here, and the remaining actions cannot matter.
    """
    if game.is_terminal(state):
        return game.utility(state)
    if depth == 0:
        return heuristic(state)
    is_maximising = game.player(state) == MAX
    for action in game.actions(state):
        value = alpha_beta(game, game.result(state, action), depth - 1, heuristic, alpha, beta)
        if is_maximising:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return alpha if is_maximising else beta


@watched
def expectiminimax[State](
    game: Game[State, Any],
    state: State,
    depth: float = math.inf,
    heuristic: Callable[[State], float] = lambda state: 0,
) -> float:
    """Minimax, for a game in which some moves are left to chance. Those are averaged."""
    if game.is_terminal(state):
        return game.utility(state)
    if depth == 0:
        return heuristic(state)
    actions = list(game.actions(state))
    values = [expectiminimax(game, game.result(state, a), depth - 1, heuristic) for a in actions]
    if game.player(state) == CHANCE:
        return sum(float(a.probability) * value for a, value in zip(actions, values, strict=True))
    return max(values) if game.player(state) == MAX else min(values)


@dataclass
class SampledNode[State, Action]:
    """A state, and the sum of the utilities of the playouts that have passed through it."""

    state: State
    visits: int = 0
    total: float = 0.0
    children: dict[Action, SampledNode[State, Action]] = field(default_factory=dict)


def _random_action[State](game: Game[State, Any], state: State, chance: random.Random) -> Any:
    actions = list(game.actions(state))
    weights = [a.probability for a in actions] if game.player(state) == CHANCE else None
    return chance.choices(actions, weights)[0]


def _select[State, Action](
    game: Game[State, Action], node: SampledNode[State, Action], exploration: float
) -> Action:
    """An untried action, or else the one with the highest upper confidence bound (UCB1)."""

    def upper_bound(action: Action) -> float:
        if (child := node.children.get(action)) is None:
            return math.inf
        mean = game.player(node.state) * child.total / child.visits
        return mean + exploration * math.sqrt(math.log(node.visits) / child.visits)

    return max(game.actions(node.state), key=upper_bound)


def monte_carlo_tree_search[State, Action](
    game: Game[State, Action],
    state: State,
    playouts: int,
    exploration: float,
    chance: random.Random,
) -> SampledNode[State, Action]:
    """MCTS needs no heuristic. The action to take is the returned root's most visited one."""
    root = SampledNode[State, Action](state)
    for _ in range(playouts):
        path = [node := root]
        while not game.is_terminal(node.state) and (node.visits or node is root):  # selection
            is_chance = game.player(node.state) == CHANCE
            action = (
                _random_action(game, node.state, chance)
                if is_chance
                else _select(game, node, exploration)
            )
            if action not in node.children:  # expansion
                node.children[action] = SampledNode(game.result(node.state, action))
            path.append(node := node.children[action])
        end = node.state
        while not game.is_terminal(end):  # simulation
            end = game.result(end, _random_action(game, end, chance))
        for node in path:  # backing up
            node.visits, node.total = node.visits + 1, node.total + game.utility(end)
    return root

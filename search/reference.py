"""Minimax and alpha-beta as the textbook gives them, for any two-player game.

The engine does not play with these. They define the value that its search must return.
"""

import math
from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

State = TypeVar("State")
Action = TypeVar("Action")

MAX, MIN = 1, -1


class Game(Protocol[State, Action]):
    """A game of perfect information in which `MAX` wants a high utility, and `MIN` a low one."""

    def initial_state(self) -> State: ...
    def player(self, state: State) -> int: ...
    def actions(self, state: State) -> Iterable[Action]: ...
    def result(self, state: State, action: Action) -> State: ...
    def is_terminal(self, state: State) -> bool: ...
    def utility(self, state: State) -> float: ...


def minimax(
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


def alpha_beta(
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

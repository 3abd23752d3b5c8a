"""Three games, each with the six parts that `search.reference` asks for, and what drawing needs."""

import ast
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol

import chess

from engine.errors import UserError
from search.layout import MATE
from search.reference import CHANCE, MAX, MIN, Game, Outcome


class Lesson[State, Action](Game[State, Action], Protocol):
    win: float  # the largest utility
    most_states: int  # that can be searched in a few seconds

    def heuristic(self, state: State) -> float: ...
    def name(self, state: State, action: Action) -> str: ...


class TicTacToe:
    """A state is the nine cells, row by row. X moves first, and is `MAX`."""

    win, most_states = 1000.0, 600_000
    _LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)

    def __init__(self, cells: str = "." * 9) -> None:
        self._cells = cells = cells.upper().replace("/", "")
        if len(cells) != 9 or set(cells) - set("XO."):
            raise UserError("a tic-tac-toe board is nine cells of X, O or a dot, like XO./.X./...")
        if cells.count("X") - cells.count("O") not in (0, 1):
            raise UserError("X moves first, so it has as many marks as O, or one more")
        if {"XXX", "OOO"} <= set(self._lines(cells)):
            raise UserError("X and O cannot both have three in a row")

    def initial_state(self) -> str:
        return self._cells

    def player(self, state: str) -> int:
        return MAX if state.count(".") % 2 else MIN

    def actions(self, state: str) -> list[int]:
        return [cell for cell in range(9) if state[cell] == "."]

    def result(self, state: str, action: int) -> str:
        return state[:action] + ("X" if self.player(state) == MAX else "O") + state[action + 1 :]

    def is_terminal(self, state: str) -> bool:
        return "." not in state or self.utility(state) != 0

    def utility(self, state: str) -> float:
        lines = self._lines(state)
        return self.win * (("XXX" in lines) - ("OOO" in lines))

    def heuristic(self, state: str) -> float:
        """100, 10 and 1 for each line with three, two and one X and no O; and against, for O."""
        worth = (0, 1, 10, 100)
        open_lines = (line for line in self._lines(state) if not ("X" in line and "O" in line))
        return sum(worth[line.count("X")] - worth[line.count("O")] for line in open_lines)

    def name(self, state: str, action: int) -> str:
        return f"{self.result(state, action)[action]}{'abc'[action % 3]}{3 - action // 3}"

    def _lines(self, state: str) -> list[str]:
        return [state[a] + state[b] + state[c] for a, b, c in self._LINES]


class Branch(NamedTuple):
    """A node of a typed tree. A leaf has a value, and a chance node has probabilities."""

    player: int
    children: tuple[Branch, ...] = ()
    probabilities: tuple[float, ...] = ()
    value: float = 0.0


class TypedTree:
    """`[[3, 12], {0.5: 2, 0.5: 4}]`: the players choose by turns in lists, chance in braces."""

    most_states = 600_000

    def __init__(self, text: str) -> None:
        self.win, self.has_chance = 0.0, False
        try:
            self._root = self._branch(ast.parse(text.strip(), mode="eval").body, MAX)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            cause = error.msg if isinstance(error, SyntaxError) else "it is too deep or no text"
            raise UserError(f"cannot read the tree: {cause}") from error

    def _number(self, node: ast.expr | None) -> float:
        text = ast.unparse(node) if node else "**"
        try:
            if math.isfinite(number := float(text)):
                return number
        except ValueError:
            pass
        raise UserError(f"the tree holds {text[:20]!r} where a number belongs")

    def _branch(self, node: ast.expr, player: int) -> Branch:
        if isinstance(node, ast.List) and node.elts:
            return Branch(player, tuple(self._branch(child, -player) for child in node.elts))
        if isinstance(node, ast.Dict):
            self.has_chance, probabilities = True, tuple(map(self._number, node.keys))
            if abs(sum(probabilities) - 1) > 0.011 or min(probabilities) <= 0:
                raise UserError("a chance node's probabilities must be positive, and add up to 1")
            children = tuple(self._branch(child, player) for child in node.values)
            return Branch(CHANCE, children, tuple(p / sum(probabilities) for p in probabilities))
        self.win = max(self.win, abs(value := self._number(node)))
        return Branch(player, value=value)

    def initial_state(self) -> Branch:
        return self._root

    def player(self, state: Branch) -> int:
        return state.player

    def actions(self, state: Branch) -> Iterable[int | Outcome]:
        return [Outcome(*o) for o in enumerate(state.probabilities)] or range(len(state.children))

    def result(self, state: Branch, action: int | Outcome) -> Branch:
        return state.children[action.action if isinstance(action, Outcome) else action]

    def is_terminal(self, state: Branch) -> bool:
        return not state.children

    def utility(self, state: Branch) -> float:
        return state.value

    def heuristic(self, state: Branch) -> float:
        return 0

    def name(self, state: Branch, action: int | Outcome) -> str:
        return f"p={action.probability:.3g}" if isinstance(action, Outcome) else f"#{action + 1}"


class Chess:
    """The side to move at the root is `MAX`. Captures come first, and a faster mate is better."""

    win, most_states = float(MATE), 40_000

    def __init__(self, root: chess.Board, evaluate: Callable[[chess.Board], int]) -> None:
        self._root, self._evaluate = root, evaluate

    def initial_state(self) -> chess.Board:
        return self._root

    def player(self, state: chess.Board) -> int:
        return MAX if state.turn == self._root.turn else MIN

    def actions(self, state: chess.Board) -> list[chess.Move]:
        return sorted(state.legal_moves, key=state.is_capture, reverse=True)

    def result(self, state: chess.Board, action: chess.Move) -> chess.Board:
        board = state.copy(stack=min(state.halfmove_clock, 8))  # enough for a direct repetition
        board.push(action)
        return board

    def is_terminal(self, state: chess.Board) -> bool:
        return state.is_game_over() or state.is_fifty_moves() or state.is_repetition(3)

    def utility(self, state: chess.Board) -> float:
        plies = state.ply() - self._root.ply()
        return self.player(state) * (plies - MATE) if state.is_checkmate() else 0

    def heuristic(self, state: chess.Board) -> float:
        return self.player(state) * self._evaluate(state.copy(stack=False))

    def name(self, state: chess.Board, action: chess.Move) -> str:
        return state.san(action)


class RandomOpponent:
    """A game in which the side that is not to move at the root moves at random."""

    def __init__(self, game: Lesson[Any, Any]) -> None:
        self._game, self._mover = game, game.player(game.initial_state())
        self.win, self.most_states, self.initial_state = (
            game.win,
            game.most_states,
            game.initial_state,
        )
        self.is_terminal, self.utility, self.heuristic = (
            game.is_terminal,
            game.utility,
            game.heuristic,
        )

    def player(self, state: Any) -> int:
        return self._mover if self._game.player(state) == self._mover else CHANCE

    def actions(self, state: Any) -> list[Any]:
        actions = list(self._game.actions(state))
        is_chance = self.player(state) == CHANCE
        return [Outcome(action, 1 / len(actions)) for action in actions] if is_chance else actions

    def result(self, state: Any, action: Any) -> Any:
        return self._game.result(state, action.action if isinstance(action, Outcome) else action)

    def name(self, state: Any, action: Any) -> str:
        if isinstance(action, Outcome):
            return f"{self._game.name(state, action.action)} p={action.probability:.2g}"
        return self._game.name(state, action)

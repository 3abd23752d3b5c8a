"""A person's game against the engine. Its whole state is its PGN: see `docs/formats.md`."""

from datetime import datetime

import chess
import chess.pgn

from bench.match.endings import DRAWN, Ending, ending_by_rule, loss_for
from engine.errors import UserError, printable
from engine.options import find_option
from eval.versions import Format
from kingsnake.web.play import limits

VERSION_TAG = "KingsnakeGame"

_REASON, _SPENT = "KingsnakeEnding", "KingsnakeSpent"


def _colour(side: chess.Color) -> str:
    return chess.COLOR_NAMES[side].title()


def _time_control(minutes: float | None, increment: float) -> str:
    if minutes is None:
        return "-"
    if not (0.1 <= minutes <= limits.LONGEST_CLOCK and 0 <= increment <= limits.LONGEST_INCREMENT):
        allowed = f"0.1 to {limits.LONGEST_CLOCK} minutes, and up to {limits.LONGEST_INCREMENT}"
        raise UserError(f"A clock can have {allowed} seconds a move.")
    return f"{round(60 * minutes)}+{increment:g}"


def person_in(tags: chess.pgn.Headers | dict[str, str]) -> chess.Color:
    return tags.get("WhiteType") == "human"


class PlayedGame:
    def __init__(self, pgn: chess.pgn.Game) -> None:
        """Raises ValueError for a game that was not played here."""
        self.pgn, tags = pgn, pgn.headers
        Format.PLAYED_GAME.check(tags.get(VERSION_TAG), "the game")
        self.person, self.board = person_in(tags), pgn.end().board()
        elo, time_control = tags.get(f"{_colour(not self.person)}Elo"), tags.get("TimeControl", "-")
        self.elo = int(elo) if elo else None  # of the engine, unless it is at full strength
        base, _, increment = time_control.partition("+")
        self._base, self.increment = None if base == "-" else float(base), float(increment or 0)

    @classmethod
    def begin(
        cls,
        board: chess.Board,
        person: chess.Color,
        name: str,
        elo: int | None,
        clock: tuple[float | None, float],
    ) -> PlayedGame:
        """The clock is its minutes, if there is one, and its increment in seconds."""
        if ending := ending_by_rule(board):
            raise UserError(f"That game is over already: {ending.reason}.")
        if len(name) > limits.NAME_LETTERS:
            raise UserError(f"A name can have up to {limits.NAME_LETTERS} letters.")
        pgn, now, own, other = chess.pgn.Game(), datetime.now(), *map(_colour, (person, not person))
        pgn.setup(board)
        tags = {"Event": "Casual game", "Date": f"{now:%Y.%m.%d}", "Round": "-"}
        tags |= {own: printable(name).strip() or "You", other: "Kingsnake", "Time": f"{now:%X}"}
        tags |= {f"{own}Type": "human", f"{other}Type": "program"}
        if elo is not None:
            tags[f"{other}Elo"] = str(find_option("UCI_Elo").parse(elo))
        tags |= {"TimeControl": _time_control(*clock), VERSION_TAG: str(Format.PLAYED_GAME.version)}
        pgn.headers.update(tags)
        return cls(pgn)

    @property
    def ending(self) -> Ending | None:
        tags = self.pgn.headers
        if tags["Result"] == "*":
            return None
        return Ending(tags["Result"], tags.get(_REASON, ""), tags.get("Termination", "normal"))

    @property
    def spent(self) -> float:
        """Seconds that had gone on the present move when the game was last put aside."""
        return float(self.pgn.headers.get(_SPENT, 0))

    def put_aside(self, spent: float) -> None:
        if self._base is not None and not self.ending:
            self.pgn.headers[_SPENT] = f"{spent:.1f}"

    def time_left(self, side: chess.Color, spent: float) -> float | None:
        """When `spent` seconds have gone on the present move."""
        if self._base is None:
            return None
        own = list(self.pgn.mainline())[::-1][side == self.board.turn :][:1]
        clock = next((c for node in own if (c := node.clock()) is not None), self._base)
        return max(clock - spent * (side == self.board.turn), 0.0)

    @property
    def can_take_back(self) -> bool:
        """A resignation or a loss on time stands."""
        has_moved = len(self.board.move_stack) > (self.board.turn == self.person)
        return has_moved and self.ending in (None, ending_by_rule(self.board))

    def play(self, move: chess.Move, spent: float) -> None:
        """A move that comes too late loses on time instead."""
        left = self.time_left(self.board.turn, spent)
        if left == 0:
            return self.run_out_of_time(spent)
        node = self.pgn.end().add_variation(move)
        if left is not None:
            node.set_clock(round(left + self.increment, 1))
        self.board.push(move)
        return self._set_ending(ending_by_rule(self.board))

    def take_back(self) -> None:
        """The person's last move, and any reply. The clocks go back with them."""
        if not self.can_take_back:
            raise UserError("There is no move to take back.")
        for _ in range(1 + (self.board.turn == self.person)):
            if parent := self.pgn.end().parent:
                parent.variations.clear()
                self.board.pop()
        self._set_ending(None)

    def resign(self, spent: float) -> None:
        self._set_ending(Ending(loss_for(self.person), "resignation"), spent)

    def run_out_of_time(self, spent: float) -> None:
        late = self.board.turn
        if self.board.has_insufficient_material(not late):
            ending = Ending(DRAWN, "time out against insufficient material", "time forfeit")
        else:
            ending = Ending(loss_for(late), "time out", "time forfeit")
        self._set_ending(ending, spent)

    def _set_ending(self, ending: Ending | None, spent: float = 0.0) -> None:
        tags = self.pgn.headers
        for name in _REASON, _SPENT, "Termination":
            tags.pop(name, None)
        tags["Result"] = "*"
        if spent:
            self.put_aside(spent)
        if ending:
            tags["Result"], tags["Termination"] = ending.result, ending.termination
            tags[_REASON] = ending.reason

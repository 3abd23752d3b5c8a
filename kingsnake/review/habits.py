"""Sums up one player over many games. The tally is plain JSON, so that a run can resume with it."""

from typing import Any

import chess

from kingsnake.review.causes import Phase, causes_of, phase_of
from kingsnake.review.judging import Review
from kingsnake.review.players import shown_name

COLUMNS = "White", "Black", "Both"

_ALL, _EXAMPLES = "All moves", 5
_WHITES_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}  # in halves


class Habits:
    def __init__(self, tally: dict[str, Any]) -> None:
        """It keeps its figures in `tally`, which is empty or holds those of earlier games."""
        self._tally = tally
        if not tally:
            tally.update(names=[], games=0, results=[0, 0, 0], accuracy={}, causes={})

    @property
    def games(self) -> int:
        return int(self._tally["games"])

    def add(self, number: int, review: Review, side: chess.Color) -> None:
        """`number` is the game's place in its file."""
        tally, tags = self._tally, review.game.headers
        tally["names"] = sorted({*tally["names"], shown_name(tags, side)})
        tally["games"] += 1
        if (points := _WHITES_POINTS.get(tags.get("Result", "*"))) is not None:
            tally["results"][2 - points if side == chess.WHITE else points] += 1
        for judged in review.of(side).values():
            for row in phase_of(judged.board), _ALL:
                for column in chess.COLOR_NAMES[side].title(), "Both":
                    moves, total = tally["accuracy"].get(f"{row} {column}", (0, 0.0))
                    tally["accuracy"][f"{row} {column}"] = [moves + 1, total + judged.accuracy]
        for ply, causes in causes_of(review, side).items():
            judged = review.judgements[ply - 1]
            example: dict[str, Any] = {"game": number, "ply": ply, "label": judged.label}
            example |= {"opponent": shown_name(tags, not side), "loss": round(judged.loss, 3)}
            for cause in causes:
                entry = tally["causes"].setdefault(cause, {"count": 0, "examples": []})
                worst = sorted([*entry["examples"], example], key=lambda each: -each["loss"])
                entry.update(count=entry["count"] + 1, examples=worst[:_EXAMPLES])

    def summary(self) -> dict[str, Any]:
        """A cell of `accuracy` is None where there were no moves. The commonest cause is first."""

        def cell(row: str, column: str) -> dict[str, int] | None:
            moves, total = self._tally["accuracy"].get(f"{row} {column}", (0, 0.0))
            return {"percent": round(total / moves), "moves": moves} if moves else None

        tally = self._tally
        causes = [{"name": name, **entry} for name, entry in tally["causes"].items()]
        games = f"{self.games} game{'s' * (self.games != 1)}"
        return {
            "name": " / ".join(tally["names"]),
            "record": "{}: {} won, {} drawn, {} lost".format(games, *tally["results"]),
            "columns": COLUMNS,
            "accuracy": {row: [cell(row, column) for column in COLUMNS] for row in (*Phase, _ALL)},
            "causes": sorted(causes, key=lambda cause: -cause["count"]),
        }

"""The report: one page that needs no network. It is written a game at a time, and is usable
after any of them. Games are data to the page's script, which only ever shows them as text.
"""

import json
from pathlib import Path
from typing import Any

import chess
import chess.svg

from engine.formats.notation import score_text
from kingsnake.review.judging import Judgement, Mark, Review
from kingsnake.review.notes import remarks_on

_SQUARE_COLOURS = {"square light": "#ece6d3", "square dark": "#7d9a72"}


def page_start() -> str:
    """The start position's picture brings every piece with it, for the script to move."""
    page, style, script = (
        Path(__file__).with_name(f"report.{suffix}").read_text("utf-8")
        for suffix in ("html", "css", "js")
    )
    board = chess.svg.board(chess.Board(), coordinates=False, colors=_SQUARE_COLOURS)
    for name, content in ("style", style), ("script", script), ("board", board):
        page = page.replace(f"/*{name}*/", content)
    return page


def _squares(move: chess.Move) -> list[int]:
    return [move.from_square, move.to_square] if move else []


def _move(judged: Judgement, remarks: str) -> dict[str, Any]:
    board, mark, after = judged.board, judged.mark, judged.chances[1]
    entry = {
        "number": board.fullmove_number,
        "isWhite": board.turn == chess.WHITE,
        "san": board.san(judged.move),
        "label": judged.label,
        "squares": _squares(judged.move),
        "pieces": judged.board_after.board_fen(),
        "chance": round(after if board.turn == chess.WHITE else 1 - after, 3),
        "score": score_text(judged.reply, not board.turn),
        "remarks": remarks,
    }
    if mark:
        entry["mark"], entry["glyph"] = mark.name.lower(), mark.glyph
        entry["explanation"] = judged.explanation()
        entry["better"] = board.variation_san(judged.better_line)
        entry["arrow"] = _squares(judged.better_line[0])
    return entry


def _side(review: Review, side: chess.Color) -> dict[str, Any]:
    colour, marks = chess.COLOR_NAMES[side].title(), [judged.mark for judged in review.of(side)]
    name = review.game.headers.get(colour, "?")
    return {
        "name": colour if name in ("?", "") else name,
        "accuracy": review.accuracy(side),
        "counts": {mark.name.lower(): marks.count(mark) for mark in Mark},
    }


def _element(content: dict[str, Any]) -> str:
    text = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" class="game">{text}</script>\n'


def game_element(number: int, review: Review) -> str:
    game, deciding = review.game, review.deciding_move()
    moves = zip(review.judgements, map(remarks_on, game.mainline()), strict=True)
    details = (game.headers.get(name, "?") for name in ("Event", "Site", "Date"))
    return _element(
        {
            "number": number,
            "sides": [_side(review, side) for side in chess.COLORS],
            "result": game.headers.get("Result", "*"),
            "details": [detail for detail in details if detail.strip("?.")],
            "verdict": review.verdict(),
            "deciding": next((n for n, j in enumerate(review.judgements, 1) if j is deciding), 0),
            "start": {"pieces": game.board().board_fen(), "remarks": remarks_on(game)},
            "moves": [_move(judged, remarks) for judged, remarks in moves],
        }
    )


def fault_element(number: int, cause: str) -> str:
    return _element({"number": number, "fault": cause})

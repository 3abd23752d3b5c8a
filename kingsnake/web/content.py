"""What the pages are told of games, reviews and puzzles, as JSON. They show it only as text."""

from collections.abc import Iterable, Mapping
from typing import Any

import chess
import chess.pgn

from engine.api import Line
from engine.formats.notation import score_text
from kingsnake.review.causes import causes_of
from kingsnake.review.judging import Judgement, Mark, Review, expected_score
from kingsnake.review.notes import glyphs_on, remarks_on
from kingsnake.review.players import shown_name
from kingsnake.review.puzzles import puzzle_pgn
from kingsnake.review.verdict import turning_points, verdict_of

type Content = dict[str, Any]


def move_text(board: chess.Board, move: chess.Move) -> str:
    """Such as `g1f3 Nf3`. To castle, the king takes its rook."""
    return f"{board.uci(move, chess960=True)} {board.san(move)}"


def line_texts(board: chess.Board, moves: Iterable[chess.Move]) -> list[str]:
    board, texts = board.copy(stack=False), []
    for move in moves:
        texts.append(move_text(board, move))
        board.push(move)
    return texts


def legal_texts(board: chess.Board) -> list[str]:
    return [move_text(board, move) for move in list(board.legal_moves)]


def standing(line: Line, mover: chess.Color) -> Content:
    """For White."""
    chance = expected_score(line) if mover == chess.WHITE else 1 - expected_score(line)
    return {"score": score_text(line, mover), "chance": round(chance, 4)}


def heading(tags: Mapping[str, str]) -> Content:
    """A tag that says nothing is empty, and a date is as much of it as is known."""
    known = {name.lower(): tags.get(name, "") for name in ("Event", "Site", "Round", "Date")}
    known = {name: value if value.strip("?.- ") else "" for name, value in known.items()}
    known["date"] = known["date"].replace(".??", "")
    names = [shown_name(tags, side) for side in (chess.WHITE, chess.BLACK)]
    return {**known, "names": names, "result": tags.get("Result", "*")}


def notes(node: chess.pgn.GameNode) -> Content:
    """The user's own."""
    written = {"remarks": remarks_on(node), "glyphs": glyphs_on(node)}
    return {name: text for name, text in written.items() if text}


def _move(judged: Judgement, node: chess.pgn.GameNode) -> Content:
    board, mark = judged.board, judged.mark
    entry = {"text": move_text(board, judged.move), **standing(judged.reply, not board.turn)}
    if mark:
        entry["mark"], entry["explanation"] = mark.name.lower(), judged.explanation()
        entry["better"] = line_texts(board, judged.better_line)
        entry["refutation"] = line_texts(board, judged.refutation)
    return entry | notes(node)


def _side(review: Review, side: chess.Color) -> Content:
    marks = [judged.mark for judged in review.errors(side).values()]
    counts = {mark.name.lower(): marks.count(mark) for mark in Mark}
    return {"accuracy": review.accuracy(side), "counts": counts}


def review_content(review: Review) -> Content:
    game, board, verdict = review.game, review.game.board(), verdict_of(review)
    return {
        **heading(game.headers),
        "sides": [_side(review, side) for side in (chess.WHITE, chess.BLACK)],
        "verdict": {"sentence": verdict.sentence, "ply": verdict.ply},
        "points": turning_points(review),
        "start": {"fen": board.fen(), **standing(review.lines[0], board.turn), **notes(game)},
        "moves": list(map(_move, review.judgements, game.mainline(), strict=True)),
    }


def puzzle_contents(review: Review, side: chess.Color) -> list[Content]:
    """One for each of a side's errors, without its `answers`."""
    puzzles = []
    for ply, causes in causes_of(review, side).items():
        judged, before = review.judgements[ply - 1], review.judgements[: ply - 1][-1:]
        puzzles.append(
            {
                **heading(review.game.headers),
                "ply": ply,
                "fen": judged.board.fen(),
                "previous": next((move_text(last.board, last.move) for last in before), None),
                "played": move_text(judged.board, judged.move),
                "label": judged.label,
                "causes": causes,
                "better": line_texts(judged.board, judged.better_line),
                "pgn": puzzle_pgn(review.game, judged),
            }
        )
    return puzzles


def answer_contents(answers: Iterable[Judgement]) -> list[Content]:
    """Each line begins with its legal move. A bad one has a `fault`."""
    return [
        {"line": line_texts(judged.board, judged.refutation)}
        | ({"fault": judged.consequence()} if judged.mark else {})
        for judged in answers
    ]

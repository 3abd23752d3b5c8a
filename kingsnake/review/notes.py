"""Writes a review into its game's PGN, beside whatever notes are there already."""

import re

import chess
import chess.pgn

from engine import __version__
from engine.formats.games import comments_of, export_game, set_comments
from engine.formats.notation import SYMBOLS
from kingsnake.review.judging import Judgement, Mark, Review
from kingsnake.review.verdict import turning_points, verdict_of

_MOVE_GLYPHS = frozenset(range(1, 7))
_COMMAND = re.compile(r"\[%[^][]*\]")
_EVALUATION = re.compile(r"\[%eval\s[^][]*\]")
# Our remarks stand between two commands. The first has the glyph that came with the remark, or 0.
_OWN_REMARK = re.compile(r"\[%review (\d+)\][^][]*\[%review end\]")
# Release 0.1.0 did not mark them. Its full stop after the mark meant that the glyph was its own.
_UNMARKED_REMARK = re.compile(
    r"(Blunder|Mistake|Inaccuracy)([.:]) (?:White|Black)'s chances fall from .{1,200}? was best\."
)
_UNMARKED_VERDICT = re.compile(
    r"(?<!\S)(\d+(\. |\.\.\.)\S{2,9} (decided the game|let the win slip)"
    r"|No single move decided the game)\.$"
)


def remarks_on(node: chess.pgn.GameNode) -> str:
    """What people have written about a move, without clocks and the like."""
    return " ".join(_COMMAND.sub("", " ".join(comments_of(node))).split())


def glyphs_on(node: chess.pgn.GameNode) -> str:
    """Such as `!? ±`, to follow the move. One that has no symbol keeps its number."""
    return "".join(
        ("" if nag in _MOVE_GLYPHS else " ") + SYMBOLS.get(nag, f"${nag}")
        for nag in sorted(node.nags - {0})
    )


def _add_remark(node: chess.pgn.GameNode, remark: str, glyph: int = 0) -> None:
    set_comments(node, [*comments_of(node), f"[%review {glyph}] {remark} [%review end]"])


def _remove(node: chess.pgn.GameNode, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    found = [match for comment in comments_of(node) for match in pattern.finditer(comment)]
    set_comments(node, [pattern.sub("", comment) for comment in comments_of(node)])
    return found


def drop_earlier_review(game: chess.pgn.Game) -> None:
    """Remove the remarks and glyphs that an earlier run added, as this one may disagree."""
    moves = list(game.mainline())
    is_ours = game.headers.get("Annotator", "").startswith("Kingsnake") or (
        any(map(_UNMARKED_VERDICT.fullmatch, comments_of(game)))
        and any(_EVALUATION.search(text) for node in moves[:1] for text in comments_of(node))
    )
    if not _remove(game, _OWN_REMARK) and is_ours and _remove(game, _UNMARKED_VERDICT):
        for node in moves:
            remarks = _remove(node, _UNMARKED_REMARK)
            node.nags -= {Mark[own[1].upper()].nag for own in remarks if own[2] == "."}
    for node in moves:
        node.nags -= {int(own[1]) for own in _remove(node, _OWN_REMARK)} - {0}


def _add_evaluation(node: chess.pgn.GameNode, judged: Judgement) -> None:
    """For White. It replaces an earlier one, as readers expect one a move. A mate needs none."""
    reply, sign = judged.reply, -1 if judged.board.turn == chess.WHITE else 1
    if reply.mate != 0:
        value = f"#{sign * reply.mate}" if reply.mate else f"{sign * reply.score / 100:.2f}"
        first, *rest = [_EVALUATION.sub("", comment) for comment in comments_of(node)] or [""]
        set_comments(node, [f"[%eval {value}] {first.strip()}", *rest])


def _summary(review: Review) -> str:
    points = ", ".join(review.judgements[ply - 1].label for ply in turning_points(review))
    return verdict_of(review).sentence + (f" Turning points: {points}" if points else "")


def annotated_pgn(review: Review) -> str:
    """This changes the review's game."""
    game = review.game
    for node, judged in zip(list(game.mainline()), review.judgements, strict=True):
        _add_evaluation(node, judged)
        if judged.mark:
            glyph = 0 if node.nags & _MOVE_GLYPHS else judged.mark.nag
            node.nags |= {glyph} - {0}
            _add_remark(node, f"{judged.mark.name.title()}. {judged.explanation()}", glyph)
            if not node.parent.has_variation(judged.better_line[0]):
                node.parent.add_line(judged.better_line)
    if review.judgements:
        _add_remark(game, _summary(review))
    game.headers.setdefault("Annotator", f"Kingsnake {__version__}")
    return export_game(game)

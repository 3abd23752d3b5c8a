"""Writes a review into its game's PGN, beside whatever notes are there already."""

import re
from typing import Any

import chess
import chess.pgn

from engine import __version__
from kingsnake.review.judging import Judgement, Mark, Review

_MOVE_GLYPHS = frozenset(range(1, 7))
_COMMAND = re.compile(r"\[%[^\]]*\]")
_EVALUATION = re.compile(r"\[%eval\s[^\]]*\]")
_OWN_REMARK = re.compile(
    r"(?P<mark>Blunder|Mistake|Inaccuracy)(?P<stop>[.:]) "
    r"\w+'s chances fall from \d+% to .*? was best\."
    r"|\d+(\. |\.\.\.)\S+ (decided the game|let the win slip)\.|No single move decided the game\."
)
_OWN_GLYPH = re.compile(r"\[%kingsnake_nag (\d+)\]")  # tells a later run that it is not the user's
_HAS_COMMENT_LISTS = hasattr(chess.pgn.Game(), "comments")  # from python-chess 2 on


def _comments(node: Any) -> list[str]:
    return list(node.comments) if _HAS_COMMENT_LISTS else [node.comment]


def _set_comments(node: Any, comments: list[str]) -> None:
    kept = [comment.strip() for comment in comments if comment.strip()]
    if _HAS_COMMENT_LISTS:
        node.comments = kept
    else:
        node.comment = " ".join(kept)


def remarks_on(node: chess.pgn.GameNode) -> str:
    """What people have written about a move, without clocks and the like."""
    return " ".join(_COMMAND.sub("", " ".join(_comments(node))).split())


def _add_remark(node: chess.pgn.GameNode, remark: str) -> None:
    _set_comments(node, [*_comments(node), remark])


def drop_earlier_review(game: chess.pgn.Game) -> None:
    """Remove the remarks and glyphs that an earlier run added, as this one may disagree."""
    for node in game, *game.mainline():
        text = " ".join(_comments(node))
        node.nags -= set(map(int, _OWN_GLYPH.findall(text)))
        for own in _OWN_REMARK.finditer(text):
            if own["stop"] == ".":  # which is how release 0.1.0 claimed a glyph
                node.nags.discard(Mark[own["mark"].upper()].nag)
        _set_comments(node, [_OWN_GLYPH.sub("", _OWN_REMARK.sub("", c)) for c in _comments(node)])


def _add_evaluation(node: chess.pgn.GameNode, judged: Judgement) -> None:
    """For White. It replaces an earlier one, as readers expect one a move. A mate needs none."""
    reply, sign = judged.reply, -1 if judged.board.turn == chess.WHITE else 1
    if reply.mate != 0:
        value = f"#{sign * reply.mate}" if reply.mate else f"{sign * reply.score / 100:.2f}"
        first, *rest = [_EVALUATION.sub("", comment) for comment in _comments(node)] or [""]
        _set_comments(node, [f"[%eval {value}] {first.strip()}", *rest])


def annotated_pgn(review: Review) -> str:
    """This changes the review's game."""
    game = review.game
    for node, judged in zip(list(game.mainline()), review.judgements, strict=True):
        _add_evaluation(node, judged)
        if judged.mark:
            remark = f"{judged.mark.name.title()}: {judged.explanation()}"
            if not node.nags & _MOVE_GLYPHS:
                node.nags.add(judged.mark.nag)
                remark += f" [%kingsnake_nag {judged.mark.nag}]"
            _add_remark(node, remark)
            if not node.parent.has_variation(judged.better_line[0]):
                node.parent.add_line(judged.better_line)
    if review.judgements:
        _add_remark(game, review.verdict())
    game.headers.setdefault("Annotator", f"Kingsnake {__version__}")
    return game.accept(chess.pgn.StringExporter(columns=80))

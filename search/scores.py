"""Mate scores, and scores as bounds."""

from compiler.jit import inline
from eval.layout import Score
from search.layout import DECISIVE, EXACT, LOWER, MATE, UPPER


@inline
def mated_in(plies: int) -> Score:
    return plies - MATE


@inline
def mate_in(plies: int) -> Score:
    return MATE - plies


@inline
def is_decisive(score: Score) -> bool:
    """Also true of `NO_SCORE` and the infinities: none of them is fit to add a margin to."""
    return abs(score) >= DECISIVE


@inline
def is_loss(score: Score) -> bool:
    return score <= -DECISIVE


@inline
def shifted(score: Score, amount: Score) -> Score:
    return score if is_decisive(score) else score + amount


@inline
def bound_of(score: Score, alpha: Score, beta: Score) -> int:
    """What a search between `alpha` and `beta` has shown by returning `score`."""
    return LOWER if score >= beta else EXACT if score > alpha else UPPER


@inline
def proves_side_of(bound: int, score: Score, threshold: Score) -> bool:
    """Whether the true value must lie on the same side of `threshold` as `score` does."""
    return bound & (LOWER if score >= threshold else UPPER) != 0


@inline
def blend(score: Score, beta: Score, share: int) -> Score:
    """A cutoff's surplus is the least sure part of it, so `share` 128ths of it are given up."""
    if score <= beta or is_decisive(score) or is_decisive(beta):
        return score
    return score + ((beta - score) * share >> 7)

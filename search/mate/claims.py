"""Claims of mate, and the table that holds them.

A claim's *proof number* estimates the work of proving it, and its *disproof number* the work of
refuting it. Either is zero once that is done. A proven claim's moves are the length of its mate.
"""

from bitboards.layout import Key
from compiler.intrinsics import log, prefetch, scale_below
from compiler.jit import inline
from search.mate.layout import SLOTS, Claim, ClaimBucket, Solver

# From the lowest bit: proof number (24), disproof number (24), moves (8), the log of its nodes (7).
_DISPROOF, _MOVES, _WORK = 24, 48, 56
IMPOSSIBLE = (1 << _DISPROOF) - 1
HARDEST = IMPOSSIBLE - 1


@inline
def make_claim(proof: int, disproof: int, moves: int) -> Claim:
    """One that is still open."""
    return min(proof, HARDEST) | min(disproof, HARDEST) << _DISPROOF | moves << _MOVES


@inline
def proven(moves: int) -> Claim:
    return IMPOSSIBLE << _DISPROOF | moves << _MOVES


@inline
def refuted(moves: int) -> Claim:
    return IMPOSSIBLE | moves << _MOVES


@inline
def proof_number(claim: Claim) -> int:
    return claim & IMPOSSIBLE


@inline
def disproof_number(claim: Claim) -> int:
    return claim >> _DISPROOF & IMPOSSIBLE


@inline
def cost_for(claim: Claim, is_attacker: bool) -> int:
    """The work of settling a claim in one side's favour."""
    return proof_number(claim) if is_attacker else disproof_number(claim)


@inline
def moves_of(claim: Claim) -> int:
    return claim >> _MOVES & 0xFF


@inline
def is_settled(claim: Claim) -> bool:
    return proof_number(claim) == 0 or disproof_number(claim) == 0


@inline
def _bucket_for(solver: Solver, key: Key) -> ClaimBucket:
    return solver.buckets[scale_below(key, solver.bucket_count)]


@inline
def prefetch_claim(solver: Solver, key: Key) -> None:
    prefetch(_bucket_for(solver, key))


@inline
def recall(solver: Solver, key: Key, guess: Claim) -> Claim:
    """What the table knows of a claim, or else the guess at it.

    A mate holds with more moves too, and a refutation with fewer. With fewer, a proof is no easier.
    """
    bucket, moves, found = _bucket_for(solver, key), moves_of(guess), guess
    is_exact = False
    for slot in range(SLOTS):
        claim = bucket.claims[slot]
        if bucket.keys[slot] != key:
            continue
        if proof_number(claim) == 0:
            if moves_of(claim) <= moves:
                return claim
        elif moves_of(claim) >= moves:
            if disproof_number(claim) == 0:
                return claim
            if moves_of(claim) == moves:
                found, is_exact = claim, True
            elif not is_exact and proof_number(claim) > proof_number(found):
                found = make_claim(proof_number(claim), disproof_number(guess), moves)
    return found


@inline
def _is_superseded(old: Claim, new: Claim) -> bool:
    if proof_number(new) == 0:
        return moves_of(old) >= moves_of(new)
    if disproof_number(new) == 0:
        return moves_of(old) <= moves_of(new)
    return moves_of(old) == moves_of(new)


@inline
def remember(solver: Solver, key: Key, claim: Claim, nodes: int) -> None:
    """Store a claim that has cost `nodes`, in place of those that it outdates or the cheapest."""
    bucket, cheapest = _bucket_for(solver, key), 0
    work = int(2 * log(float(nodes + 1))) + 1 + 4 * (proof_number(claim) == 0)
    for slot in range(SLOTS):
        if bucket.keys[slot] == key and _is_superseded(bucket.claims[slot], claim):
            work = max(work, bucket.claims[slot] >> _WORK)
            bucket.keys[slot] = bucket.claims[slot] = 0
        if bucket.claims[slot] < bucket.claims[cheapest]:
            cheapest = slot
    bucket.keys[cheapest], bucket.claims[cheapest] = key, claim & ((1 << _WORK) - 1) | work << _WORK

"""The transposition table (TT): what earlier searches found out about each position.

Threads share it without locks. An entry is a single 64-bit word, so its parts always belong
together. At worst it is paired with another position's check, which is no worse than a hash
collision: the picker tests a stored move's legality before it is made.
"""

from bitboards.layout import MOVE_MASK, NO_MOVE, Key, Move
from bitboards.moves.making import likely_key_after
from bitboards.zobrist import BLACK_TO_MOVE_KEY
from compiler.intrinsics import prefetch, scale_below
from compiler.jit import inline, kernel
from eval.layout import Score
from search.alphabeta.layout import AGES, BUCKET_ENTRIES, Bucket, Entry, Node, Table
from search.layout import DECISIVE, EXACT, NO_BOUND, NO_SCORE, Depth

NO_ENTRY = 0

# From the lowest bit: move (15), bound (2), was on a principal variation (1), age (6),
# depth plus one (8), score (16), raw evaluation (16). A stored entry is therefore never zero.
_BOUND, _PV, _AGE, _DEPTH, _SCORE, _EVALUATION = 15, 17, 18, 24, 32, 48
_DEEPEST = 254
_SAMPLE_BUCKETS = 1000 // BUCKET_ENTRIES


@inline
def stored_move(entry: Entry) -> Move:
    return entry & MOVE_MASK


@inline
def stored_bound(entry: Entry) -> int:
    return (entry >> _BOUND) & EXACT


@inline
def stored_pv(entry: Entry) -> bool:
    return (entry >> _PV) & 1 != 0


@inline
def stored_depth(entry: Entry) -> Depth:
    return ((entry >> _DEPTH) & 0xFF) - 1


@inline
def stored_evaluation(entry: Entry) -> Score:
    return entry >> _EVALUATION


@inline
def _shift_mate(score: Score, plies: int) -> Score:
    """The table counts a mate's distance from its own position; the search, from the root."""
    if score >= DECISIVE:
        return score + plies
    return score - plies if NO_SCORE < score <= -DECISIVE else score


@inline
def stored_score(entry: Entry, ply: int) -> Score:
    """Meaningful only if the entry has a bound."""
    return _shift_mate((entry << (_EVALUATION - _SCORE)) >> _EVALUATION, -ply)


@inline
def _searches_since(table: Table, entry: Entry) -> int:
    return (table.age - (entry >> _AGE)) & (AGES - 1)


@inline
def _bucket_for(table: Table, key: Key) -> Bucket:
    return table.buckets[scale_below(key, table.bucket_count)]


@inline
def _check_for(table: Table, key: Key) -> int:
    return ((key ^ table.salt) << 32) >> 32


@inline
def prefetch_child(table: Table, node: Node, move: Move) -> None:
    """Memory takes longer to answer than a move does to make, so ask as soon as one is likely."""
    prefetch(_bucket_for(table, likely_key_after(node.position, move)))


@inline
def prefetch_first_children(table: Table, node: Node) -> None:
    """Those of the null move and of the stored move."""
    prefetch(_bucket_for(table, node.position.key ^ BLACK_TO_MOVE_KEY))
    prefetch_child(table, node, stored_move(node.entry))


@inline
def probe(table: Table, key: Key) -> Entry:
    """The position's entry, or `NO_ENTRY`."""
    bucket, found = _bucket_for(table, key), NO_ENTRY
    for slot in range(BUCKET_ENTRIES):  # no early exit: a CPU cannot predict which slot matches
        entry = bucket.entries[slot]
        found = entry if bucket.checks[slot] == _check_for(table, key) else found
    return found


@inline
def _slot_for(table: Table, bucket: Bucket, key: Key) -> int:
    """The position's own slot if it has one, else the one whose entry is worth least."""
    cheapest = 1 << 62
    for slot in range(BUCKET_ENTRIES):
        entry = bucket.entries[slot]
        staleness = table.tuning.table_plies_per_age * _searches_since(table, entry)
        worth = stored_depth(entry) - staleness
        worth = -1000 if entry == NO_ENTRY else worth
        worth = -2000 if bucket.checks[slot] == _check_for(table, key) else worth
        cheapest = min(cheapest, 8 * worth + slot)
    return cheapest & 7


@kernel
def store(table: Table, node: Node, depth: Depth, bound: int, score: Score, move: Move) -> None:
    """Remember a node's result, unless this search has already stored a much deeper one.

    Standing pat is no search at all, and never replaces one.
    """
    key = node.position.key
    bucket = _bucket_for(table, key)
    slot = _slot_for(table, bucket, key)
    if bucket.checks[slot] == _check_for(table, key):
        old = bucket.entries[slot]
        slack = table.tuning.table_overwrite_slack + table.tuning.table_pv_slack * node.was_pv
        is_outranked = depth + slack <= stored_depth(old) and _searches_since(table, old) == 0
        is_stand_pat = depth == 0 and move == NO_MOVE
        if (is_outranked and bound != EXACT) or (is_stand_pat and stored_depth(old) > 0):
            return
        if move == NO_MOVE:
            move = stored_move(old)
    bucket.checks[slot] = _check_for(table, key)
    bucket.entries[slot] = (
        move
        | bound << _BOUND
        | node.was_pv << _PV
        | table.age << _AGE
        | (min(depth, _DEEPEST) + 1) << _DEPTH
        | (_shift_mate(score, node.ply) & 0xFFFF) << _SCORE
        | node.raw_evaluation << _EVALUATION
    )


@inline
def store_evaluation(table: Table, node: Node) -> None:
    """A node that is settled without a search has no result to keep, but evaluating is dear."""
    if node.entry == NO_ENTRY and node.evaluation != NO_SCORE:
        store(table, node, 0, NO_BOUND, node.evaluation, NO_MOVE)


@kernel
def age_table(table: Table) -> None:
    """Mark the start of a new search: older entries become cheaper to replace."""
    table.age = (table.age + 1) & (AGES - 1)


@kernel
def permille_full(table: Table) -> int:
    """How many of a thousand sampled entries the current search has written."""
    used = 0
    for index in range(_SAMPLE_BUCKETS):
        for slot in range(BUCKET_ENTRIES):
            entry = table.buckets[index].entries[slot]
            used += entry != NO_ENTRY and _searches_since(table, entry) == 0
    return used

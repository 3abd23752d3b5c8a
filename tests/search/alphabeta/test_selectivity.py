"""Quiescence, pruning, reductions and extensions: where each rule applies, and where not."""

import chess
import pytest

from bitboards.convert import decode_move, encode_move
from engine import Engine, Limit
from search.alphabeta import table
from search.alphabeta.assessment import is_improving
from search.alphabeta.negamax import prepare, singular_search
from search.alphabeta.ordering.history import with_latest
from search.alphabeta.ordering.picker import LOSING_NOISY, QUIETS, next_move, pick_all
from search.alphabeta.selectivity import extensions, pruning, reductions
from search.alphabeta.selectivity.odds import is_long_shot
from search.alphabeta.tree import can_repeat, mate_distance_bound
from search.layout import LOWER, MATE, NO_SCORE, UPPER
from search.scores import blend
from search.tuning import PLAIN_ALPHA_BETA, PLY, RANGES, SELECTIVE_SWITCHES, make_tuning
from tests.support import KIWIPETE, descend, pool_at, raw_search

DEFENDED_KNIGHT = "5nk1/5ppp/4p3/3n4/8/8/8/3QK3 w - - 0 1"


class Spot:
    """A node off the principal variation, with an evaluation of zero."""

    def __init__(self, fen=DEFENDED_KNIGHT):
        self.board = chess.Board(fen)
        self.pool = pool_at(self.board)
        self.worker, self.tuning = self.pool.leader, self.pool.leader.tuning
        self.node, self.child = self.worker.stack[0], self.worker.stack[1]
        self.node.is_pv = self.node.was_pv = False
        self.node.recent_moves = with_latest(self.node.recent_moves, 100)
        self.worker.root_depth = 10
        pick_all(self.node)

    def move(self, san):
        return encode_move(self.board, self.board.parse_san(san))

    def remember(self, san, depth, bound, score):
        table.store(self.pool.table, self.node, depth, bound, score, self.move(san))
        self.node.entry = table.probe(self.pool.table, self.node.position.key)

    def skips(self, san, depth=1, alpha=0, best=0):
        return pruning.should_skip(self.worker, self.node, self.move(san), depth, alpha, best)


def test_quiescence_sees_the_recapture_that_a_fixed_depth_misses():
    board, plain = chess.Board(DEFENDED_KNIGHT), {**PLAIN_ALPHA_BETA, "Use NNUE": False}
    greedy = board.parse_san("Qxd5")
    assert Engine(plain).search(board, Limit(depth=1)).move == greedy
    assert Engine({**plain, "quiescence": 1}).search(board, Limit(depth=1)).move != greedy


@pytest.mark.parametrize(
    ("fen", "best", "stands_alone"),
    [
        ("rnb1kbnr/ppp1pppp/8/3q4/8/2N5/PPPPPPPP/R1BQKBNR w KQkq - 0 3", "Nxd5", True),
        ("rnb1kbnr/ppp1pppp/8/3q4/2P5/2N5/PP1P1PPP/R1BQKBNR w KQkq - 0 3", "Nxd5", False),
        (chess.STARTING_FEN, "a3", False),
    ],
)
def test_only_a_move_that_stands_alone_is_extended(fen, best, stands_alone):
    spot = Spot(fen)
    score = raw_search(spot.board, Limit(depth=8), root_moves=[spot.board.parse_san(best)]).score
    spot.remember(best, 8, LOWER, score - 60)
    prepare(spot.worker, spot.node, False)
    assert extensions.may_be_singular(spot.worker, spot.node, 8)
    bar = extensions.singular_beta(spot.tuning, spot.node, 8)
    second_best = singular_search(spot.worker, spot.node, 8, bar)
    assert (
        extensions.singular_extension(spot.tuning, spot.node, second_best, bar, score) > 0
    ) == stands_alone
    assert table.probe(spot.pool.table, spot.node.position.key) == spot.node.entry


@pytest.mark.parametrize(
    ("depth", "bound", "score", "ply"),
    [(2, LOWER, 0, 0), (8, UPPER, 0, 0), (8, LOWER, MATE - 9, 0), (8, LOWER, 0, 20)],
    ids=["shallow entry", "upper bound", "mate", "twice the root's depth"],
)
def test_singularity_is_not_tested_after(depth, bound, score, ply):
    spot = Spot()
    spot.remember("Qd4", depth, bound, score)
    spot.node.ply = ply
    assert not extensions.may_be_singular(spot.worker, spot.node, 8)


def test_double_extensions_run_out_and_a_move_among_equals_is_reduced():
    spot = Spot()
    spot.remember("Qd4", 8, LOWER, 100)
    leads = 1, spot.tuning.double_extension_margin + 1, 600
    plies = [extensions.singular_extension(spot.tuning, spot.node, 90 - n, 90, 50) for n in leads]
    assert plies == [1, 2, 3]
    spot.node.double_extensions = spot.tuning.double_extension_limit
    assert extensions.singular_extension(spot.tuning, spot.node, -500, 90, 50) == 1
    assert extensions.singular_extension(spot.tuning, spot.node, 95, 90, 99) < 0


def test_multi_cut_needs_a_second_move_above_beta():
    tuning = make_tuning({})
    assert extensions.is_multi_cut(tuning, 95, 90, 50)
    assert not extensions.is_multi_cut(tuning, 95, 90, 99)
    assert not extensions.is_multi_cut(tuning, MATE - 5, 90, 50)


def test_nodes_are_not_pruned_in_check_on_the_pv_or_near_mate():
    spot = Spot()
    assert pruning.may_prune_node(spot.node, 0)
    assert not pruning.may_prune_node(spot.node, 9 - MATE)
    assert not pruning.may_prune_node(Spot("4k3/8/8/8/8/8/8/r3K3 w - - 0 1").node, 0)
    spot.node.is_pv = True
    assert not pruning.may_prune_node(spot.node, 0)


@pytest.mark.parametrize(("rule", "far"), [("is_reverse_futile", -1500), ("is_razorable", 1500)])
def test_a_margin_prunes_only_shallow_nodes_far_from_the_window(rule, far):
    spot, applies = Spot(), getattr(pruning, rule)
    assert applies(spot.tuning, spot.node, 2, far)
    assert not applies(spot.tuning, spot.node, 2, far // 100)
    assert not applies(spot.tuning, spot.node, 15, 10 * far)


@pytest.mark.parametrize(
    ("fen", "has_one"),
    [
        (DEFENDED_KNIGHT, True),
        ("4k3/8/8/8/8/8/4P3/4K3 w", False),
        ("4k3/8/8/8/8/8/P7/r2RK3 w", False),  # pinned
        ("4k3/8/8/8/p7/3b4/8/N3K3 w", False),  # trapped
    ],
)
def test_a_null_move_needs_a_spare_move(fen, has_one):
    spot = Spot(fen)
    spot.node.is_cut_node = True
    assert pruning.may_try_null_move(spot.worker, spot.node, 6, -400) == has_one


def test_no_null_move_near_beta_at_an_all_node_in_a_verification_or_twice_running():
    def tries(beta=-400, is_cut_node=True, first_ply=0, last_move=100):
        spot = Spot()
        spot.node.is_cut_node, spot.worker.first_null_move_ply = is_cut_node, first_ply
        spot.node.recent_moves = with_latest(spot.node.recent_moves, last_move)
        return pruning.may_try_null_move(spot.worker, spot.node, 3, beta)

    assert tries()
    assert not tries(beta=0)
    assert not tries(is_cut_node=False)
    assert not tries(first_ply=1)
    assert not tries(last_move=pruning.NULL_MOVE)


def test_a_large_correction_makes_pruning_and_reductions_more_careful():
    spot, outcomes = Spot(), []
    spot.node.move_count = 20
    for spot.node.correction in 0, 2000:
        reduction = reductions.late_move_reduction(
            spot.worker, spot.node, spot.child, spot.move("Qd2"), 10, 0
        )
        outcomes.append((pruning.is_reverse_futile(spot.tuning, spot.node, 1, -150), reduction > 0))
    assert outcomes == [(True, True), (False, False)]


@pytest.mark.parametrize(
    ("reduction", "gain", "plies"), [(4, 20, 1), (1, 20, 0), (1, -200, -1), (0, -200, 0)]
)
def test_a_reduction_is_revised_by_what_the_move_gains(reduction, gain, plies):
    spot = Spot()
    child = descend(spot.worker, spot.node, spot.move("Qd2"))
    child.reduction, child.evaluation = reduction, -gain
    assert reductions.hindsight_adjustment(spot.worker, child, 5) == plies


@pytest.mark.parametrize(
    ("line", "repeats"),
    [("Qd2 h6 Qd3 Kh8 Qd2", True), ("Qd2 h6 Qd3 Kh8 Qd4", False), ("Qd2 Kh8 Qd1", False)],
    ids=["in the line", "no way back", "to the root, which has occurred only once"],
)
def test_a_repetition_is_seen_a_move_ahead(line, repeats):
    spot = Spot()
    node = spot.node
    for san in line.split():
        node = descend(spot.worker, node, spot.move(san))
        spot.board.push_san(san)
    assert can_repeat(spot.worker, node) == repeats


@pytest.mark.parametrize(("clock", "is_trusted"), [(0, True), (95, False)])
def test_a_stored_score_is_no_estimate_near_the_fifty_move_rule(clock, is_trusted):
    spot = Spot(DEFENDED_KNIGHT.replace("0 1", f"{clock} 90"))
    spot.remember("Qd4", 4, LOWER, 900)
    prepare(spot.worker, spot.node, False)
    assert (spot.node.estimate == 900) == is_trusted


def test_reductions_follow_the_move_that_is_tried_first():
    def reduction(first):
        spot = Spot()
        spot.tuning.reduction_under_noisy_table_move = PLY
        spot.node.move_count, spot.node.picker.table_move = 9, spot.move(first)
        return reductions.late_move_reduction(
            spot.worker, spot.node, spot.child, spot.move("Qd2"), 12, 0
        )

    assert reduction("Qxd5") == reduction("Qd4") + 1


def test_standing_pat_does_not_replace_a_search():
    spot = Spot()
    spot.remember("Qd4", 1, UPPER, 0)
    table.store(spot.pool.table, spot.node, 0, LOWER, 50, 0)
    assert table.probe(spot.pool.table, spot.node.position.key) == spot.node.entry


def test_a_losing_capture_is_futile_only_far_below_alpha():
    spot = Spot()
    spot.node.picker.stage = LOSING_NOISY
    spot.tuning.exchange_pruning = False
    assert (spot.skips("Qxd5"), spot.skips("Qxd5", alpha=900)) == (False, True)


def test_only_the_surplus_of_an_ordinary_cutoff_is_blended():
    assert [blend(score, 100, 64) for score in (50, 200, MATE - 5)] == [50, 150, MATE - 5]


def test_the_null_move_is_reduced_more_with_depth_and_with_surplus():
    spot = Spot()
    cases = (4, 0), (16, 0), (16, -500)
    less, more, most = (reductions.null_move_reduction(spot.tuning, spot.node, *c) for c in cases)
    assert less < more < most


def test_probcut_is_skipped_where_the_table_rules_it_out():
    spot = Spot()
    assert pruning.may_probcut(spot.tuning, spot.node, 8, 200)
    spot.remember("Qd4", 7, UPPER, 0)
    assert not pruning.may_probcut(spot.tuning, spot.node, 8, 200)


def test_late_futile_and_losing_moves_are_skipped():
    early, late, losing = Spot(), Spot(), Spot()
    early.node.picker.stage = late.node.picker.stage = QUIETS
    assert not early.skips("Qd2")
    assert early.skips("Qd2", alpha=900)
    late.node.move_count, losing.node.picker.stage = 20, LOSING_NOISY
    assert late.skips("Qd2")
    assert losing.skips("Qxd5")
    assert not losing.skips("Qxd5", depth=20)


def test_a_quiet_check_comes_first_and_is_not_futile():
    spot = Spot("4k3/8/8/8/8/8/8/R3K3 w - - 0 1")
    assert next_move(spot.worker, spot.node) == spot.move("Ra8+")
    assert not spot.skips("Ra8+", alpha=900)
    assert next_move(spot.worker, spot.node)
    assert spot.skips("Ra7", alpha=900)


def test_nothing_is_skipped_until_a_move_has_escaped_mate():
    spot = Spot()
    spot.node.picker.stage = QUIETS
    assert not spot.skips("Qd2", alpha=900, best=4 - MATE)
    assert spot.skips("Qd2", alpha=900)


def test_later_moves_are_reduced_more_and_a_ply_is_always_left():
    spot = Spot()

    def reduction(number, depth, alpha=0):
        spot.node.move_count = number
        return reductions.late_move_reduction(
            spot.worker, spot.node, spot.child, spot.move("Qd2"), depth, alpha
        )

    assert reduction(2, 12) < reduction(30, 12)
    assert reduction(9, 12, alpha=-200) < reduction(9, 12, alpha=200)
    assert all(0 <= reduction(200, depth) <= max(depth - 2, 0) for depth in range(1, 30))


def test_a_shallow_refutation_is_extended_where_the_position_looks_poor():
    spot = Spot()
    spot.node.is_cut_node = True
    spot.remember("Qd4", 1, LOWER, 300)
    cases = (2, 200), (2, 0), (12, 200)
    assert [extensions.shallow_extension(spot.worker, spot.node, *c) for c in cases] == [1, 0, 0]


def test_the_odds_allow_more_moves_where_a_cutoff_is_likelier_or_matters_more():
    def allowance(alpha=0, depth=2, promise=0, **flags):
        spot = Spot()
        spot.node.move_count, spot.node.picker.score = 1, promise
        for name, value in flags.items():
            setattr(spot.node, name, value)
        while not is_long_shot(spot.tuning, spot.node, depth, alpha, False):
            spot.node.move_count += 1
        return spot.node.move_count

    flagged = [allowance(**{flag: True}) for flag in ("improving", "is_cut_node", "was_pv")]
    assert max(allowance(alpha=100), allowance(depth=1), allowance(promise=-999)) < allowance()
    assert allowance() < min(allowance(alpha=-100), allowance(promise=999), *flagged)
    assert allowance(alpha=900, evaluation=NO_SCORE) == allowance(alpha=0, evaluation=NO_SCORE) > 1


def test_a_long_shot_ends_the_quiet_moves_unless_it_is_the_killer():
    spot = Spot()
    spot.node.picker.killer, spot.node.move_count = spot.move("Qd2"), 20
    assert next_move(spot.worker, spot.node) == spot.move("Qd2")
    assert spot.skips("Qd2")
    quiet = decode_move(next_move(spot.worker, spot.node), False)
    assert not spot.board.is_capture(quiet)
    assert spot.skips(spot.board.san(quiet), alpha=900)
    assert list(iter(lambda: next_move(spot.worker, spot.node), 0)) == [spot.move("Qxd5")]


def test_a_standing_threat_moves_the_margins():
    def least_lead(fen, prunes):
        spot = Spot(fen)
        spot.node.is_cut_node = True
        return next(lead for lead in range(999) if prunes(spot, -lead))

    def by_margin(spot, beta):
        return pruning.is_reverse_futile(spot.tuning, spot.node, 2, beta)

    def by_passing(spot, beta):
        return pruning.may_try_null_move(spot.worker, spot.node, 3, beta)

    prey, calm, danger = (f"7k/8/8/{rows}/8/8/7K w" for rows in ("3n4/4P1N1", "n7/6N1", "5p2/6N1"))
    assert least_lead(prey, by_margin) < least_lead(calm, by_margin) < least_lead(danger, by_margin)
    assert least_lead(calm, by_passing) < least_lead(danger, by_passing)


def test_an_expected_cutoff_without_a_stored_move_is_reduced():
    spot = Spot()
    spot.node.is_cut_node = True
    assert reductions.internal_iterative_reduction(spot.tuning, spot.node, 8) == 1
    spot.remember("Qd4", 1, LOWER, 0)
    assert reductions.internal_iterative_reduction(spot.tuning, spot.node, 8) == 0


def test_a_node_too_deep_to_beat_a_known_mate_is_settled():
    spot = Spot()
    spot.node.ply = 5
    assert mate_distance_bound(spot.node, MATE - 5, MATE - 4) == MATE - 6
    assert mate_distance_bound(spot.node, MATE - 9, MATE - 8) == NO_SCORE


def test_improving_looks_past_a_ply_that_was_in_check():
    spot = Spot()
    stack = spot.worker.stack
    stack[0].evaluation, stack[2].evaluation, stack[4].evaluation, stack[4].ply = (
        50,
        NO_SCORE,
        10,
        4,
    )
    assert not is_improving(spot.worker, stack[4])


@pytest.mark.parametrize(
    "switch", [name for name, r in RANGES.items() if (r.low, r.high) == (0, 1)]
)
def test_every_switch_changes_the_search(switch):
    endings = dict.fromkeys(("mate_distance_pruning", "mopping_up"), "k7/8/2K5/8/8/8/8/7R w")
    fen = {**endings, "drawn_endings": "4k3/8/8/8/8/8/8/2NNK3 w"}.get(switch, KIWIPETE)
    with_it, without = (
        Engine({switch: on}).search(
            chess.Board(fen), Limit(depth=4 if switch == "quiescence" else 13)
        )
        for on in (1, 0)
    )
    assert (with_it.nodes != without.nodes) == (switch != "adaptive_time")


def test_selectivity_shrinks_the_tree():
    exhaustive = Engine(dict.fromkeys(SELECTIVE_SWITCHES, 0)).search(chess.Board(), Limit(depth=7))
    assert Engine().search(chess.Board(), Limit(depth=7)).nodes < exhaustive.nodes / 10


def test_every_default_is_in_its_range_and_others_are_refused():
    assert all(r.low <= r.default <= r.high for r in RANGES.values())
    with pytest.raises(ValueError, match="razoring_margin must be from"):
        make_tuning({"razoring_margin": -1})

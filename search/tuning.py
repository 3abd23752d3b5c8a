"""The switches of the search and the numbers that can be tuned, with defaults and ranges.

Scores are in centipawns and depths in plies. Reductions are in 1024ths of a ply. A quiet move's
promise, and the odds that are added to it, are in about 1024ths of a natural logarithm.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import dropwhile
from typing import Annotated, get_type_hints

from compiler.records import Record

PLY = 1024


@dataclass(frozen=True)
class Range:
    default: int
    low: int
    high: int

    @property
    def step(self) -> float:
        """How far a tuner moves it to see whether that matters."""
        return max((self.high - self.low) / 20, 0.5)


Switch = Annotated[bool, Range(1, 0, 1)]
Inexact = Annotated[Switch, "inexact"]  # with all these off, the search returns the minimax value
Selective = Annotated[Inexact, "selective"]  # some moves are searched less deeply, or more


class Tuning(Record):
    """The values that one worker searches with."""

    quiescence: Inexact
    table_cutoffs: Inexact
    table_clock_limit: Annotated[int, Range(90, 60, 100)]  # no cutoff from this fifty-move clock on
    table_plies_per_age: Annotated[int, Range(4, 1, 12)]  # of depth, that each search cancels
    table_overwrite_slack: Annotated[int, Range(4, 0, 8)]  # how much shallower a result may be
    table_pv_slack: Annotated[int, Range(2, 0, 4)]

    aspiration: Inexact
    aspiration_depth: Annotated[int, Range(4, 2, 8)]
    aspiration_window: Annotated[int, Range(13, 4, 32)]
    aspiration_memory: Annotated[int, Range(48, 0, 96)]  # the earlier scores' share, in 128ths
    aspiration_growth_percent: Annotated[int, Range(51, 20, 150)]
    aspiration_limit: Annotated[int, Range(1000, 300, 2000)]  # beyond it the window opens fully
    aspiration_reduction_limit: Annotated[int, Range(3, 0, 6)]

    mate_distance_pruning: Selective
    upcoming_repetition: Inexact
    fail_high_blend: Annotated[int, Range(120, 0, 256)]  # beta's weight, against 128 a ply

    reverse_futility: Selective
    reverse_futility_depth: Annotated[int, Range(9, 4, 14)]
    reverse_futility_margin: Annotated[int, Range(42, 5, 120)]
    reverse_futility_growth: Annotated[int, Range(3, 0, 16)]  # times the square of the depth
    reverse_futility_improving: Annotated[int, Range(46, 0, 140)]  # taken off the margin
    reverse_futility_correction: Annotated[int, Range(47, 0, 160)]  # 128ths of its size, added
    reverse_futility_danger: Annotated[int, Range(24, 0, 80)]  # a ply, added
    reverse_futility_prey: Annotated[int, Range(22, 0, 150)]  # taken off
    reverse_futility_blend: Annotated[int, Range(45, 0, 128)]  # 128ths of the way to beta

    razoring: Selective
    razoring_depth: Annotated[int, Range(4, 1, 7)]
    razoring_margin: Annotated[int, Range(175, 80, 500)]  # times the square of the depth

    null_move: Selective
    null_move_depth: Annotated[int, Range(3, 1, 5)]
    null_move_margin: Annotated[int, Range(67, 0, 300)]  # of the evaluation above beta
    null_move_margin_per_depth: Annotated[int, Range(17, 0, 40)]  # taken off it
    null_move_danger: Annotated[int, Range(77, 0, 400)]  # added to it
    null_move_reduction: Annotated[int, Range(5175, 2 * PLY, 7 * PLY)]
    null_move_reduction_per_depth: Annotated[int, Range(317, 150, 500)]
    null_move_reduction_per_surplus: Annotated[int, Range(5, 2, 12)]
    null_move_surplus_limit: Annotated[int, Range(400, 200, 1200)]
    null_move_verification_depth: Annotated[int, Range(14, 8, 24)]

    probcut: Selective
    probcut_depth: Annotated[int, Range(5, 5, 9)]
    probcut_reduction: Annotated[int, Range(4, 3, 5)]
    probcut_margin: Annotated[int, Range(212, 100, 400)]

    hindsight: Selective
    hindsight_deepening: Annotated[int, Range(3, 1, 5)]  # the least reduction to get a ply back
    hindsight_margin: Annotated[int, Range(39, 0, 160)]  # the loss that costs a further ply

    internal_reduction: Selective
    internal_reduction_depth: Annotated[int, Range(4, 2, 8)]

    quiet_pruning: Selective
    odds_base: Annotated[int, Range(261, -4000, 4000)]
    odds_per_ply: Annotated[int, Range(950, 200, 1500)]
    odds_of_lateness: Annotated[int, Range(1344, 300, 2500)]  # times ln(move number), taken off
    odds_of_lead: Annotated[int, Range(1348, 0, 2500)]  # times ln(1 + centipawns / 48)
    odds_of_deficit: Annotated[int, Range(1402, 500, 3000)]  # likewise, taken off
    odds_in_check: Annotated[int, Range(340, -3000, 3000)]  # in place of either
    odds_when_improving: Annotated[int, Range(498, 0, 1500)]
    odds_at_cut_node: Annotated[int, Range(876, -500, 1500)]
    odds_on_pv: Annotated[int, Range(400, -1000, 2000)]

    futility: Selective
    futility_depth: Annotated[int, Range(8, 3, 12)]
    losing_capture_margin: Annotated[int, Range(98, 40, 300)]  # a ply

    exchange_pruning: Selective
    quiet_exchange_margin: Annotated[int, Range(24, 10, 60)]  # times the square of the depth
    noisy_exchange_margin: Annotated[int, Range(103, 40, 200)]
    check_exchange_margin: Annotated[int, Range(144, 40, 300)]
    exchange_history_margin: Annotated[int, Range(15, 0, 48)]  # for every 1024 of capture history

    quiescence_pruning: Selective
    quiescence_gain_percent: Annotated[int, Range(120, 100, 200)]  # pieces gain worth in endings
    quiescence_futility_margin: Annotated[int, Range(96, 30, 300)]
    quiescence_moves: Annotated[int, Range(2, 1, 6)]
    quiescence_blend: Annotated[int, Range(52, 0, 128)]  # 128ths of the way to beta

    late_move_reductions: Selective
    reduction_depth: Annotated[int, Range(3, 2, 5)]
    reduction_base: Annotated[int, Range(995, 0, 2000)]
    reduction_growth: Annotated[int, Range(400, 250, 700)]  # times ln(depth) * ln(move number)
    reduction_off_pv: Annotated[int, Range(716, 0, 2000)]
    reduction_at_cut_node: Annotated[int, Range(1470, 0, 2500)]
    reduction_when_worsening: Annotated[int, Range(526, 0, 2000)]
    reduction_under_noisy_table_move: Annotated[int, Range(683, 0, 2000)]
    reduction_after_cutoffs: Annotated[int, Range(376, 0, 2000)]
    many_cutoffs: Annotated[int, Range(3, 2, 6)]
    relief_on_pv: Annotated[int, Range(622, 0, 2000)]
    relief_at_root: Annotated[int, Range(1653, 0, 4000)]
    relief_for_noise: Annotated[int, Range(1251, 0, 2500)]
    relief_for_check: Annotated[int, Range(1369, 0, 2500)]
    relief_for_correction: Annotated[int, Range(13, 0, 30)]  # for each centipawn of it
    relief_for_lead: Annotated[int, Range(7, 0, 20)]  # for each centipawn above alpha
    relief_for_killer: Annotated[int, Range(658, 0, 2000)]
    relief_for_history: Annotated[int, Range(80, 0, 300)]  # for every 1024 of history
    relief_for_promise: Annotated[int, Range(236, 0, 1500)]  # in 1024ths of it
    deeper_margin: Annotated[int, Range(61, 20, 150)]
    shallower_margin: Annotated[int, Range(11, 0, 40)]

    singular_extensions: Selective
    singular_depth: Annotated[int, Range(6, 4, 10)]
    singular_depth_slack: Annotated[int, Range(3, 1, 5)]
    singular_margin: Annotated[int, Range(20, 8, 64)]  # sixteenths of a centipawn a ply
    singular_depth_share: Annotated[int, Range(61, 32, 96)]  # in 128ths
    shallow_singular_margin: Annotated[int, Range(28, 0, 150)]  # of the evaluation below beta
    multi_cut: Switch
    negative_extensions: Switch
    negative_extension: Annotated[int, Range(2, 1, 3)]  # one less at a PV node
    double_extensions: Switch
    double_extension_margin: Annotated[int, Range(13, 0, 80)]
    triple_extension_margin: Annotated[int, Range(96, 30, 200)]
    double_extension_limit: Annotated[int, Range(8, 2, 14)]

    history_bonus: Annotated[int, Range(377, 60, 500)]  # a ply
    history_bonus_offset: Annotated[int, Range(42, 0, 400)]
    history_bonus_limit: Annotated[int, Range(2077, 800, 4000)]
    penalty_percent: Annotated[int, Range(112, 40, 200)]  # of the bonus, for the first that failed
    penalty_decay: Annotated[int, Range(12, 0, 32)]  # 128ths that it loses with each later one
    failure_percent: Annotated[int, Range(140, 0, 250)]  # of the bonus, for the move that caused it
    late_failure_percent: Annotated[int, Range(90, 0, 250)]  # more, if that move came late
    late_failure_moves: Annotated[int, Range(6, 2, 12)]
    re_search_percent: Annotated[int, Range(59, 0, 150)]  # of the bonus, after a re-search
    swing_weight: Annotated[int, Range(51, 0, 128)]  # eighths of history for a centipawn gained
    swing_limit: Annotated[int, Range(441, 0, 1200)]
    pawn_history_weight: Annotated[int, Range(104, 0, 200)]  # in a promise, in 128ths
    capture_history: Switch
    continuation_history: Switch
    distant_continuation_weight: Annotated[int, Range(77, 0, 128)]  # four plies back, in 128ths
    history_weight: Annotated[int, Range(75, 15, 150)]  # in a quiet move's promise, in 1024ths
    killer_bonus: Annotated[int, Range(1000, 0, 3000)]
    older_killer_bonus: Annotated[int, Range(758, 0, 2000)]
    countermove_bonus: Annotated[int, Range(1196, 0, 2500)]
    check_bonus: Annotated[int, Range(2218, 0, 4000)]
    attack_bonus: Annotated[int, Range(1727, 0, 3000)]
    pressure_bonus: Annotated[int, Range(669, 0, 2000)]
    escape_bonus: Annotated[int, Range(1015, 0, 2500)]
    hazard_penalty: Annotated[int, Range(200, 0, 2000)]  # a pawn's
    hazard_growth: Annotated[int, Range(900, 0, 1500)]  # for each type of piece above it
    exchange_leniency: Annotated[int, Range(16, 0, 40)]  # 1024ths of a capture's score
    victim_weight: Annotated[int, Range(17, 4, 24)]  # against capture history, in ordering

    correction_history: Inexact
    correction_weight: Annotated[int, Range(19, 5, 50)]  # in 4096ths
    move_correction_weight: Annotated[int, Range(25, 0, 50)]
    correction_step: Annotated[int, Range(2, 1, 6)]  # times the depth and the error
    correction_step_limit: Annotated[int, Range(4293, 1024, 8192)]
    fifty_move_fade: Inexact
    fade_plies: Annotated[int, Range(246, 120, 600)]  # the clock at which a score would reach zero
    material_scale: Annotated[int, Range(16, -30, 50)]  # 1024ths that each piece adds to a score
    drawn_endings: Inexact
    mopping_up: Inexact
    mopping_up_score: Annotated[int, Range(1500, 1000, 3000)]
    queen_ending_score: Annotated[int, Range(800, 300, 1500)]  # the same, against one lesser piece
    mopping_up_edge: Annotated[int, Range(30, 10, 90)]
    mopping_up_corner: Annotated[int, Range(80, 20, 160)]
    mopping_up_closeness: Annotated[int, Range(15, 5, 45)]
    tablebase_depth: Annotated[int, Range(6, 0, 20)]  # added to the depth of a stored outcome

    mcts_exploration: Annotated[int, Range(55, 5, 150)]  # PUCT's constant, in hundredths
    mcts_exploration_visits: Annotated[int, Range(4000, 200, 20000)]  # beyond these it grows
    mcts_settling: Annotated[int, Range(110, 0, 128)]  # 128ths of it that a sure result takes away
    mcts_caution: Annotated[int, Range(200, 0, 3000)]  # toward an unvisited move; 16384 is a win
    mcts_half_score: Annotated[int, Range(400, 100, 1200)]  # the score that is worth half a win
    mcts_doubt: Annotated[int, Range(120, 0, 400)]  # in hundredths of a win, after one visit
    mcts_temperature: Annotated[int, Range(100, 60, 200)]  # of the policy, in hundredths
    mcts_root_temperature: Annotated[int, Range(140, 80, 400)]
    mcts_least_prior: Annotated[int, Range(120, 1, 600)]  # 16384 is certainty
    mcts_widening: Annotated[int, Range(3, 1, 8)]  # the children that are added at a time

    adaptive_time: Switch  # all from here on is time management
    ponder_percent: Annotated[int, Range(125, 100, 150)]  # of the planned time: hits refund some
    planned_moves: Annotated[int, Range(8, 6, 45)]  # that share the clock, on an empty board
    planned_moves_percent: Annotated[int, Range(44, 0, 100)]  # of a further move, for each piece
    sudden_death_moves: Annotated[int, Range(10, 0, 30)]  # further ones, without an increment
    increment_percent: Annotated[int, Range(91, 40, 100)]
    hard_limit_percent: Annotated[int, Range(641, 200, 1200)]  # of the planned time
    largest_clock_percent: Annotated[int, Range(75, 40, 80)]  # for one move
    overshoot_percent: Annotated[int, Range(125, 100, 200)]  # how late the last iteration ends
    reserved_moves: Annotated[int, Range(50, 20, 100)]  # whose overhead is set aside
    spare_moves: Annotated[int, Range(3, 0, 10)]  # and that of a few more, for a stall
    mate_confirmation_plies: Annotated[int, Range(12, 4, 30)]  # to look for a shorter mate
    unstable_percent: Annotated[int, Range(137, 100, 200)]
    stable_percent: Annotated[int, Range(79, 50, 100)]
    stable_iterations: Annotated[int, Range(8, 3, 12)]
    falling_score_span: Annotated[int, Range(88, 40, 300)]  # the fall that would double the time
    falling_score_iterations: Annotated[int, Range(3, 1, 6)]
    rising_score_percent: Annotated[int, Range(87, 50, 100)]  # the least that it scales the time
    falling_score_percent: Annotated[int, Range(162, 100, 250)]  # and the most
    effort_base_percent: Annotated[int, Range(197, 150, 260)]
    effort_slope_percent: Annotated[int, Range(138, 80, 145)]


_NOTES = {name: h.__metadata__ for name, h in get_type_hints(Tuning, include_extras=True).items()}
RANGES: dict[str, Range] = {name: notes[0] for name, notes in _NOTES.items()}
TIME_MANAGEMENT = tuple(dropwhile(lambda name: name != "adaptive_time", RANGES))
SELECTIVE_SWITCHES = tuple(name for name, notes in _NOTES.items() if "selective" in notes)
PLAIN_ALPHA_BETA = {name: 0 for name, notes in _NOTES.items() if "inexact" in notes}


def make_tuning(changes: Mapping[str, int]) -> Tuning:
    """The defaults, with `changes`."""
    for name, value in changes.items():
        if name not in RANGES:
            raise ValueError(f"the search has no setting called {name}")
        if not RANGES[name].low <= value <= RANGES[name].high:
            raise ValueError(f"{name} must be from {RANGES[name].low} to {RANGES[name].high}")
    tuning = Tuning()
    for name, allowed in RANGES.items():
        setattr(tuning, name, changes.get(name, allowed.default))
    return tuning

"""`kingsnake match`."""

import argparse
import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from bench.clock import Pace, TimeControl
from bench.endings import Adjudication
from bench.executor import add_scheduler_flag, open_executor
from bench.game import Conditions
from bench.match import Match, MatchRun
from bench.openings import FileOpenings, MadeUpOpenings, Openings
from bench.players import ENGINE_HELP, Player, add_player_flags, make_players, split_command
from bench.statistics import Sprt
from engine.cli import Parser, UserError, command, count_from, number_from, print_json, warn
from engine.outputs import Kind, claim_file

_DEFAULT_CONTROL = TimeControl(10, 0.1)
_DEFAULT_GAMES, _DEFAULT_SPRT_GAMES = 100, 40_000


def _for_engine(parse: Callable[[str], object]) -> Callable[[str], tuple[int, object]]:
    def limit(text: str) -> tuple[int, object]:
        number, colon, value = text.partition(":")
        if not (colon and number.isdecimal()):
            raise argparse.ArgumentTypeError(f"{text!r} does not begin with an engine, like 2:")
        return int(number), parse(value)

    return limit


def add_match_flags(parser: Parser) -> None:
    """Everything but the engines themselves."""
    add_player_flags(parser)
    add = parser.add_argument
    add("--games", type=count_from(1), help=f"against each opponent (default {_DEFAULT_GAMES})")
    add("--pgn", type=Path, help="write games here as they end; the same command resumes from it")
    add("--concurrency", type=count_from(1, 1024), default=1, help="games at once (default 1)")
    add_scheduler_flag(parser)
    parser.add_json_flag()

    add = parser.add_argument_group("openings").add_argument
    add("--openings", type=Path, metavar="FILE", help="EPD or PGN (default: made-up level ones)")
    add("--chess960", action="store_true", help="play Chess960")
    add("--seed", type=int, default=1, help="picks the openings and their order (default 1)")

    add = parser.add_argument_group(f"limits (default: --tc {_DEFAULT_CONTROL})").add_argument
    add("--tc", type=TimeControl.parse, help="[MOVES/]SECONDS[+INCREMENT]: 10+0.1, 3 or 40/60")
    add("--nodes", type=count_from(1), help="a move")
    own: dict[str, Any] = {"action": "append", "default": []}
    alone = "for the Nth engine alone; may be repeated"
    add("--tc-for", type=_for_engine(TimeControl.parse), **own, metavar="N:TC", help=alone)
    add("--nodes-for", type=_for_engine(count_from(1)), **own, metavar="N:NODES", help=alone)
    add("--depth", type=count_from(1))
    add("--movetime", type=number_from(0.001), metavar="SECONDS")
    add("--ponder", action="store_true", help="let engines think on the opponent's time")
    grace = "how far a clock may run over (default 0)"
    add("--margin", type=number_from(0), default=0.0, metavar="SECONDS", help=grace)
    hang = "a hang, where there is no clock (default 60)"
    add("--timeout", type=number_from(0.1), default=60.0, metavar="SECONDS", help=hang)

    add = parser.add_argument_group("adjudication (default: none)").add_argument
    moves: dict[str, Any] = {"type": count_from(1), "metavar": "N"}
    add("--resign-score", type=count_from(1), metavar="CP", help="win if both see this score")
    add("--resign-moves", **moves, default=3, help="for this many moves (default 3)")
    add("--draw-score", type=count_from(0), metavar="CP", help="draw if both see at most this")
    add("--draw-moves", **moves, default=8, help="for this many moves (default 8)")
    add("--draw-after", **moves, default=34, help="once this many are played (default 34)")
    add("--max-moves", **moves, help="draw after this many moves")

    add = parser.add_argument_group("sequential test").add_argument
    elos: dict[str, Any] = {
        "type": number_from(-1000, 1000),
        "nargs": 2,
        "metavar": ("ELO0", "ELO1"),
    }
    add("--sprt", **elos, help="stop once the difference is shown to be nearer one of these")
    chance: dict[str, Any] = {"type": number_from(1e-6, 0.49), "default": 0.05}
    add("--alpha", **chance, help="the chance of wrongly accepting ELO1 (default 0.05)")
    add("--beta", **chance, help="the chance of wrongly accepting ELO0 (default 0.05)")


def _paces(flags: argparse.Namespace, count: int) -> list[Pace]:
    for number, _ in flags.tc_for + flags.nodes_for:
        if not 1 <= number <= count:
            raise UserError(f"there is a limit for engine {number}, of {count}")

    def pace_of(number: int) -> Pace:
        nodes = dict(flags.nodes_for).get(number, flags.nodes)
        usual = None if nodes or flags.depth or flags.movetime else _DEFAULT_CONTROL
        return Pace(
            control=dict(flags.tc_for).get(number, flags.tc or usual),
            nodes=nodes,
            depth=flags.depth,
            move_time=flags.movetime,
            margin=flags.margin,
            patience=flags.timeout,
        )

    return [pace_of(number) for number in range(1, count + 1)]


def _conditions(flags: argparse.Namespace) -> Conditions:
    rules = Adjudication(**{name: getattr(flags, name) for name in vars(Adjudication())})
    return Conditions(adjudication=rules, ponder=flags.ponder)


def _openings(flags: argparse.Namespace, pairs: int) -> Openings:
    if not flags.openings:
        return MadeUpOpenings(flags.seed, flags.chess960)
    openings = FileOpenings(flags.openings, flags.seed, flags.chess960)
    for bad in openings.bad_records:
        warn(f"{bad.describe(flags.openings)}; skipped")
    if flags.pgn and flags.pgn.exists() and flags.pgn.samefile(flags.openings):
        raise UserError(f"{flags.pgn} holds the openings; --pgn needs another file")
    if len(openings) < pairs:
        warn(f"{flags.openings} has {len(openings)} openings for {pairs} pairs; they will repeat")
    return openings


def _sprt(flags: argparse.Namespace, players: Sequence[Player]) -> Sprt | None:
    if not flags.sprt:
        return None
    if len(players) > 2:
        raise UserError("--sprt compares two engines, not a gauntlet")
    if flags.sprt[0] >= flags.sprt[1]:
        raise UserError("--sprt needs ELO0 to be less than ELO1")
    return Sprt(flags.sprt[0], flags.sprt[1], flags.alpha, flags.beta)


def play_match(players: Sequence[Player], flags: argparse.Namespace) -> int:
    games = flags.games or (_DEFAULT_SPRT_GAMES if flags.sprt else _DEFAULT_GAMES)
    pairs, sprt = (games + 1) // 2, _sprt(flags, players)
    if not flags.scheduler:
        for player in players:
            player.arguments()
    if games % 2:
        warn(f"games come in pairs, so there will be {2 * pairs}")
    match = Match(
        players=players,
        paces=_paces(flags, len(players)),
        openings=_openings(flags, pairs),
        conditions=_conditions(flags),
        pairs=pairs,
        sprt=sprt,
    )
    with claim_file(flags.pgn, Kind.GAMES) if flags.pgn else contextlib.nullcontext():
        _play(MatchRun(match, flags.pgn), flags)
    return 0


def _play(run: MatchRun, flags: argparse.Namespace) -> None:
    """Print the results so far even if the match is cut short."""
    try:
        with open_executor(flags.concurrency, flags.scheduler) as executor:
            run.play(executor)
    finally:
        if run.standings.total.games and flags.json:
            print_json(run.standings.as_json())
        elif run.standings.total.games:
            print(*run.standings.lines(), sep="\n")


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "match",
        "Play the first engine against each of the others, every opening from both sides.",
        "kingsnake stockfish --games 200 --tc 10+0.1 --pgn out.pgn",
        'kingsnake glaurung "gnuchess --uci" -o Hash=16 -o 2:Threads=1 --concurrency 2',
    )
    parser.add_argument("engine", metavar="ENGINE", help=ENGINE_HELP)
    parser.add_argument("opponents", metavar="OPPONENT", nargs="+", help="several make a gauntlet")
    add_match_flags(parser)
    flags = parser.parse_intermixed_args(arguments)
    commands = [split_command(text) for text in (flags.engine, *flags.opponents)]
    return play_match(make_players(commands, flags.option, flags.name), flags)

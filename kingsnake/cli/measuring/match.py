"""`kingsnake match`."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import click
from click import option

from bench.engines.engine_file import read_engines
from bench.engines.players import Player, make_players
from bench.executor import open_executor
from bench.match.clock import Pace, TimeControl
from bench.match.endings import Adjudication
from bench.match.game import Conditions
from bench.match.openings import FileOpenings, MadeUpOpenings, Openings
from bench.match.runner import Match, MatchRun
from bench.match.standings import Standings
from bench.match.statistics import Sprt
from engine.errors import UserError
from engine.formats.text import TextFile
from kingsnake.cli import flags as shared
from kingsnake.cli.flags import PATH, Count, Flags, Number, given_in
from kingsnake.cli.printing import print_json, print_table, progress, warn
from kingsnake.outputs import Kind, claim_file

_DEFAULT_CONTROL = TimeControl(10, 0.1)
_DEFAULT_GAMES, _DEFAULT_SPRT_GAMES = 100, 40_000
_CHANCE = Number(1e-6, 0.49)


def _for_engine(flag: str, parse: Callable[[str], object], metavar: str) -> Any:
    def limit(text: str) -> tuple[int, object]:
        number, colon, value = text.partition(":")
        if not (colon and number.isdecimal()):
            raise ValueError(f"{text!r} does not begin with an engine's number, like 2:")
        return int(number), parse(value)

    return option(flag, type=limit, multiple=True, metavar=metavar, help="the Nth engine's own")


def _moves(name: str, meaning: str) -> Any:
    default = getattr(Adjudication, name.removeprefix("--").replace("-", "_"))
    return option(name, type=Count(1), default=default, help=meaning)


game_flags = shared.together(
    *(shared.concurrency_flag, shared.scheduler_flag, shared.json_flag),
    option("--openings", type=PATH, help="EPD or PGN (default: made-up level ones)"),
    shared.encoding_flag,
    option("--chess960", is_flag=True, help="play Chess960"),
    option("--seed", default=1, help="picks the openings and their order"),
    option(
        "--tc",
        type=TimeControl.parse,
        metavar="[MOVES/]SECONDS[+INCREMENT]",
        help=f"(default, without another limit: {_DEFAULT_CONTROL})",
    ),
    shared.limit_flags,
    option("--ponder", is_flag=True, help="let engines think on the opponent's time"),
    option("--margin", type=Number(0), default=Pace.margin, help="seconds a clock may run over"),
    option("--resign-score", type=Count(1), metavar="CP", help="a win if both see this score"),
    _moves("--resign-moves", "for this many moves"),
    option("--draw-score", type=Count(0), metavar="CP", help="a draw if both see at most this"),
    _moves("--draw-moves", "for this many moves"),
    _moves("--draw-after", "once this many are played"),
    _moves("--max-moves", "a draw after this many moves"),
)
match_flags = shared.together(
    shared.player_flags,
    option("--games", type=Count(1), help=f"against each opponent (default {_DEFAULT_GAMES})"),
    option("--pgn", type=PATH, help="write games here as they end; the same command resumes"),
    option("--log", type=PATH, help="add all UCI traffic to this file"),
    game_flags,
    _for_engine("--tc-for", TimeControl.parse, "N:TC"),
    _for_engine("--nodes-for", Count(1), "N:NODES"),
    option(
        "--sprt",
        type=Number(-1000, 1000),
        nargs=2,
        metavar="ELO0 ELO1",
        help="stop once the difference is shown to be nearer one of these",
    ),
    option("--alpha", type=_CHANCE, default=Sprt.alpha, help="the chance of a wrong ELO1"),
    option("--beta", type=_CHANCE, default=Sprt.beta, help="the chance of a wrong ELO0"),
)


def pace_in(flags: Flags) -> Pace:
    is_limited = flags["nodes"] or flags["depth"] or flags["movetime"]
    return Pace(
        control=flags["tc"] or (None if is_limited else _DEFAULT_CONTROL),
        nodes=flags["nodes"],
        depth=flags["depth"],
        move_time=flags["movetime"],
        margin=flags["margin"],
        patience=flags["timeout"],
    )


def conditions_in(flags: Flags) -> Conditions:
    rules = Adjudication(**given_in(flags, Adjudication))
    return Conditions(adjudication=rules, ponder=flags["ponder"], keeps_log=bool(flags.get("log")))


def _paces(flags: Flags, count: int) -> list[Pace]:
    for number, _ in flags["tc_for"] + flags["nodes_for"]:
        if not 1 <= number <= count:
            raise UserError(f"there is a limit for engine {number}, of {count}")

    def pace_of(number: int) -> Pace:
        own = {name: dict(flags[f"{name}_for"]).get(number) for name in ("tc", "nodes")}
        is_at_odds = any(own.values())
        return pace_in({**flags, "depth": None, "movetime": None, **own} if is_at_odds else flags)

    return [pace_of(number) for number in range(1, count + 1)]


def openings_in(flags: Flags, pairs: int) -> Openings:
    if not (path := flags["openings"]):
        return MadeUpOpenings(flags["seed"], flags["chess960"])
    openings = FileOpenings(
        TextFile(path, flags["encoding"], warn), flags["seed"], flags["chess960"]
    )
    for bad in openings.bad_records:
        warn(f"{bad.describe(path)}; skipped")
    if len(openings) < pairs:
        warn(f"{path} has {len(openings)} openings for {pairs} pairs; they will repeat")
    return openings


def _sprt(flags: Flags, players: Sequence[Player]) -> Sprt | None:
    if not flags["sprt"]:
        return None
    if len(players) > 2:
        raise UserError("--sprt compares two engines, and no more")
    elo0, elo1 = flags["sprt"]
    if elo0 >= elo1:
        raise UserError("--sprt needs ELO0 to be less than ELO1")
    return Sprt(elo0, elo1, flags["alpha"], flags["beta"])


def play_match(players: Sequence[Player], flags: Flags) -> None:
    games = flags["games"] or (_DEFAULT_SPRT_GAMES if flags["sprt"] else _DEFAULT_GAMES)
    pairs = (games + 1) // 2
    if not flags["scheduler"]:
        for player in players:
            player.arguments()
    if games % 2:
        warn(f"games come in pairs, so there will be {2 * pairs}")
    match = Match(
        players=players,
        paces=_paces(flags, len(players)),
        sprt=_sprt(flags, players),
        openings=openings_in(flags, pairs),
        conditions=conditions_in(flags),
        pairs=pairs,
        is_round_robin=flags.get("round_robin", False),
    )
    with contextlib.ExitStack() as stack:
        inputs, log = [flags["openings"], flags.get("engine_file")], None
        for path, kind in (flags["pgn"], Kind.GAMES), (flags["log"], Kind.LOG):
            if path:
                stack.enter_context(claim_file(path, kind, inputs))
        if flags["log"]:
            log = stack.enter_context(flags["log"].open("a", encoding="utf-8"))
        run = MatchRun(match, flags["pgn"])
        stack.callback(_print_results, run.standings, flags["as_json"])  # even if it is cut short
        executor = stack.enter_context(open_executor(flags["concurrency"], flags["scheduler"]))
        run.play(
            executor,
            progress,
            log and (lambda lines: print(*lines, sep="\n", file=log, flush=True)),
        )


def _print_results(standings: Standings, as_json: bool) -> None:
    if standings.played and as_json:
        print_json(standings.as_json())
    elif standings.played:
        print(*standings.lines(), sep="\n")
        print_table(standings.cross_table())


@click.command("match", epilog=shared.ENGINE_HELP)
@click.argument("engines", nargs=-1)
@option("--engines", "engine_file", type=PATH, help="engines by name, as Cute Chess lists them")
@option("--round-robin", is_flag=True, help="all play all, not only the first against the others")
@match_flags
def command(engines: list[str], **flags: Any) -> None:
    """Play engines against each other.

    The first plays each of the others, every opening from both sides. With --engines and no
    names, all in that file play.

    Example: kingsnake match kingsnake stockfish --games 200 --pgn out.pgn
    """
    file = flags["engine_file"]
    listed = read_engines(file, engines) if file else [Player.running(text) for text in engines]
    if len(listed) < 2:
        raise click.UsageError("a match needs at least two engines")
    play_match(make_players(listed, flags["options"], flags["names"]), flags)

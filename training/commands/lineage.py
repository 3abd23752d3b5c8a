"""`kingsnake lineage`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.cli import Parser, UserError, command, print_json
from engine.outputs import Kind, claim_file
from training.lineage.files import PLAN, RATING_PLOT, Json
from training.lineage.lineage import Lineage
from training.lineage.status import Status, status_of
from training.plots import plot_ratings


def describe(record: Json) -> str:
    verdict = "promoted" if record["promoted"] else "not promoted"
    if record.get("carried"):
        verdict += ", but trained on"
    if trial := record.get("trial"):
        verdict += f"; {trial['change']} {'paid' if trial['adopted'] else 'did not pay'}"
    return f"generation {record['generation']}: {record['summary']}; {verdict}"


def _lines(status: Status) -> Iterator[str]:
    for milestone in status.milestones:
        yield f"{milestone.positions:>13,} positions, {describe(milestone.record)}"
    stages = ", ".join(f"{stage} {hours:.2f}" for stage, hours in status.cpu_hours.items())
    yield f"{status.positions:,} positions in all"
    yield f"{sum(status.cpu_hours.values()):.2f} CPU hours" + (f": {stages}" if stages else "")
    yield f"the best network over the founder: {status.rating}"


def _as_json(status: Status) -> Json:
    return {
        "positions": status.positions,
        "cpu_hours": sum(status.cpu_hours.values()),
        "cpu_hours_by_stage": status.cpu_hours,
        **status.rating.as_json(),
        "generations": [
            {**milestone.record, "positions": milestone.positions, **milestone.rating.as_json()}
            for milestone in status.milestones
        ],
    }


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "lineage",
        "Show where a run of `kingsnake generation` stands, and plot its Elo against positions.\n"
        "The run can go on meanwhile.",
        "lineage",
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--plot", type=Path, metavar="FILE", help=f"(default DIR/{RATING_PLOT})")
    parser.add_json_flag()
    flags = parser.parse_args(arguments)
    lineage, plot = Lineage(flags.folder), flags.plot or flags.folder / RATING_PLOT
    if not ((flags.folder / PLAN).exists() or lineage.home(1).exists()):
        raise UserError(f"{flags.folder} holds no lineage; `kingsnake generation` begins one")
    status = status_of(lineage)
    if flags.json:
        print_json(_as_json(status))
    else:
        print(*_lines(status), sep="\n")
    with claim_file(plot, Kind.PICTURE):
        plot_ratings(status.curve, plot)
    return 0

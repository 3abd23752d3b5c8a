"""`kingsnake lineage`."""

from collections.abc import Iterator
from pathlib import Path

import click
from click import option

from engine.errors import UserError
from kingsnake.cli.flags import PATH, json_flag
from kingsnake.cli.printing import print_json
from kingsnake.outputs import Kind, claim_file
from kingsnake.plots import plot_ratings
from kingsnake.training.lineage.files import PLAN, RATING_PLOT, Json
from kingsnake.training.lineage.lineage import Lineage
from kingsnake.training.lineage.status import Status, status_of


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


@click.command("lineage")
@click.argument("folder", metavar="DIR", type=PATH)
@option("--plot", type=PATH, metavar="FILE", help=f"(default DIR/{RATING_PLOT})")
@json_flag
def command(folder: Path, plot: Path | None, as_json: bool) -> None:
    """Show how far `generation` has come.

    It also plots the Elo against the positions.

    Example: kingsnake lineage lineage
    """
    lineage, plot = Lineage(folder), plot or folder / RATING_PLOT
    if not ((folder / PLAN).exists() or lineage.home(1).exists()):
        raise UserError(f"{folder} holds no lineage; `kingsnake generation` begins one")
    status = status_of(lineage)
    if as_json:
        print_json(_as_json(status))
    else:
        print(*_lines(status), sep="\n")
    with claim_file(plot, Kind.PICTURE):
        plot_ratings(status.curve, plot)

"""`kingsnake analyse`."""

import os
import re
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click
from click import option

from engine.api import Control, Engine, Limit
from engine.errors import UserError
from engine.formats.epd import EpdRecord, read_epd, typed_position
from engine.formats.text import BadRecord, TextFile
from kingsnake.cli import flags as shared
from kingsnake.cli.flags import PATH, Count, Flags, Number, engine_with
from kingsnake.cli.printing import progress, warn
from kingsnake.cli.review.batches import batch, show
from kingsnake.cli.review.screen import show_analysis
from kingsnake.outputs import Kind
from kingsnake.review.parallel import run_in_order
from kingsnake.review.positions import FORMATS, analyse, heading
from search.mate.layout import LONGEST_MATE

_LIKE_A_FEN = re.compile(r"\s*([1-9pnbrqk~]+/){3}", re.I)
_SECONDS, _SHOWN_LINES = 5.0, 3


def _analyse_file(source: Path, limit: Limit, flags: Flags) -> None:
    out, make_engine = flags["out"], partial(engine_with, flags["options"])
    by_suffix = out and {"csv": "csv", "json": "jsonl", "jsonl": "jsonl"}.get(
        out.suffix[1:].lower()
    )
    form = flags["format"] or ("jsonl" if flags["as_json"] else by_suffix or "epd")
    head, write = heading(form, limit), FORMATS[form]
    make_engine()  # a bad option should fail before any file is touched
    outputs, settings = [(out, Kind[form.upper()], head)] if out else [], {**flags, "workers": 0}
    with batch(source, outputs, "record", settings) as files, progress("records", None) as report:

        def work(engine: Engine, record: EpdRecord | BadRecord, control: Control) -> str:
            if isinstance(record, BadRecord):
                return ""
            return write(analyse(engine, record, control, limit, flags["lines"] or 1))

        def deliver(record: EpdRecord | BadRecord, text: str) -> None:
            if isinstance(record, BadRecord):
                warn(f"{record.describe(source)}; skipped")
            elif not out:
                show(text if files.counts[0] else head + text)
            files.add([text] * len(outputs), bool(text))
            report(sum(files.counts), "")

        records = read_epd(TextFile(source, flags["encoding"], warn))
        run_in_order(
            islice(records, sum(files.counts), None), work, deliver, make_engine, flags["workers"]
        )
    if not files.counts[0]:
        raise UserError(f"{source} holds no usable position")
    warn("{} analysed, {} skipped".format(*files.counts))


@click.command("analyse")
@click.argument("position", nargs=-1, required=True)
@option("--lines", type=Count(1, 256), help=f"(default {_SHOWN_LINES}; for a file, 1)")
@option("--movetime", type=Number(0), help=f"seconds (by default {_SECONDS:g}; for a file, 1)")
@option("--depth", type=Count(1))
@option("--nodes", type=Count(1))
@option("--mate", type=Count(1, LONGEST_MATE), help="list the moves that mate in N or fewer")
@option("--explain", is_flag=True, help="also show what the evaluation sees")
@option("--out", type=PATH, metavar="FILE", help="for a file's results; the same command resumes")
@option("--format", type=click.Choice([*FORMATS]), help="(default: by the suffix of --out, or epd)")
@shared.cores_flag("--workers", "positions at once")
@shared.together(shared.option_flag, shared.encoding_flag, shared.json_flag)
def command(position: list[str], **flags: Any) -> None:
    """Show a position's best lines, or analyse many.

    POSITION is a FEN, startpos, a file of FENs or EPD, or - for standard input. On the screen,
    scores and chances are White's, and Ctrl-C ends the search early. In JSON, CSV and EPD they
    are for the side to move.

    Example: kingsnake analyse startpos --explain
    """
    text = " ".join(position)
    limit = Limit(time=flags["movetime"], depth=flags["depth"], nodes=flags["nodes"])
    is_file = text != "startpos" and (os.path.exists(text) or not _LIKE_A_FEN.match(text))  # noqa: PTH110
    if limit == Limit():
        limit = Limit(time=1.0 if is_file else _SECONDS)
    limit = replace(limit, mate=flags["mate"])
    if flags["explain"] and (is_file or flags["as_json"] or flags["format"]):
        raise click.UsageError("--explain is for one position, on the screen")
    if is_file:
        return _analyse_file(Path(text), limit, flags)
    if flags["out"]:
        raise click.UsageError("--out is for a file of positions")
    record, engine = typed_position(text), engine_with(flags["options"])
    lines = flags["lines"] or (1 if limit.mate else _SHOWN_LINES)
    if not (flags["as_json"] or flags["format"]):
        return show_analysis(engine, record.board, limit, lines, flags["explain"])
    form = flags["format"] or "jsonl"
    analysis = analyse(engine, record, Control(), limit, lines)
    return show(heading(form, limit) + FORMATS[form](analysis))

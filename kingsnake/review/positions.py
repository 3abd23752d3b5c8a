"""The analysis of one position, as JSON, CSV or EPD. Scores are for the side to move."""

import csv
import io
import json
import re
from dataclasses import dataclass
from typing import Any

import chess

from engine.api import Control, Engine, Limit, Line, Result
from engine.formats.epd import EpdRecord, format_epd
from search.syzygy.ranking import Probe

_COLUMNS = ["line", "id", "fen", "rank", "move", "san", "score", "mate", "win", "draw", "loss"]
_COLUMNS += ["depth", "nodes", "pv", "tablebase", "dtz"]
_NOT_TEXT = re.compile(r"\s*(?:[-=+@]|[\d.,:/-]+(?:[eE]\d+)?$)")  # a formula, number or date
_EPD_MATE = 32767  # less the plies to it


@dataclass(frozen=True)
class Analysis:
    record: EpdRecord
    result: Result
    probe: Probe | None


def analyse(
    engine: Engine, record: EpdRecord, control: Control, limit: Limit, lines: int
) -> Analysis:
    """No position affects another, so neither their order nor the number of threads matters."""
    engine.new_game()
    result = engine.search(
        record.board, limit, lines=lines, is_analysis=True, all_keys=True, control=control
    )
    return Analysis(record, result, engine.probe(record.board))


def _sans(board: chess.Board, line: Line) -> list[str]:
    board = board.copy(stack=False)
    return [board.san_and_push(move) for move in line.moves]


def _summary(analysis: Analysis) -> dict[str, Any]:
    record, result, probe = analysis.record, analysis.result, analysis.probe
    lines = [
        {
            "move": line.moves[0].uci() if line.moves else None,
            "san": next(iter(_sans(record.board, line)), None),
            "score": line.score if line.mate is None else None,
            "mate": line.mate,
            **dict(zip(("win", "draw", "loss"), line.wdl, strict=True)),
            "depth": line.depth,
            "pv": [move.uci() for move in line.moves],
        }
        for line in result.lines
    ]
    place = {"line": record.line, "id": record.operations.get("id"), "fen": record.board.fen()}
    tables = {"tablebase": probe and probe.result, "dtz": probe and probe.dtz}
    summary = {**place, **lines[0], "nodes": result.nodes, **tables, "lines": lines}
    if solution := result.solution:
        summary |= {"keys": [*map(str, solution.keys)], "keys_complete": solution.is_complete}
    return summary


def as_json(analysis: Analysis) -> str:
    return json.dumps(_summary(analysis)) + "\n"


def _csv(rows: list[list[Any]]) -> str:
    def guarded(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.match(cell) else cell

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(guarded, row) for row in rows)
    return text.getvalue()


def as_csv(analysis: Analysis) -> str:
    """A row for each line."""
    summary = _summary(analysis)
    ranked = enumerate(summary["lines"], 1)
    rows = (summary | line | {"rank": rank, "pv": " ".join(line["pv"])} for rank, line in ranked)
    columns = _COLUMNS + ["keys_complete"] * ("keys" in summary)
    return _csv([[row[column] for column in columns] for row in rows])


def as_epd(analysis: Analysis) -> str:
    """The best line only. `bm` and `dm` are a suite's answers, so they are left alone."""
    line, probe = analysis.result.lines[0], analysis.probe
    sans, score = _sans(analysis.record.board, line), line.score
    if line.mate is not None:
        score = _EPD_MATE - 2 * line.mate + 1 if line.mate > 0 else -_EPD_MATE - 2 * line.mate
    added: dict[str, object] = {"acd": line.depth, "acn": analysis.result.nodes, "ce": score}
    if sans:
        added |= {"pm": sans[0], "pv": " ".join(sans)}
    if solution := analysis.result.solution:
        keys = " ".join(map(analysis.record.board.san, solution.keys))
        added |= {"Keys": f'"{keys}"', "KeysComplete": int(solution.is_complete)}
    if probe:
        added["Tablebase"] = f'"{probe.result}"'
    if probe and probe.dtz is not None:
        added["Dtz"] = probe.dtz
    return format_epd(analysis.record, added) + "\n"


def heading(form: str, limit: Limit) -> str:
    """What a file starts with."""
    return _csv([_COLUMNS + ["keys_complete"] * bool(limit.mate)]) if form == "csv" else ""


FORMATS = {"epd": as_epd, "csv": as_csv, "jsonl": as_json}

"""`python -m bench.xboard`."""

import contextlib
import sys

import click

from bench.engines.xboard import XBoardEngine
from engine.errors import UserError


def _translate(engine: XBoardEngine, name: str) -> None:
    moves: list[str] = []
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                click.echo(f"id name {name}\nuciok")
            case ["isready"]:
                click.echo("readyok")
            case ["position", "startpos", *rest]:
                moves = rest[1:]
            case ["position", *_]:
                raise UserError("an XBoard engine needs openings that are given as moves")
            case ["go", *limits]:
                click.echo(f"bestmove {engine.answer(moves, limits)}")
            case ["quit"]:
                return


@click.command("xboard", hidden=True, context_settings={"allow_interspersed_args": False})
@click.argument("words", metavar="COMMAND...", nargs=-1)
def command(words: tuple[str, ...]) -> None:
    """Speak UCI for an XBoard engine. Games need a clock and the usual start position."""
    if not words:
        raise UserError("give the XBoard engine's command")
    try:
        with contextlib.closing(XBoardEngine(words)) as engine:
            _translate(engine, words[0])
    except UserError as error:
        click.echo(f"info string ERROR {error}")  # a match reports this, but not standard error
        raise

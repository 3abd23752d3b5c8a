"""`kingsnake bench`."""

import click

from engine.benchmark import run_benchmark
from kingsnake.cli.flags import json_flag
from kingsnake.cli.printing import print_json


@click.command("bench")
@json_flag
def command(as_json: bool) -> None:
    """Search fixed positions. The node count is the same on every run and every CPU.

    Example: kingsnake bench
    """
    nodes, speed = run_benchmark((lambda line: None) if as_json else click.echo)
    if as_json:
        print_json({"nodes": nodes, "nps": speed})

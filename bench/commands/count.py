"""`kingsnake bench`."""

from collections.abc import Sequence

from engine.benchmark import run_benchmark
from engine.cli import Parser, command, print_json


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "bench",
        "Search a fixed set of positions. The node count is the same on every run and every CPU.",
        "",
    )
    parser.add_json_flag()
    if parser.parse_args(arguments).json:
        nodes, speed = run_benchmark(lambda line: None)
        print_json({"nodes": nodes, "nps": speed})
    else:
        run_benchmark(lambda line: print(line, flush=True))
    return 0

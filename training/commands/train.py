"""`kingsnake train`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from engine.cli import Parser, UserError, command, core_count, count_from, number_from, print_json
from eval.layout import LANES, MAX_WIDTH
from eval.network_file import read_network
from eval.weights import read_weights
from training.models import LinearModel, Model, NetworkModel
from training.trainer import Recipe, Training, describe_losses

DEFAULT_WIDTH = 256


def _width(text: str) -> int:
    width = count_from(LANES, MAX_WIDTH)(text)
    if width % LANES:
        raise argparse.ArgumentTypeError(f"must be a multiple of {LANES}, not {text}")
    return width


def add_recipe_flags(parser: Parser) -> None:
    add, usual = parser.add_argument_group("training").add_argument, Recipe()
    shown = "(default %(default)s)"
    add("--epochs", type=count_from(1), default=usual.epochs, help=shown)
    add("--width", type=_width, help=f"hidden neurons (default: as before, or {DEFAULT_WIDTH})")
    add(
        "--rate",
        type=number_from(0, 1),
        default=usual.rate,
        help=f"the first learning rate {shown}",
    )
    add("--batch", type=count_from(1), default=usual.batch, help=f"positions a step {shown}")
    share = f"how much of the target is the game's result {shown}"
    add(
        "--result-share",
        type=number_from(0, 1),
        default=usual.result_share,
        metavar="X",
        help=share,
    )
    odds = f"the score that is expected to earn 73%% of the points {shown}"
    add("--spread", type=count_from(50, 2000), default=usual.spread, metavar="CP", help=odds)
    sequel = f"how much of a position's score gives way to the next one's {shown}"
    add("--hindsight", type=number_from(0, 1), default=usual.hindsight, metavar="X", help=sequel)
    memory = f"for shuffling positions {shown}"
    add("--buffer", type=count_from(1), default=usual.buffer_megabytes, metavar="MB", help=memory)


def recipe_of(flags: argparse.Namespace) -> Recipe:
    return Recipe(
        epochs=flags.epochs,
        rate=flags.rate,
        batch=flags.batch,
        result_share=flags.result_share,
        spread=flags.spread,
        hindsight=flags.hindsight,
        seed=flags.seed,
        buffer_megabytes=flags.buffer,
    )


def _model(flags: argparse.Namespace) -> Model:
    if flags.linear:
        return LinearModel(read_weights())
    if not flags.start:
        return NetworkModel.random(flags.width or DEFAULT_WIDTH, flags.seed)
    network = read_network(flags.start)
    if flags.width not in (None, network.width):
        raise UserError(f"{flags.start} is {network.width} wide, not {flags.width}")
    return NetworkModel.from_file(network)


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "train",
        "Fit a network to self-play games. FILE.json and FILE.png get the recipe and the losses.\n"
        "The same command resumes from FILE.checkpoint.",
        "games more-games --epochs 8 --out new.nnue",
    )
    add = parser.add_argument
    add("folders", metavar="DIR", type=Path, nargs="+", help="searched for shards at any depth")
    add("--out", type=Path, required=True, metavar="FILE")
    add("--threads", type=count_from(1, 1024), default=core_count(), help="(default: one a core)")
    add("--seed", type=count_from(0), default=1, help="(default 1)")
    parser.add_json_flag()
    add = parser.add_mutually_exclusive_group().add_argument
    add("--from", dest="start", type=Path, metavar="NETWORK", help="start from this network")
    add("--linear", action="store_true", help="fit the linear evaluation's weights instead")
    add_recipe_flags(parser)
    flags = parser.parse_intermixed_args(arguments)
    summary = Training(
        _model(flags), flags.folders, recipe_of(flags), flags.out, flags.threads
    ).run()
    if flags.json:
        print_json(summary)
    else:
        speed = f"{summary['positions_per_second']} positions a second"
        print(f"wrote {flags.out}: {describe_losses(summary['losses'])}; {speed}")
    return 0

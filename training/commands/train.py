"""`kingsnake train`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from engine.cli import Parser, UserError, command, core_count, count_from, number_from, print_json
from engine.outputs import Kind, check_output, claim_file
from eval.layout import LANES, MAX_KING_BUCKETS, MAX_WIDTH
from eval.network_file import SHIPPED_NETWORK, read_network
from eval.weights import SHIPPED_WEIGHTS, read_weights
from training.catalogue import find_shards
from training.commands.selfplay import given_in
from training.growth import FIRST_SHAPE, Shape, grown, shape_of
from training.models import LinearModel, Model, NetworkModel
from training.recipe import Recipe
from training.trainer import PLOT, REPORT, Training, beside, describe_losses


def _width(text: str) -> int:
    width = count_from(LANES, MAX_WIDTH)(text)
    if width % LANES:
        raise argparse.ArgumentTypeError(f"must be a multiple of {LANES}, not {text}")
    return width


_RECIPE_FLAGS = {
    "--epochs": ("epochs", count_from(1), "passes through the games"),
    "--rate": ("rate", number_from(0, 1), "the first learning rate"),
    "--batch": ("batch", count_from(1), "positions a step"),
    "--weight-decay": ("weight_decay", number_from(0, 1), "for each unit of the learning rate"),
    "--result-share": ("result_share", number_from(0, 1), "how much of the target is the result"),
    "--spread": ("spread", count_from(50, 2000), "the score that earns 73%% of the points"),
    "--hindsight": ("hindsight", number_from(0, 1), "how far a score gives way to the next one"),
    "--buffer": ("buffer_megabytes", count_from(1), "megabytes for shuffling positions"),
}


def add_recipe_flags(parser: Parser) -> None:
    add = parser.add_argument_group("training").add_argument
    add("--width", type=_width, help=f"hidden neurons (default: as before, or {FIRST_SHAPE.width})")
    buckets = "sets of weights, chosen by the king's square (default: as before, or 1)"
    add("--king-buckets", type=count_from(1, MAX_KING_BUCKETS), metavar="N", help=buckets)
    for flag, (name, kind, meaning) in _RECIPE_FLAGS.items():
        text = f"{meaning} (default {getattr(Recipe(), name)})"
        add(flag, dest=name, type=kind, metavar="X", help=text)


def _model(flags: argparse.Namespace, seed: int) -> Model:
    if flags.linear:
        return LinearModel(read_weights())
    network = read_network(flags.start) if flags.start else None
    before = shape_of(network) if network else FIRST_SHAPE
    shape = Shape(flags.width or before.width, flags.king_buckets or before.king_buckets)
    if not network:
        return NetworkModel.random(shape, seed)
    try:
        return NetworkModel.from_file(grown(network, shape, seed))
    except UserError as error:
        raise UserError(f"cannot start from {flags.start}: {error}") from error


def _required_of_checkpoint(flags: argparse.Namespace) -> list[str]:
    """All that the command states. An upgrade replaces the shipped network, so that may differ."""
    names = ["linear", *given_in(flags, Recipe)]
    names += [name for name in Shape._fields if getattr(flags, name) and not flags.linear]
    if flags.start and read_network(flags.start) != read_network(SHIPPED_NETWORK):
        names.append("starting_values")
    return names


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "train",
        "Fit a network to self-play games. FILE.json and FILE.png get the recipe and the losses.\n"
        "The same command resumes from FILE.checkpoint.",
        "games more-games --out new.nnue",
        "games --from new.nnue --width 512 --king-buckets 4 --out larger.nnue",
    )
    add = parser.add_argument
    add("folders", metavar="DIR", type=Path, nargs="+", help="searched for shards at any depth")
    add("--out", type=Path, required=True, metavar="FILE")
    add("--threads", type=count_from(1, 1024), default=core_count(), help="(default: one a core)")
    add("--seed", type=count_from(0), help=f"(default {Recipe.seed})")
    parser.add_json_flag()
    add = parser.add_mutually_exclusive_group().add_argument
    add("--from", dest="start", type=Path, metavar="NETWORK", help="start from this network")
    add("--linear", action="store_true", help="fit the linear evaluation's weights instead")
    add_recipe_flags(parser)
    flags = parser.parse_intermixed_args(arguments)

    recipe, shards, out = Recipe(**given_in(flags, Recipe)), find_shards(flags.folders), flags.out
    inputs = [*shards, SHIPPED_WEIGHTS, *filter(None, [flags.start])]
    with claim_file(out, Kind.LINEAR_WEIGHTS if flags.linear else Kind.NETWORK, inputs):
        check_output(beside(out, REPORT), Kind.TRAINING_REPORT, inputs)
        check_output(beside(out, PLOT), Kind.PICTURE, inputs)
        model, required = _model(flags, recipe.seed), _required_of_checkpoint(flags)
        summary = Training(model, shards, recipe, out, flags.threads, required).run()
    if flags.json:
        print_json(summary)
    else:
        speed = f"{summary['positions_per_second']} positions a second"
        print(f"wrote {flags.out}: {describe_losses(summary['losses'])}; {speed}")
    return 0

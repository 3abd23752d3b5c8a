"""`kingsnake train`."""

from pathlib import Path
from typing import Any

import click
from click import option

from engine.errors import UserError
from engine.resources import require_full_install
from eval.layout import LANES, MAX_KING_BUCKETS, MAX_WIDTH
from eval.linear.weights import SHIPPED_WEIGHTS, read_weights
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from eval.policy.policy_file import SHIPPED_POLICY, read_policy
from kingsnake.cli.flags import (
    PATH,
    Count,
    Flags,
    Number,
    cores_flag,
    given_in,
    json_flag,
    together,
)
from kingsnake.cli.printing import print_json, progress, warn
from kingsnake.outputs import Kind, check_output, claim_file
from kingsnake.training.catalogue import find_shards
from kingsnake.training.trainer.growth import FIRST_SHAPE, Shape, shape_of
from kingsnake.training.trainer.models import LinearModel, Model, NetworkModel, PolicyModel
from kingsnake.training.trainer.recipe import Recipe
from kingsnake.training.trainer.training import PLOT, REPORT, Training, beside, describe_losses


def _width(text: str) -> int:
    if (width := Count(LANES, MAX_WIDTH).convert(text, None, None)) % LANES:
        raise ValueError(f"{text} is not a multiple of {LANES}")
    return int(width)


def _setting(flag: str, name: str, kind: Count | Number, meaning: str) -> Any:
    """Click is not told the default, since a checkpoint has its own."""
    return option(flag, name, type=kind, help=f"{meaning} (default {getattr(Recipe, name)})")


recipe_flags = together(
    option(
        "--width", type=_width, metavar="N", help=f"neurons (as before, or {FIRST_SHAPE.width})"
    ),
    option("--king-buckets", type=Count(1, MAX_KING_BUCKETS), help="(as before, or 1)"),
    _setting("--epochs", "epochs", Count(1), "passes through the games"),
    _setting("--rate", "rate", Number(0, 1), "the first learning rate"),
    _setting("--batch", "batch", Count(1), "positions a step"),
    _setting("--weight-decay", "weight_decay", Number(0, 1), "for each unit of the rate"),
    _setting("--smoothing", "smoothing", Number(0, 1), "the same, toward nearby squares"),
    _setting("--result-share", "result_share", Number(0, 1), "of the game's result in the target"),
    _setting("--spread", "spread", Count(50, 2000), "the score that earns 73% of the points"),
    _setting("--hindsight", "hindsight", Number(0, 1), "the lambda of TD(lambda)"),
    _setting("--doubt", "doubt", Number(0, 100), "how much less hindsight a large surprise gets"),
    _setting("--buffer", "buffer_megabytes", Count(1), "megabytes for shuffling positions"),
)


def _model(flags: Flags, recipe: Recipe) -> Model:
    if flags["linear"]:
        return LinearModel(read_weights())
    if flags["policy"] and flags["start"]:
        return PolicyModel.from_policy(read_policy(flags["start"]))
    if flags["policy"]:
        return PolicyModel(recipe.seed)
    network = read_network(flags["start"]) if flags["start"] else None
    before = shape_of(network) if network else FIRST_SHAPE
    shape = Shape(flags["width"] or before.width, flags["king_buckets"] or before.king_buckets)
    try:
        return NetworkModel.to_train(network, shape, recipe)
    except UserError as error:
        raise UserError(f"cannot start from {flags['start']}: {error}") from error


def _is_shipped(start: Path, is_policy: bool) -> bool:
    if is_policy:
        return start.read_bytes() == SHIPPED_POLICY.read_bytes()
    return read_network(start) == read_network(SHIPPED_NETWORK)


def _required_of_checkpoint(flags: Flags) -> list[str]:
    """All that the command states. An upgrade replaces what is shipped, so that may differ."""
    names = ["linear", "policy", "shards", *given_in(flags, Recipe)]
    names += [name for name in Shape._fields if flags[name] and not flags["linear"]]
    if flags["start"] and not _is_shipped(flags["start"], flags["policy"]):
        names.append("starting_values")
    return names


@click.command("train")
@click.argument("folders", metavar="DIR...", type=PATH, nargs=-1, required=True)
@option("--out", type=PATH, required=True, metavar="FILE")
@option("--from", "start", type=PATH, metavar="FILE", help="start from this; a network may grow")
@option("--linear", is_flag=True, help="fit the linear evaluation's weights instead")
@option("--policy", is_flag=True, help="learn the chance of each move instead")
@recipe_flags
@together(_setting("--seed", "seed", Count(0), "for the shuffle and new neurons"), json_flag)
@cores_flag("--threads", "which share each batch")
def command(folders: list[Path], out: Path, threads: int, **flags: Any) -> None:
    """Fit a network to self-play games.

    Folders are searched at any depth. FILE.json and FILE.png get the recipe and the losses. The
    same command resumes from FILE.checkpoint.

    Example: kingsnake train games --from old.nnue --width 512 --out new.nnue
    """
    require_full_install("training")
    if flags["linear"] and flags["start"]:
        raise click.UsageError("--linear and --from exclude each other")
    if flags["policy"] and any(flags[name] for name in ("linear", *Shape._fields)):
        raise click.UsageError("--policy excludes --linear, --width and --king-buckets")
    if flags["linear"] and any(flags[name] for name in Shape._fields):
        warn("--width and --king-buckets have no effect with --linear")
    kind = (
        Kind.LINEAR_WEIGHTS if flags["linear"] else Kind.POLICY if flags["policy"] else Kind.NETWORK
    )
    recipe, shards = Recipe(**given_in(flags, Recipe)), find_shards(folders)
    inputs = [*shards, SHIPPED_WEIGHTS, flags["start"]]
    with claim_file(out, kind, inputs):
        check_output(beside(out, REPORT), Kind.TRAINING_REPORT, inputs)
        check_output(beside(out, PLOT), Kind.PICTURE, inputs)
        model, required = _model(flags, recipe), _required_of_checkpoint(flags)
        training = Training(model, shards, recipe, out, threads, required, flags["start"])
        summary = training.run(progress)
    if flags["as_json"]:
        print_json(summary)
    else:
        speed = f"{summary['positions_per_second']} positions a second"
        print(f"wrote {out}: {describe_losses(summary['losses'])}; {speed}")
        if "first_choice" in summary:
            print(
                f"its first choice is played in {summary['first_choice']:.1%} of held-out positions"
            )

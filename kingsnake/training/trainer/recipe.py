"""How a model is trained. The defaults are the best that we have measured."""

from dataclasses import dataclass

from eval.layout import GROUPS, HEAD_INPUTS


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The learning rate falls in a straight line, from `rate` to almost nothing."""

    epochs: int = 4
    rate: float = 0.001
    batch: int = 8192
    weight_decay: float = 0.01
    smoothing: float = 0.015  # see `kingsnake.training.kernels.optimiser`
    result_share: float = 0.0  # more needs more games, or their results are learned by heart
    spread: int = 200
    hindsight: float = 0.8
    doubt: float = 0.0  # see `kingsnake.training.kernels.targets`
    seed: int = 1
    buffer_megabytes: int = 1024
    stretch: int = 8  # see `kingsnake.training.kernels.switches`
    forgets_clock: bool = True  # see `kingsnake.training.kernels.targets`
    keeps_combinations: bool = True  # see `kingsnake.training.kernels.filters`
    factorised: bool = True  # see `kingsnake.training.kernels.optimiser`
    adds_head: bool = True  # to a network that has none
    adds_tactics: bool = True  # to the inputs of its head
    settling_share: float = 0.1  # of the steps, at the end, come after `Model.settle`

    @property
    def head_inputs(self) -> int:
        """The fewest that a network gets."""
        return (HEAD_INPUTS if self.adds_tactics else GROUPS) if self.adds_head else 0


# What a setting is where a checkpoint or a lineage does not state it: as in release 0.1.0.
UNSTATED_RECIPE = {
    "epochs": 8,
    "rate": 0.002,
    "batch": 4096,
    "weight_decay": 0.01,
    "smoothing": 0.0,
    "result_share": 0.05,
    "spread": 400,
    "hindsight": 0.0,
    "doubt": 0.0,
    "seed": 1,
    "buffer_megabytes": 1024,
    "stretch": 1,
    "forgets_clock": False,
    "keeps_combinations": False,
    "factorised": False,
    "adds_head": False,
    "adds_tactics": False,
    "settling_share": 0.0,
}

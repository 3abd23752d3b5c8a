"""How long work tells its caller that it is getting on."""

from collections.abc import Callable
from contextlib import AbstractContextManager

type Report = Callable[[int, str], None]  # how much is done, and the result so far
# Given the unit and total.
type Progress = Callable[[str, int | None], AbstractContextManager[Report]]

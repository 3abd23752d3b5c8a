import math
import sys

import pytest

from compiler.intrinsics import exp, log, sqrt
from compiler.jit import find_kernel, kernel


@kernel
def curve(x: float) -> float:
    return exp(-x) + log(x) * sqrt(x)


@pytest.mark.parametrize("x", [0.001, 1.0, 7.5, 1e6])
def test_kernels_have_exp_log_and_sqrt(x):
    assert curve(x) == pytest.approx(math.exp(-x) + math.log(x) * math.sqrt(x), rel=1e-6)


def test_an_entry_point_must_be_declared_as_it_is_defined():
    class Right:
        def curve(self, x: float, /) -> float: ...

    class Wrong:
        def curve(self, x: int, /) -> float: ...

    assert find_kernel(Right.curve, [sys.modules[__name__]]) is curve
    with pytest.raises(TypeError, match="0 kernels fit"):
        find_kernel(Wrong.curve, [sys.modules[__name__]])

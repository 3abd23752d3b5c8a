"""The checkout itself on other systems: Linux on Arm under qemu, and Windows under Wine."""

import math

import pytest

from bundling import systems
from engine.benchmark import EXPECTED_NODES

MATHEMATICS = """
from compiler.intrinsics import exp, log, sqrt
from compiler.cpu import target_level
from compiler.jit import kernel, link_kernels
from compiler.native import MachineCode, target_machine

@kernel
def curve(x: float) -> float:
    return exp(-x) + log(x) * sqrt(x)

stored = target_machine(target_level()).emit_object(link_kernels({"entry": curve}))
print(MachineCode.from_object_file(stored, target_level()).function("entry", curve.function)(2.5))
"""


def test_the_bench_count_on_arm_is_that_of_every_other_build():
    output = systems.arm().run("uci_main.py", "bench")
    assert output.splitlines()[-1].startswith(f"{EXPECTED_NODES} nodes")
    assert "stored code failed" not in output


@pytest.mark.parametrize("system", [systems.arm, systems.windows])
def test_stored_code_finds_exp_and_log_in_the_c_library(system):
    value = float(system().run("-c", MATHEMATICS).split()[-1])
    assert value == pytest.approx(math.exp(-2.5) + math.log(2.5) * math.sqrt(2.5))

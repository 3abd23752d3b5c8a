import json
import shlex
import shutil
import sys
from pathlib import Path
from statistics import fmean

import pytest

from bench.tuning.parameters import Parameter, own_parameters, read_parameters
from bench.tuning.spsa import Spsa
from engine.errors import UserError
from engine.formats.text import TextFile
from search.tuning import RANGES
from tests.support import ROOT, assert_refused, kingsnake

pytestmark = pytest.mark.usefixtures("_stored_core")


@pytest.mark.full
def test_it_finds_a_known_optimum_with_two_processes_and_resumes(tmp_path):
    engine = shlex.join(
        [sys.executable, str(Path(__file__).with_name("tunable_engine.py")), "starts"]
    )
    (tmp_path / "list").write_text(
        "Whole, int, 30, 0, 100, 12, 0.04\r\n\nFraction,float,0.6,0,1,.12,.04"
    )
    (tmp_path / "mate.epd").write_text("6k1/5ppp/8/8/8/8/8/R3K3 w - -")
    command = "tune", "--engine", engine, "--parameters", "list", "--out", "state", "--json"
    flags = "--openings", "mate.epd", "--nodes", 1, "--max-moves", 1, "--games", 1600
    found = json.loads(kingsnake(*command, *flags, cwd=tmp_path).stdout)
    whole, fraction = (parameter["value"] for parameter in found["parameters"].values())
    assert (whole, fraction) == (pytest.approx(70, abs=10), pytest.approx(0.25, abs=0.1))
    assert len((tmp_path / "starts").read_text()) < 10  # two, unless the machine stalls
    assert (tmp_path / "state.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads(kingsnake(*command, *flags, cwd=tmp_path).stdout) == found

    lines = (tmp_path / "state").read_text().splitlines()
    (tmp_path / "state").write_text("\n".join([*lines[:500], *lines[501:790], "79"]))
    assert "holds 788 pairs" in kingsnake(*command, *flags, cwd=tmp_path).stderr
    pairs = [int(line.split()[0]) for line in (tmp_path / "state").read_text().splitlines()[1:]]
    assert sorted(pairs) == list(range(1, 801))
    assert_refused(kingsnake(*command, *flags, "--seed", 2, cwd=tmp_path), "other settings")
    (tmp_path / "list").write_text((tmp_path / "list").read_text().replace("100", "50"))
    assert_refused(kingsnake(*command, *flags, cwd=tmp_path), "other settings")


def test_kingsnake_s_own_numbers_come_from_its_table_and_go_back_there(tmp_path):
    table = Path(shutil.copy(ROOT / "search/tuning.py", tmp_path))
    flags = "--games", 6, "--nodes", 300, "--out", tmp_path / "state", "--write", table, "--json"
    found = json.loads(kingsnake("tune", "null_move_red*", *flags).stdout)["parameters"]
    assert found.keys() == {name for name in RANGES if name.startswith("null_move_red")}
    written = table.read_text()
    for name, parameter in found.items():
        assert parameter["start"] == RANGES[name].default
        assert f"{name}: Annotated[int, Range({round(parameter['value'])}," in written
    assert "3 * PLY" not in written
    assert_refused(kingsnake("tune", "null_move", *flags), "no number called null_move")
    assert {p.name for p in own_parameters(["*"])} == {n for n, r in RANGES.items() if r.high > 1}
    telling = {"razoring_margin", "planned_moves", "mcts_caution"}
    defaults = [{p.name for p in own_parameters([], clock)} & telling for clock in (True, False)]
    assert defaults == [{"razoring_margin", "planned_moves"}, {"razoring_margin"}]


def test_the_last_pair_has_the_stated_step_and_rate_and_a_fraction_counts():
    spsa = Spsa(
        [Parameter("a", False, 5, 0, 9, 2, 0.1), Parameter("b", True, 3.25, 0, 9, 0.5, 1)], 999, 1
    )
    assert fmean(int(side["b"]) for n in range(1, 999) for side in spsa.sides(n)) == pytest.approx(
        3.25, abs=0.05
    )
    forward, back = spsa.sides(999)
    assert {forward["a"], back["a"]} == {"3", "7"}
    spsa.learn(999, 2)
    assert spsa.values[0] == pytest.approx(5 + 0.1 * 2 * (float(forward["a"]) - 5))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "lists no parameter"),
        ("a, int, 1, 0, 2", ":1: a line must be"),
        ("\na, text, 1, 0, 2, 1, 1", ":2: a line must be"),
        ("a, int, 5, 0, 2, 1, 1", "in its range"),
        ("a, int, 1, 0, 2, nan, 1", "above zero"),
        ("a, int, 1, 0, 2, 1, 1\nA, int, 1, 0, 2, 1, 1", "listed twice"),
    ],
)
def test_a_bad_list_of_parameters_is_refused_at_its_line(tmp_path, text, cause):
    (tmp_path / "list").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_parameters(TextFile(tmp_path / "list"))

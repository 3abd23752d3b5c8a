import json
import shutil
from dataclasses import asdict, fields, replace
from itertools import accumulate, cycle
from types import SimpleNamespace

import pytest

from bench.executor import open_executor
from bench.match.statistics import Estimate, estimate
from engine.errors import UserError
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from kingsnake.cli.printing import progress
from kingsnake.training import selfplay
from kingsnake.training.lineage import contests, files, generation, trials
from kingsnake.training.lineage import lineage as lineages
from kingsnake.training.lineage.contests import Contestant, fair_nodes
from kingsnake.training.lineage.generation import Generation
from kingsnake.training.lineage.lineage import Lineage
from kingsnake.training.lineage.plan import Plan, read_plan
from kingsnake.training.lineage.trials import (
    BUCKETS,
    FORGETTING,
    LENGTH,
    WIDTH,
    Method,
    next_trial,
    pays,
)
from kingsnake.training.runs import UNSTATED_SETTINGS, Settings
from kingsnake.training.trainer import checkpoints, training
from kingsnake.training.trainer.growth import Shape, grown, shape_of
from kingsnake.training.trainer.models import NetworkModel
from kingsnake.training.trainer.recipe import UNSTATED_RECIPE, Recipe
from tests.support import assert_refused, kingsnake

SIZES = "--nodes", 60, "--width", 64, "--batch", 128, "--rate", 0.005, "--match-nodes", 300


def run(folder, *flags):
    done = kingsnake("generation", folder, *flags, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def promotions(folder, founder):
    flags = *SIZES, "--positions", 30_000, "--games", 12, "--network", founder
    return [record["promoted"] for record in run(folder, *flags)]


@pytest.fixture
def blind(tmp_path):
    (tmp_path / "blind.nnue").write_bytes(NetworkModel(64).encode())
    return tmp_path / "blind.nnue"


def test_a_generation_promotes_only_a_winner_and_resumes_at_its_match(games, blind, tmp_path):
    assert promotions(tmp_path / "a", "linear") == [False]
    assert not (tmp_path / "a" / "best.nnue").exists()

    home = tmp_path / "b" / "generation-001"
    home.mkdir(parents=True)
    (home / "candidate.nnue").write_bytes(SHIPPED_NETWORK.read_bytes())
    assert promotions(tmp_path / "b", blind) == [True]
    assert read_network(tmp_path / "b" / "best.nnue") == read_network(SHIPPED_NETWORK)
    assert not (home / "games").exists()
    assert len(promotions(tmp_path / "b", blind)) == 1  # it is complete, so nothing is added

    (home / "generation.json").unlink()
    assert promotions(tmp_path / "b", blind) == [True]  # its match is counted again
    (home / "generation.json").unlink()
    (tmp_path / "b" / "best.nnue").write_bytes(NetworkModel(128).encode())
    refused = kingsnake("generation", tmp_path / "b", "--positions", 9, "--network", blind)
    assert_refused(refused, "best.nnue is not the --network")
    (tmp_path / "b" / "best.nnue").unlink()
    (home / "candidate.nnue").write_bytes(blind.read_bytes())  # the won games were not its own
    assert promotions(tmp_path / "b", blind) == [False]


@pytest.mark.full
def test_it_takes_in_games_keeps_its_flags_and_shows_where_it_stands(games, blind, tmp_path):
    folder, copy = tmp_path / "lineage", shutil.copytree(games, tmp_path / "copy")
    founder = NetworkModel.random(Shape(64, 1), 1).encode()
    blind.write_bytes(founder)
    earlier = "--earlier", games, "--earlier", copy
    (first,) = run(folder, *SIZES, *earlier, "--positions", 99, "--games", 16, "--network", blind)
    assert (first["promoted"], 160_000 < first["positions"] < 165_000) == (True, True)
    assert (first["over_founder"]["games"], first["over_founder"]["score"] > 0.7) == (8, True)

    shutil.rmtree(copy)
    second = run(folder, "--count", 2, "--games", 2)[1]
    assert second["self_play"] == {**first["self_play"], "seed": 3}
    assert (second["opponent"], second["match"]["games"]) == (first["candidate"], 2)
    assert 0 < second["positions"] - first["positions"] < 999
    assert (folder / "founder.nnue").read_bytes() == founder

    status = json.loads(kingsnake("lineage", folder, "--json").stdout)
    assert (status["positions"], status["elo_low"]) == (
        second["positions"],
        first["over_founder"]["elo_low"],
    )
    seconds = [*first["cpu_seconds"].values(), *second["cpu_seconds"].values()]
    assert (len(seconds), min(seconds) > 0) == (6, True)
    assert status["cpu_hours"] == pytest.approx(sum(seconds) / 3600)
    assert (folder / "elo.png").read_bytes().startswith(b"\x89PNG")
    assert "CPU hours: playing" in kingsnake("lineage", folder).stdout
    assert_refused(kingsnake("lineage", tmp_path), "holds no lineage")


def test_narrow_wins_are_trained_on_and_add_up_to_a_promotion(tmp_path):
    narrow, lost = [10, 40, 90, 50, 16], [30, 60, 90, 20, 5]
    assert estimate(narrow).low < 0 < estimate(narrow).elo

    def finish(results):
        lineage = Lineage(tmp_path, {"is_adaptive": True})
        number, verdict = len(lineage.records) + 1, lineage.verdict(results)
        lineage.home(number).mkdir()
        shutil.copy(SHIPPED_NETWORK, lineage.home(number) / "candidate.nnue")
        lineage.add({"generation": number, "match": {"pentanomial": results}, **verdict})
        return verdict["promoted"], lineage.contender and str(
            lineage.contender.relative_to(tmp_path)
        )

    assert [finish(results) for results in (narrow, lost, narrow, narrow, narrow)] == [
        (False, "generation-001/candidate.nnue"),
        (False, None),
        (False, "generation-003/candidate.nnue"),
        (True, "best.nnue"),
        (False, "generation-005/candidate.nnue"),
    ]


def test_the_best_network_follows_the_records_when_one_is_counted_again(tmp_path):
    def add(number, is_promoted):
        verdict = {"promoted": is_promoted, "carried": not is_promoted}
        lineage.add({"generation": number, "match": {}, "opponent": "linear", **verdict})

    def reopen(network=None):
        lineage = Lineage(tmp_path)
        lineage.begin(network)
        return lineage

    lineage = reopen()
    for number in 1, 2:
        lineage.home(number).mkdir()
        (lineage.home(number) / "candidate.nnue").write_bytes(NetworkModel(64 * number).encode())
        add(number, True)
    latest = read_network(lineage.best)
    (lineage.home(1) / "generation.json").unlink()
    lineage = reopen()
    assert lineage.best is None
    add(1, True)
    assert (read_network(lineage.best), latest.width) == (latest, 128)

    for number in 1, 2:
        add(number, False)
    with pytest.raises(UserError, match="began with --network linear"):
        reopen(latest)


def test_changes_are_tried_as_the_games_grow_and_again_once_they_have_doubled():
    def trial(millions, plan=None, refused=()):
        sizes = {f"games {n}": millions * 1e5 for n in range(10)}
        tried = [{"positions": 200e6, "trial": {"change": c, "adopted": False}} for c in refused]
        return next_trial(plan or Plan(), method, sizes, tried)

    method = Method(Shape(256, 1), dropped=("games 0",))
    assert trial(20) is None
    assert trial(200) == (WIDTH, replace(method, shape=Shape(384, 1)))
    change, forgetful = trial(300, refused=[WIDTH])
    assert (change, forgetful.dropped) == (FORGETTING, ("games 0", "games 1", "games 2", "games 3"))
    assert trial(300, refused=[WIDTH, FORGETTING]) == (LENGTH, replace(method, length=2))
    assert trial(300, refused=[WIDTH, FORGETTING, LENGTH]) is None
    assert trial(400, refused=[WIDTH, FORGETTING, LENGTH])[0] == WIDTH
    assert trial(500, Plan(width=256)) == (BUCKETS, replace(method, shape=Shape(256, 4)))
    assert trial(500, Plan(width=256, king_buckets=1, window=8, has_fixed_epochs=True)) is None
    ahead = Estimate(5, -10, 20)
    assert [pays(change, ahead) for change in (WIDTH, LENGTH, FORGETTING)] == [True, False, False]


def test_a_slower_network_gets_fewer_nodes(engine, tmp_path):
    (tmp_path / "wide").write_bytes(
        grown(read_network(SHIPPED_NETWORK), Shape(1024, 8), 1).encode()
    )
    wide, usual = Contestant.of(tmp_path / "wide"), Contestant.of(SHIPPED_NETWORK)
    assert 1000 < fair_nodes(wide, usual, 5000) < 5000 == fair_nodes(usual, usual, 5000)


@pytest.mark.parametrize("inputs", [0, 32])
def test_a_larger_head_alone_is_timed_too(engine, tmp_path, monkeypatch, inputs):
    (tmp_path / "plain").write_bytes(NetworkModel.random(Shape(64, 1), 1, inputs).encode())
    (tmp_path / "head").write_bytes(NetworkModel.random(Shape(64, 1), 1).encode())
    clock = accumulate(cycle([0, 2, 0, 1]))  # the challenger's searches take twice as long
    monkeypatch.setattr(contests, "time", SimpleNamespace(process_time=clock.__next__))
    monkeypatch.setattr(contests, "_TIMED_NODES", 1000)
    pair = Contestant.of(tmp_path / "head"), Contestant.of(tmp_path / "plain")
    assert fair_nodes(*pair, 5000) == pytest.approx(2500, 0.1)


class Killed(BaseException):
    pass


@pytest.mark.full
def test_a_kill_after_any_write_changes_nothing(games, tmp_path, monkeypatch):
    """One generation with a trial of growth, and a promotion."""
    monkeypatch.setattr(trials, "_WIDTHS", [(0, 128)])
    monkeypatch.setattr(generation, "fair_nodes", lambda challenger, holder, nodes: 2 * nodes)
    monkeypatch.setattr(training, "plot_losses", lambda losses, path: None)
    founder = tmp_path / "founder.nnue"
    founder.write_bytes(NetworkModel.random(Shape(64, 1), 1).encode())
    given = {"positions": 99, "match_games": 8, "match_nodes": 100, "earlier": [str(games)]}
    given |= {"recipe": {"epochs": 2, "batch": 256, "rate": 0.005}}

    def finish(folder):
        folder.mkdir(exist_ok=True)
        lineage = Lineage(folder, given)
        lineage.begin(read_network(founder))
        record = (
            lineage.records[0]
            if lineage.records
            else Generation(lineage, executor, 1, progress).run()
        )
        return {**record, "cpu_seconds": None}, read_network(folder / "best.nnue")

    def write_and_die(path, content, write=files.write_atomically):
        write(path, content)
        news = json.loads(content) | {"cpu_seconds": 0} if path.name == "progress.json" else content
        if (path, news) not in written:
            written.append((path, news))
            raise Killed

    with open_executor(2) as executor:
        whole, resumed, written = finish(tmp_path / "whole"), None, []
        for module in files, lineages, generation, selfplay, training, checkpoints:
            monkeypatch.setattr(module, "write_atomically", write_and_die)
        while not resumed:
            try:
                resumed = finish(tmp_path / "killed")
            except Killed:
                continue
    record, best = whole
    assert (resumed, len(written) > 15) == (whole, True)
    assert (record["promoted"], record["trial"]["match"]["games"]) == (True, 8)
    assert shape_of(best) == (Shape(128, 1) if record["trial"]["adopted"] else Shape(64, 1))


def test_a_stored_plan_outlives_its_defaults_and_a_new_setting_has_a_value_for_it(tmp_path):
    for settings, unstated in (Settings, UNSTATED_SETTINGS), (Recipe, UNSTATED_RECIPE):
        assert {field.name for field in fields(settings)} == unstated.keys()
    plan = Plan(self_play=Settings(nodes=7), recipe=Recipe(rate=0.5), match_nodes=9)
    files.write_json(tmp_path / "lineage.json", asdict(plan))
    assert read_plan(tmp_path) == plan
    changed = read_plan(tmp_path, {"window": 2, "recipe": {"batch": 3}})
    assert changed == replace(plan, window=2, recipe=Recipe(rate=0.5, batch=3))


@pytest.mark.full
def test_games_that_were_taken_in_are_not_played_again_and_its_own_stay_its_own(games, tmp_path):
    kingsnake("selfplay", "--positions", 300, "--nodes", 60, "--seed", 2, "--out", tmp_path / "old")
    folder, flags = tmp_path / "lineage", ("--games", 2, "--positions", 300, "--earlier", tmp_path)
    run(folder, *SIZES, *flags)
    sizes = {name: sum(shards.values()) for name, shards in Lineage(folder).games().items()}
    assert (len(sizes), min(sizes.values()) >= 300) == (2, True)
    assert "a larger --count" in kingsnake("generation", folder, *flags).stderr
    (folder / "lineage.json").unlink()
    assert read_plan(folder) == Plan()


@pytest.mark.full
def test_few_games_train_the_shipped_network_gently_unless_a_rate_is_given(tmp_path, blind):
    def rate(name, *flags):
        small = "--positions", 999, "--nodes", 20, "--games", 2, "--match-nodes", 50
        (record,) = run(tmp_path / name, *small, *flags)
        report = tmp_path / name / "generation-001" / "candidate.nnue.json"
        return json.loads(report.read_bytes())["rate"], record["positions"]

    gentle, positions = rate("shipped")
    assert gentle == pytest.approx(Recipe.rate * positions / 1e9, rel=0.01)
    assert rate("given", "--rate", 0.002)[0] == 0.002
    assert rate("own", "--network", blind)[0] == Recipe.rate


def test_a_lineage_that_began_without_the_gentle_rate_goes_on_without(tmp_path):
    (tmp_path / "generation-001").mkdir()
    lineage = Lineage(tmp_path)
    lineage.begin(read_network(SHIPPED_NETWORK))
    assert read_plan(tmp_path).inherited_positions == 0


def test_a_window_does_not_bring_back_the_earlier_games_that_were_dropped(games, tmp_path):
    lineage = Lineage(tmp_path, {"window": 1, "earlier": [str(games)]})
    lineage.records = [{"method": asdict(Method(Shape(64, 1), dropped=(str(games),)))}]
    Generation(lineage, SimpleNamespace(submit=None, capacity=1), 1, progress)._decide()
    dropped = files.read_progress(lineage.home(2))["method"]["dropped"]
    assert dropped == [str(games), "generation-001"]

"""One generation of learning: play, train, match against the best network, promote a winner.

Each stage keeps its work in the generation's folder and resumes from it. Whatever is decided on
the way is noted there before it is acted on, so that a resumed run decides nothing differently.
"""

import logging
from dataclasses import asdict, replace
from pathlib import Path

from bench.executor import Executor
from bench.match.clock import Pace, TimeControl
from bench.match.runner import MatchRun
from bench.match.standings import Tally
from bench.match.statistics import estimate
from bench.progress import Progress
from eval.nnue.network_file import read_network
from kingsnake.outputs import claim_folder, write_atomically
from kingsnake.training.lineage import files
from kingsnake.training.lineage.contests import Contestant, fair_nodes, make_match
from kingsnake.training.lineage.lineage import Lineage
from kingsnake.training.lineage.metering import Meter, MeteredExecutor
from kingsnake.training.lineage.trials import Method, next_trial, pays
from kingsnake.training.runs import LINEAR, find_run
from kingsnake.training.selfplay import play_games
from kingsnake.training.trainer.growth import FIRST_SHAPE, Shape, shape_of
from kingsnake.training.trainer.models import NetworkModel
from kingsnake.training.trainer.training import Training

_log = logging.getLogger(__name__)
# Each generation adds a share to the games, so training on them all keeps its share of the time.
_LEAST_POSITIONS, _NEW_SHARE = 20_000_000, 0.25
_POSITIONS_PER_MATCH_GAME, _LEAST_GAMES, _MOST_GAMES = 150_000, 400, 4000  # of all positions
_TRIAL_SEEDS, _FOUNDER_SEEDS = 1_000_000, 2_000_000  # each match has openings of its own


class Generation:
    """The lineage's next generation, or the one that it left unfinished."""

    def __init__(
        self, lineage: Lineage, executor: Executor, threads: int, progress: Progress
    ) -> None:
        self._lineage, self._plan, self._threads = lineage, lineage.plan, threads
        self._number, self._progress = len(lineage.records) + 1, progress
        self._home, self._stage = lineage.home(self._number), "playing"
        self._home.mkdir(exist_ok=True)
        self._notes, self._meter = files.read_progress(self._home), Meter(self._charge)
        self._executor = MeteredExecutor(executor.submit, executor.capacity, self._meter)
        settings = self._plan.self_play
        self._settings = replace(settings, seed=settings.seed + self._number)

    def run(self) -> files.Json:
        """Finish it, and return its record."""
        lineage, home = self._lineage, self._home
        if not (home / files.CANDIDATE).exists():
            if "method" not in self._notes:
                self._play()
                self._decide()
            self._breed()
        positions = self._notes.get("positions") or sum(self._sizes().values())
        games = min(max(positions // _POSITIONS_PER_MATCH_GAME, _LEAST_GAMES), _MOST_GAMES)
        candidate, best = Contestant.of(home / files.CANDIDATE), Contestant.of(lineage.best)
        results = self._match("match", candidate, best, self._plan.match_games or games, 0)
        record: files.Json = {
            "generation": self._number,
            "self_play": asdict(self._settings),
            "candidate": candidate.name,
            "opponent": best.name,
            "match": results.as_json(),
            "summary": str(results),
            **lineage.verdict(results.pentanomial),
            "positions": positions,
            **{name: self._notes[name] for name in ("method", "trial") if name in self._notes},
        }
        if record["promoted"]:
            record["over_founder"] = self._play_founder(candidate, results.games.total() // 2)
        lineage.add({**record, "cpu_seconds": self._notes["cpu_seconds"]})
        return lineage.records[-1]

    def _note(self, **decisions: object) -> None:
        self._notes.update(decisions)
        files.write_json(self._home / files.PROGRESS, self._notes)

    def _charge(self, seconds: float) -> None:
        spent = self._notes["cpu_seconds"]
        self._note(cpu_seconds={**spent, self._stage: spent.get(self._stage, 0) + seconds})

    def _begin(self, stage: str, details: str) -> None:
        self._meter.update()
        self._stage = stage
        _log.info(f"generation {self._number}: {details}")

    def _sizes(self) -> dict[str, int]:
        return {name: sum(shards.values()) for name, shards in self._lineage.games().items()}

    def _play(self) -> None:
        """Unless the plan fixes their number, games that were taken in need not be played."""
        self._begin("playing", "playing")
        lineage, folder = self._lineage, self._home / files.GAMES
        best = read_network(lineage.best) if lineage.best else None
        run = find_run(folder, asdict(self._settings), best, syzygy=self._plan.syzygy)
        games = lineage.games()
        own = games.pop(self._home.name, {})
        wanted = self._plan.positions
        if not wanted:
            before = sum(sum(shards.values()) for shards in games.values())
            learned = lineage.records[-1].get("positions", before) if lineage.records else 0
            wanted = max(round(_NEW_SHARE * learned), _LEAST_POSITIONS) - max(before - learned, 0)
        wanted -= sum(size for path, size in own.items() if not path.name.startswith(run.identity))
        if wanted > 0:
            with claim_folder(folder):
                taken = {path.name for shards in games.values() for path in shards}
                play_games(run, wanted, folder, self._executor, self._progress, taken)

    def _decide(self) -> None:
        """Go on with the last generation's method, and perhaps try a change to it."""
        lineage, plan, sizes = self._lineage, self._plan, self._sizes()
        before = Contestant.of(lineage.contender).shape or FIRST_SHAPE
        shape = Shape(plan.width or before.width, plan.king_buckets or before.king_buckets)
        earlier = [Method.from_json(r["method"]) for r in lineage.records if "method" in r]
        method = replace(earlier[-1], shape=shape) if earlier else Method(shape)
        if plan.has_fixed_epochs:
            method = replace(method, length=1)
        if plan.window:
            stale = (lineage.home(n).name for n in range(1, self._number - plan.window + 1))
            taken_in = (name for name in method.dropped if name in plan.earlier)
            method = replace(method, dropped=(*taken_in, *stale))
        if trial := next_trial(plan, method, sizes, lineage.records):
            self._notes["trial"] = {"change": trial[0], "method": asdict(trial[1])}
        self._note(positions=sum(sizes.values()), method=asdict(method))

    def _breed(self) -> None:
        """Make the candidate: with a trial, it is the better of two networks."""
        home, trial = self._home, self._notes.get("trial")
        method = Method.from_json(self._notes["method"])
        if not trial:
            self._train(home / files.CANDIDATE, method)
            return
        changed, unchanged = home / "changed.nnue", home / "unchanged.nnue"
        if "adopted" not in trial:
            self._train(unchanged, method)
            self._train(changed, Method.from_json(trial["method"]))
            games = self._plan.match_games or 2 * _LEAST_GAMES
            pair = Contestant.of(changed), Contestant.of(unchanged)
            results = self._match("trial", *pair, games, _TRIAL_SEEDS)
            is_adopted = pays(trial["change"], estimate(results.pentanomial))
            trial = {**trial, "match": results.as_json(), "adopted": is_adopted}
            self._note(trial=trial, method=trial["method"] if is_adopted else asdict(method))
        winner = changed if trial["adopted"] else unchanged
        write_atomically(home / files.CANDIDATE, winner.read_bytes())

    def _train(self, out: Path, method: Method) -> None:
        if out.exists():
            return
        self._begin("training", f"training {out.name}, {method.shape}")
        lineage, recipe = self._lineage, self._plan.recipe
        start = read_network(lineage.contender) if lineage.contender else None
        if start and not method.shape.holds(shape_of(start)):
            _log.warning(f"starting from noise, since a network {shape_of(start)} cannot shrink")
            start = None
        model = NetworkModel.to_train(start, method.shape, recipe)
        in_use = (shards for name, shards in lineage.games().items() if name not in method.dropped)
        sizes = {path: size for shards in in_use for path, size in shards.items()}
        recipe = replace(recipe, epochs=recipe.epochs * method.length)
        if start and (inherited := self._plan.inherited_positions):  # or it would forget those
            positions = sum(sizes.values())
            recipe = replace(recipe, rate=recipe.rate * positions / (positions + inherited))
        training = Training(model, [*sizes], recipe, out, self._threads)
        training.run(self._progress, self._meter.update)

    def _match(
        self, name: str, challenger: Contestant, holder: Contestant, games: int, seeds: int
    ) -> Tally:
        self._begin("matches", f"{name} of {challenger.name} against {holder.name}")
        plan, pgn = self._plan, self._home / f"{name}.pgn"
        if plan.match_clock:
            paces = [Pace(control=TimeControl.parse(plan.match_clock))] * 2
        else:
            key, nodes = f"{challenger.name} {holder.name} {plan.match_nodes}", plan.match_nodes
            if plan.is_adaptive and key not in self._notes["nodes"]:
                self._notes["nodes"][key] = fair_nodes(challenger, holder, nodes)
                self._note()
            paces = [Pace(nodes=self._notes["nodes"].get(key, nodes)), Pace(nodes=nodes)]
        run = MatchRun(make_match([challenger, holder], paces, games, seeds + self._number), pgn)
        run.play(self._executor, self._progress)
        return run.standings.total

    def _play_founder(self, candidate: Contestant, games: int) -> files.Json | None:
        """The games that earned a promotion flatter it, so the rating comes from fresh ones."""
        founder = None if self._plan.founder == LINEAR else self._lineage.folder / files.FOUNDER
        if not self._plan.is_adaptive or (founder and not founder.exists()):
            return None
        results = self._match("rating", candidate, Contestant.of(founder), games, _FOUNDER_SEEDS)
        return results.as_json()

import chess
import pytest

from compiler.records import first, size_of
from engine import Engine, Limit
from search.alphabeta import table
from search.alphabeta.layout import BUCKET_ENTRIES, Bucket, Variation
from search.alphabeta.tree import table_bound
from search.layout import EXACT, LOWER, MATE, NO_SCORE, UPPER
from tests.support import pool_at

MOVE = 1234


class Store:
    def __init__(self):
        self.pool = pool_at(chess.Board())
        self.table, self.node = self.pool.table, self.pool.leader.stack[0]

    def put(self, key, depth, bound=EXACT, score=0, move=MOVE, ply=0):
        self.node.position.key, self.node.ply = key, ply
        table.store(self.table, self.node, depth, bound, score, move)

    def get(self, key):
        return table.probe(self.table, key)


@pytest.fixture
def store():
    return Store()


def test_a_bucket_is_one_cache_line():
    assert size_of(Bucket) == 64


@pytest.mark.parametrize(("score", "evaluation"), [(-321, 77), (5, -20_000), (0, NO_SCORE)])
def test_an_entry_comes_back_whole(store, score, evaluation):
    store.node.raw_evaluation = evaluation
    store.put(-5, 17, LOWER, score)
    entry = store.get(-5)
    assert (table.stored_move(entry), table.stored_depth(entry)) == (MOVE, 17)
    assert (table.stored_bound(entry), table.stored_score(entry, 9)) == (LOWER, score)
    assert table.stored_evaluation(entry) == evaluation
    assert store.get(-6) == table.NO_ENTRY


@pytest.mark.parametrize("sign", [1, -1])
def test_a_mate_keeps_its_distance_when_it_is_met_at_another_ply(store, sign):
    store.put(1, 5, score=sign * (MATE - 9), ply=4)
    assert table.stored_score(store.get(1), 10) == sign * (MATE - 15)


def test_a_result_without_a_move_keeps_the_old_move(store):
    store.put(1, 5)
    store.put(1, 6, UPPER, move=0)
    assert (table.stored_move(store.get(1)), table.stored_depth(store.get(1))) == (MOVE, 6)


def test_a_full_bucket_gives_up_its_shallowest_entry_unless_others_are_old(store):
    keys = range(1, BUCKET_ENTRIES + 1)  # small keys share the first bucket
    for key in keys:
        store.put(key, 10 + key)
    store.put(100, 1)
    assert [key for key in keys if not store.get(key)] == [1]
    for _ in range(5):
        table.age_table(store.table)
    store.put(100, 1)
    store.put(101, 1)
    assert [key for key in (*keys, 100, 101) if not store.get(key)] == [1, 2]


@pytest.mark.parametrize(
    ("bound", "depth", "beta", "clock", "expected"),
    [
        (LOWER, 8, 50, 0, 60),
        (LOWER, 9, 50, 0, NO_SCORE),
        (LOWER, 8, 70, 0, NO_SCORE),
        (UPPER, 8, 70, 0, 60),
        (UPPER, 8, 50, 0, NO_SCORE),
        (EXACT, 8, 50, 95, NO_SCORE),
    ],
)
def test_an_entry_settles_only_what_it_proves(store, bound, depth, beta, clock, expected):
    store.put(1, 8, bound, 60)
    store.node.entry, store.node.position.halfmove_clock = store.get(1), clock
    assert table_bound(store.pool.tuning, store.node, depth, beta) == expected


def test_an_evaluation_alone_is_kept_but_settles_nothing(store):
    store.node.raw_evaluation = store.node.evaluation = 77
    table.store_evaluation(store.table, store.node)
    store.node.entry = store.get(store.node.position.key)
    assert table.stored_evaluation(store.node.entry) == 77
    for beta in -500, 500:
        assert table_bound(store.pool.tuning, store.node, 0, beta) == NO_SCORE


def test_a_root_move_s_bias_stays_out_of_the_table():
    pool, variation = pool_at(chess.Board()), Variation()
    worker = pool.leader
    for move in first(worker.root_moves.moves, worker.root_moves.count):
        worker.bias[move] = 500
    pool.core.begin_variation(worker, variation)
    pool.core.open_window(worker, variation, 3)
    assert pool.core.search_window(worker, variation)
    entry = table.probe(pool.table, worker.stack[0].position.key)
    assert table.stored_score(entry, 0) == variation.score - 500


def test_hash_full_follows_the_size_of_the_table():
    results = [
        Engine({"Hash": size}).search(chess.Board(), Limit(nodes=100_000)) for size in (1, 7)
    ]
    assert results[0].hash_full > 400
    assert 0 < results[1].hash_full < results[0].hash_full / 3

import shlex

import chess
import chess.engine

from bench.engines.info import infos_of
from bench.engines.players import Player
from bench.engines.pool import borrowed


def test_a_process_is_reused_with_other_values_but_not_for_another_player(fake):
    def play(name, *options):
        with borrowed(Player(name, tuple(shlex.split(fake())), options)) as engine:
            answer = engine.play(chess.Board(), chess.engine.Limit(nodes=1), 60, game=object())
            return engine.pid, infos_of(answer.output)[0].score

    process, _ = play("plus", ("Margin", "1"))
    assert [play("plus", ("Margin", str(n))) for n in (2, 0, 7)] == [
        (process, n) for n in (2, 0, 7)
    ]
    assert play("minus", ("Margin", "7"))[0] != process
    assert play("plus")[1] == 0

"""A program written against release 0.1.0. Its arguments are the `kingsnake` command."""

import subprocess
import sys
import threading

import chess
import chess.engine

from engine import Control, Engine, Limit, Line, Result

KINGSNAKE = sys.argv[1:]
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1"
OPTIONS = (
    "Hash|Clear Hash|Threads|Move Overhead|Ponder|MultiPV|UCI_Chess960|"
    "UCI_ShowWDL|UCI_AnalyseMode|Use NNUE|EvalFile|SyzygyPath|SyzygyProbeDepth|"
    "SyzygyProbeLimit|Syzygy50MoveRule|OwnBook|BookFile|BookDepth|BestBookMove|"
    "Skill Level|UCI_LimitStrength|UCI_Elo"
)
FLAGS = {
    "analyse": "--lines --movetime --depth --explain --option",
    "annotate": "--out --html --nodes --workers --option",
    "bench": "--json",
    "compare": "--option --name --rounds --movetime --depth --no-perft --json",
    "suite": "--engine --option --name --movetime --nodes --depth --timeout --concurrency --json",
    "match": (
        "--option --name --games --pgn --concurrency --scheduler --json --openings --chess960 "
        "--seed --tc --nodes --depth --movetime --ponder --margin --timeout --resign-score "
        "--resign-moves --draw-score --draw-moves --draw-after --max-moves --sprt --alpha "
        "--beta"
    ),
    "versus": (
        "--option --name --games --pgn --concurrency --scheduler --json --openings --chess960 "
        "--seed --tc --nodes --depth --movetime --ponder --margin --timeout --resign-score "
        "--resign-moves --draw-score --draw-moves --draw-after --max-moves --sprt --alpha "
        "--beta"
    ),
    "selfplay": (
        "--out --positions --nodes --network --chess960 --played-out --seed --workers "
        "--scheduler --json --shard-positions"
    ),
    "train": (
        "--out --threads --seed --json --from --linear --epochs --width --rate --batch "
        "--result-share --spread --hindsight --buffer"
    ),
    "generation": (
        "--count --positions --nodes --network --chess960 --played-out --seed --workers "
        "--scheduler --json --epochs --width --rate --batch --result-share --spread "
        "--hindsight --buffer --window --games --match-nodes --tc"
    ),
    "calibrate": "--out",
}


def use_the_classes():
    board, heard = chess.Board(MATE_IN_ONE), []
    engine = Engine({"Hash": 8}, on_compile=lambda: None, on_notice=heard.append)
    engine.configure({"Threads": 1, "Use NNUE": True})
    engine.new_game()
    assert (engine.options["Hash"], engine.tablebases) == (8, None)
    result = engine.search(
        board,
        Limit(time=60, depth=4, nodes=10**6, clock=600, increment=1, moves_to_go=9),
        lines=2,
        root_moves=list(board.legal_moves),
        is_analysis=True,
        control=Control(ponder=False),
        on_progress=heard.append,
        on_root_move=lambda depth, move, number: None,
    )
    line = result.lines[0]
    assert (type(result), type(line), type(heard[0])) == (Result, Line, Result)
    assert (result.move.uci(), result.ponder, result.is_from_book) == ("a1a8", None, False)
    assert min(result.nodes, result.time) > 0 == result.tablebase_hits <= result.hash_full
    assert (line.moves, line.mate, line.bound) == ((result.move,), 1, "exact")
    assert (line.wdl, line.depth) == ((1000, 0, 0), 4)
    assert (line.score > 30_000, line.selective_depth > 0) == (True, True)
    assert engine.search(board, Limit(mate=1)).lines[0].mate == 1
    assert engine.evaluate(board) > 0
    assert sum(engine.perft(chess.Board(), 3).values()) == 8902
    share = engine.explain(board)[0]
    assert all(hasattr(share, name) for name in ("group", "middlegame", "endgame", "tapered"))

    control = Control(ponder=True)
    control.ponder_hit()
    threading.Timer(0.05, control.stop).start()
    assert engine.search(chess.Board(), Limit(), control=control).move


def use_the_protocol():
    with chess.engine.SimpleEngine.popen_uci(KINGSNAKE, timeout=120) as engine:
        assert set(OPTIONS.split("|")) <= set(engine.options)
        assert (
            engine.play(chess.Board(MATE_IN_ONE), chess.engine.Limit(depth=3)).move.uci() == "a1a8"
        )


def use_the_commands():
    def run(*arguments):
        return subprocess.run([*KINGSNAKE, *arguments], capture_output=True, text=True)

    for command, flags in FLAGS.items():
        words = run(command, "--help").stdout.replace(",", " ").replace("]", " ").split()
        assert set(flags.split()) <= set(words), command
    for arguments, status in (["--version"], 0), (["annotate", "absent"], 1), (["match"], 2):
        assert run(*arguments).returncode == status


if __name__ == "__main__":
    use_the_classes()
    use_the_protocol()
    use_the_commands()
    print("all is as it was")

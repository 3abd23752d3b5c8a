"""A UCI engine that plays the first legal move, and misbehaves on its third as it is told to."""

import sys
import time

import chess

fault, board, searches, margin = sys.argv[-1], chess.Board(), 0, 0
for line in sys.stdin:
    command, *words = line.split()
    if command == "uci":
        print("id name fake\noption name Margin type spin default 0 min 0 max 9", flush=True)
        print("uciok", flush=True)
    elif command == "setoption":
        margin = words[-1]
    elif command == "isready":
        print("readyok", flush=True)
    elif command == "position":
        start, _, moves = " ".join(words[1:]).partition("moves")
        board = chess.Board(start.strip() or chess.STARTING_FEN)
        for text in moves.split():
            board.push_uci(text)
    elif command == "go":
        searches += 1
        move = pv = next(iter(board.legal_moves)).uci()
        if searches == 3:
            if fault == "crash":
                sys.exit(1)
            time.sleep({"hang": 1000, "time_loss": 2}.get(fault, 0))
            move = "a1h7" if fault == "illegal_move" else move
            pv = f"{pv} {pv}" if fault == "illegal_pv" else pv
        score = "mate 2" if fault == "false_mate" else f"cp {margin}"
        print(f"info depth 1 score {score} nodes 1 pv {pv}\nbestmove {move}", flush=True)

"""An engine that sees a mate in one the more often, the nearer its options are to 70 and 0.25."""

import random
import sys

values, games = {}, 0
with open(sys.argv[1], "a") as starts:  # noqa: PTH123
    starts.write("x")
for line in sys.stdin:
    match line.split():
        case ["uci"]:
            print("option name Whole type spin default 0 min 0 max 100")
            print("option name Fraction type string default 0\nuciok", flush=True)
        case ["isready"]:
            print("readyok", flush=True)
        case ["setoption", _, name, _, value]:
            values[name] = float(value)
        case ["position", *words]:
            is_first_move = "moves" not in words
        case ["go", *_]:
            error = abs(values.get("Whole", 0) - 70) / 100 + abs(values["Fraction"] - 0.25)
            games += 1
            is_seen = random.Random(f"{games} {values}").random() > error
            print(
                "bestmove", ("a1a8" if is_seen else "a1a2") if is_first_move else "h7h6", flush=True
            )

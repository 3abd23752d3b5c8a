"""What scores and depths mean, in every kind of search."""

Depth = int

DRAW = 0
MATE = 32_000  # less one for each ply from the root
MATING = 31_250  # from here on a score is a mate
TABLEBASE_WIN = 30_750  # also less one for each ply
DECISIVE = 30_000  # from here on a score is a proven result
INFINITE = MATE + 1
NO_SCORE = -INFINITE - 1
MAX_DEPTH = 200
UNLIMITED_NODES = (1 << 63) - 1

# What a score says about the true value. `EXACT` is both bounds at once.
NO_BOUND, UPPER, LOWER, EXACT = range(4)

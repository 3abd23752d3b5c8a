"""The efficiently updatable neural network (NNUE)."""

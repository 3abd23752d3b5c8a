"""The compiled parts of self-play and of training."""

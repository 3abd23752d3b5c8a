"""The policy: how likely each move is to be played, as learned from self-play."""

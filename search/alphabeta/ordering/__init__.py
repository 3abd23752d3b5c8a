"""Which move to try first."""

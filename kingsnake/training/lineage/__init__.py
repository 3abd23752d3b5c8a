"""A lineage: generations of networks, each taught by the games of the best before it."""

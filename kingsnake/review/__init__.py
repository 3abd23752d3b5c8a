"""Reviewing games: which moves went wrong, by how much, and what was better."""

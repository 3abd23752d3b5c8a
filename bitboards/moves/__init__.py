"""Generating moves, testing them and making them."""

"""Positions, games and scores as text: FEN, EPD and PGN."""

"""Syzygy endgame tablebases: perfect knowledge of positions with up to seven pieces."""

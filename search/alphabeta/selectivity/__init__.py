"""Which moves to search less deeply, more deeply, or not at all."""

"""The commands that measure engines."""

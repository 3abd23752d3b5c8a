"""Turns annotated Python into machine code, and stores and loads it. It knows no chess."""

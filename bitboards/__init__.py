"""The rules of chess on bitboards, and the tools that compile them."""

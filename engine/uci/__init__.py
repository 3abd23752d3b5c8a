"""The UCI front end: a thin layer of text over the Engine class."""

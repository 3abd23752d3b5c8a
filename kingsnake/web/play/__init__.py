"""The local server of `kingsnake play`."""

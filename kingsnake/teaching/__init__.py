"""The textbook's searches at work on small games, for `kingsnake tree`."""

"""The error that is a user's to mend, and text that is safe to show in one."""


class UserError(Exception):
    """Something that the user can put right. The message is one line, and names the cause."""


def printable(text: object) -> str:
    """Text from a file or an engine, on one line and without terminal control codes."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))

"""The pages' own files. `shared/` serves both the report and `kingsnake play`."""

from pathlib import Path

PAGES = Path(__file__).with_name("pages")


def texts(folder: str, suffix: str) -> dict[str, str]:
    """By their paths below `PAGES`."""
    paths = sorted((PAGES / folder).glob(f"*.{suffix}"))
    return {f"{folder}/{path.name}": path.read_text("utf-8") for path in paths}


def style_of(folder: str) -> str:
    return "".join((texts("shared", "css") | texts(folder, "css")).values())


def page_of(folder: str) -> str:
    """With the pieces in it, so that a board needs no other file."""
    pieces = (PAGES / "shared" / "pieces.svg").read_text("utf-8")
    return (PAGES / folder / "page.html").read_text("utf-8").replace("<!--pieces-->", pieces)

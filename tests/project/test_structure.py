"""The docs' agreement with the code."""

import re

import pytest

from engine.options import OPTIONS
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from kingsnake.cli.app import app
from tests.support import ROOT, kingsnake

PACKAGES = "bench|bitboards|compiler|engine|eval|kingsnake|search|tests"
SUBCOMMANDS = [n for n in app.list_commands(None) if not app.get_command(None, n).hidden]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_the_page_of_options_matches_the_engine():
    text = (ROOT / "docs" / "options.md").read_text().partition("## Scores")[0]
    listed = re.findall(r"^\| `(.+?)` \| (.*?) ?\| (.*?) ?\|", text, re.M)
    assert listed == [
        (
            option.name,
            ""
            if option.default is None
            else option.declaration().split(" default ")[1].split()[0].replace("<empty>", ""),
            f"{option.low} to {option.high}" if option.high else "",
        )
        for option in OPTIONS
    ]


def test_links_and_paths_in_the_docs_lead_somewhere():
    for page in PAGES:
        text = page.read_text()
        for link in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (page.parent / link).exists(), (page, link)
        for path in re.findall(rf"`((?:{PACKAGES})/[\w/.]*)`", text):
            assert (ROOT / path).exists(), (page, path)


@pytest.mark.usefixtures("_stored_core")
def test_the_python_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_every_command_has_help_with_an_example_and_is_in_the_docs(name):
    assert f"Example: kingsnake {name}" in kingsnake(name, "--help").stdout
    assert any(f"kingsnake {name}" in page.read_text() for page in PAGES)


def test_the_shipped_network_is_small_and_has_its_recipe_beside_it():
    assert SHIPPED_NETWORK.stat().st_size < 8_000_000
    assert (
        read_network(SHIPPED_NETWORK).name in SHIPPED_NETWORK.with_suffix(".recipe.md").read_text()
    )

"""The rules that hold the project together, and the docs' agreement with the code."""

import ast
import re

import pytest

from engine.options import OPTIONS
from eval.network_file import SHIPPED_NETWORK, read_network
from tests.support import ROOT, kingsnake
from uci_main import SUBCOMMANDS

LAYERS = ["bitboards", "eval", "search", "engine", "bench", "training", "uci_main"]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")[0]


@pytest.mark.parametrize("package", LAYERS[:-1])
def test_imports_point_one_way(package):
    above = set(LAYERS[LAYERS.index(package) + 1 :])
    for path in (ROOT / package).rglob("*.py"):
        assert not above & set(imports_of(path)), path


def test_the_page_of_options_matches_the_engine():
    text = (ROOT / "docs" / "options.md").read_text()
    listed = re.findall(r"^\| `(.+?)` \| (.*?) ?\| (.*?) ?\|", text, re.M)
    assert listed == [
        (
            option.name,
            "" if option.default is None else str(option.default).lower(),
            f"{option.low} to {option.high}" if option.high else "",
        )
        for option in OPTIONS
    ]


def test_links_and_paths_in_the_docs_lead_somewhere():
    for page in PAGES:
        text = page.read_text()
        for link in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (page.parent / link).exists(), (page, link)
        for path in re.findall(rf"`((?:{'|'.join(LAYERS)}|tests)/[\w/.]*)`", text):
            assert (ROOT / path).exists(), (page, path)


@pytest.mark.usefixtures("_stored_core")
def test_the_python_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_every_command_has_help_with_an_example_and_is_in_the_docs(name):
    assert f"example:\n  kingsnake {name}" in kingsnake(name, "--help").stdout
    assert any(f"kingsnake {name}" in page.read_text() for page in PAGES)


def test_the_shipped_network_is_small_and_has_its_recipe_beside_it():
    assert SHIPPED_NETWORK.stat().st_size < 8_000_000
    assert (
        read_network(SHIPPED_NETWORK).name in SHIPPED_NETWORK.with_suffix(".recipe.md").read_text()
    )

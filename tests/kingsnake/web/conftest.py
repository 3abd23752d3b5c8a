import shutil

import pytest

from tests.kingsnake.web.serving import Server
from tests.support import PATIENCE

WINDOWS = {"laptop": (1366, 680), "phone": (390, 700)}


@pytest.fixture(scope="module")
def server(_stored_core, tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("data"))
    yield started
    started.kill()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 250)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=WINDOWS)
def page(request, browser):
    """Any script error, dialog or request to another host fails the test."""
    width, height = WINDOWS[request.param]
    context = browser.new_context(
        viewport={"width": width, "height": height}, has_touch=request.param == "phone"
    )
    opened, surprises, own = context.new_page(), [], ("file:", "blob:", "http://127.0.0.1:")
    opened.on("pageerror", lambda error: surprises.append(error))
    opened.on("dialog", lambda dialog: surprises.append(dialog))
    opened.on("request", lambda asked: asked.url.startswith(own) or surprises.append(asked))
    yield opened
    overflow = opened.evaluate("document.documentElement.scrollWidth") - width
    context.close()
    assert (surprises, overflow) == ([], 0)

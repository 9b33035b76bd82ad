import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop, so it must be gone before another module's tests."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if that breaks its policy, raises, or asks another origin."""
    complaints, contexts = [], []

    def open_page(server, path="/", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: "Policy" in line.text and complaints.append(line.text))
        page.on(
            "request", lambda r: r.url.startswith((server.url, "data:")) or complaints.append(r)
        )
        page.goto(server.url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []

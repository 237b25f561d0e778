import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from seedset.web.server import serving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on PATH. On Debian: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def open_page(browser):
    """Opens a workspace's page at a screen. The test fails if a script does, or if the page asks another host."""
    problems = []
    with ExitStack() as stack:

        def open_(workspace, screen=""):
            server = stack.enter_context(serving(workspace.path))
            home = server.url.partition("#")[0]
            page = stack.enter_context(browser.new_context()).new_page()
            page.set_default_timeout(60_000)
            page.on("pageerror", problems.append)
            page.on("request", lambda request: home in request.url or problems.append(request.url))
            page.goto(server.url)
            page.get_by_role("heading", name="Lists", exact=True).wait_for()
            if screen:
                page.goto(f"{home}#{screen}")
            return page

        yield open_
    assert not problems

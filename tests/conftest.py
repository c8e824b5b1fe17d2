import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import make_course

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "corso")


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET_CHROMIUM)


@pytest.fixture
def page(browser):
    """A page that can reach only files and this machine; `outside` lists what else it asked for."""
    context = browser.new_context(viewport={"width": 1300, "height": 900})
    page = context.new_page()
    page.outside = []

    def refuse(route):
        page.outside.append(route.request.url)
        route.abort()

    context.route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url, refuse)
    yield page
    context.close()

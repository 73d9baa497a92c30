import pytest

from tests.browser.lab import CHROMIUM, QUIET, Lab, served


@pytest.fixture(scope="session")
def chromium():
    """One browser for every test, as Playwright can be started only once in a thread."""
    if CHROMIUM is None:
        pytest.skip("needs Chromium: put it on PATH or set TEXTCLF_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def lab(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    with served(folder, tmp_path_factory.mktemp("jupyter")) as address:
        yield Lab(chromium, address, folder)

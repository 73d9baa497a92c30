import pytest

from tests.browser.lab import CHROMIUM, opened


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("needs Chromium: put it on PATH or set TEXTCLF_CHROMIUM")
    with opened(tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("jupyter")) as tab:
        yield tab

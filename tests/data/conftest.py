import pytest

from textclf_teach.data.named import download


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty download cache, on a computer with no mirror."""
    monkeypatch.delenv("TEXTCLF_DATA", raising=False)
    monkeypatch.setattr(download, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"

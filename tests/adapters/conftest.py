"""Fixtures for the adapters' tests."""

import pytest

from rulekit.adapters import Adapter


@pytest.fixture
def mapped(tmp_path):
    """Gives the adapter for the text of a mapping file."""

    def build(text, tracker=None):
        (tmp_path / "mapping.yaml").write_text(text, encoding="utf-8", newline="")
        return Adapter(tmp_path / "mapping.yaml", tracker)

    return build

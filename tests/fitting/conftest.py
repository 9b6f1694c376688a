"""A folder with two small rule files to fit."""

import pytest

from tests.fitting import made_up


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The working folder, with `weights.rules`, `chances.rules` and 30 dialogs in `few.jsonl`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.yaml").write_text(made_up.ONTOLOGY)
    (tmp_path / "weights.rules").write_text(made_up.WEIGHTS)
    (tmp_path / "chances.rules").write_text(made_up.CHANCES)
    made_up.write_drawn(tmp_path / "few.jsonl", "./chances.rules", {"trust": 0.6}, 30)
    return tmp_path

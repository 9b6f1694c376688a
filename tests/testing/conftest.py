"""A rule file to add tests and properties to."""

from pathlib import Path

import pytest

TRACKER = """\
language 1
tracker mine

parameter trust = 1 between 0 and 1

track goal jointly over informable
  rule inform:
    when user says inform($slot = $value)
    then support $slot = $value with chance trust

  rule deny:
    when user says deny($slot = $value)
    then oppose $slot = $value
end
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """Writes mine.rules, in which `body` begins at line 16."""
    monkeypatch.chdir(tmp_path)

    def write(body, ontology='ontology "restaurants"'):
        Path("mine.rules").write_text(f"{TRACKER}{ontology}\n{body}\n", encoding="utf-8")
        return "mine.rules"

    return write

"""The baselines score on real dialogs about as their originals do."""

import json

import pytest


@pytest.mark.parametrize(
    ("name", "original", "within"),
    [
        ("focus", 0.612, 0.002),
        ("top-hyp", 0.501, 0.002),
        ("hwu", 0.623, 0.007),
        ("hwu-original", 0.564, 0.01),
    ],
)
def test_accuracy_on_dstc2_dev(cli, real_data, name, original, within):
    scores = json.loads(cli("eval", name, real_data.flist("dstc2_dev"), "--json").stdout)
    assert scores["goal"]["accuracy"] == pytest.approx(original, abs=within)
    assert scores["method"]["accuracy"] == pytest.approx(0.850, abs=0.001)
    assert scores["requested"]["accuracy"] == pytest.approx(0.9026, abs=0.0001)

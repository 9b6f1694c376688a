"""The bundled `tuned` keeps its scores on real calls."""

import json

import pytest


def test_tuned_on_dstc2_dev(cli, real_data):
    scores = json.loads(cli("eval", "tuned", real_data.flist("dstc2_dev"), "--json").stdout)
    assert scores["goal"]["accuracy"] >= 0.655
    assert scores["goal"]["l2"] <= 0.51
    assert scores["method"]["accuracy"] >= 0.88
    assert scores["requested"]["accuracy"] >= 0.94


@pytest.mark.parametrize("name", ["tuned", "hybrid"])
def test_the_files_own_tests_fire_every_rule(cli, name):
    never = json.loads(cli("test", name, "--json").stdout)["files"][0]["never_fired"]
    assert set(never) <= {"by-name"}

"""The scorer against the tables that the official scorer made of the original trackers' output."""

import csv
import gzip
import json

import pytest

OUTPUTS = [
    "top-hyp.dstc2_dev",
    "focus.dstc2_dev",
    "hwu.dstc2_dev",
    "hwu-original.dstc2_dev",
    "yarbus.dstc2_dev",
    "yarbus-unpruned.dstc2_dev",
    "yarbus.dstc3_seed",
]

MRR = {"mrr"}
UPDATES = {"update.acc", "update.prec"}
TOP = {"acc", "mrr", "roc", *UPDATES}
POOLS_AND_FOOD = ["goal.food", "goal.all", "goal.joint_independent", "all"]
DECIDED_BY_ORDER = {
    "top-hyp.dstc2_dev": {},
    "focus.dstc2_dev": dict.fromkeys([*POOLS_AND_FOOD, "goal.joint", "method"], MRR),
    "hwu.dstc2_dev": dict.fromkeys([*POOLS_AND_FOOD, "method"], MRR),
    "hwu-original.dstc2_dev": {**dict.fromkeys(POOLS_AND_FOOD, TOP), "method": MRR},
    "yarbus.dstc2_dev": {"method": MRR, "all": MRR},
    "yarbus-unpruned.dstc2_dev": {"method": MRR, "all": {"mrr", "roc"}},
    "yarbus.dstc3_seed": {"method": MRR, "goal.all": UPDATES, "all": MRR | UPDATES},
}
"""The rows that differ when equal scores and slots are taken in the order of their files."""


def table(path):
    with path.open(newline="") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file)]


def differing(ours, official):
    """The rows whose figures differ. The names, their order and every N must be the same."""
    # The official scorer stopped part of the way through dstc3_seed.
    assert len(ours) == len(official) or len(official) == 699
    assert ours[0] == official[0]
    by_name = {tuple(row[:4]): row for row in ours}
    rows = []
    for theirs in official[1:]:
        mine = by_name[tuple(theirs[:4])]
        assert mine[:5] == theirs[:5]
        if mine[5] != theirs[5] and ("-" in (mine[5], theirs[5]) or not close(mine[5], theirs[5])):
            rows.append(theirs)
    return rows


def close(a, b):
    return float(a) == pytest.approx(float(b), abs=1e-6)


def scored(cli, real_data, tmp_path, name, output, *options):
    flist, ours = real_data.flist(name.split(".")[1]), tmp_path / "ours.csv"
    result = cli("score", output, flist, "--csv", ours, *options)
    assert result.status == 0, result.stderr
    return table(ours), table(real_data.reference / f"{name}.csv")


@pytest.mark.parametrize("name", OUTPUTS)
def test_only_the_listed_rows_differ(cli, real_data, tmp_path, name):
    output = real_data.reference / f"{name}.json.gz"
    found = {}
    for component, stat, *_ in differing(*scored(cli, real_data, tmp_path, name, output)):
        found.setdefault(component, set()).add("roc" if stat.startswith("roc") else stat)
    assert found == DECIDED_BY_ORDER[name]


def python2_order(mapping):
    """The mapping in the order of Python 2's hash table, in which the official scorer met it."""

    def place(table, key):
        code = ord(key[0]) << 7
        for character in key:
            code = (code * 1000003 ^ ord(character)) % 2**64
        index = perturbation = code ^ len(key)
        while table[index % len(table)] is not None:
            index, perturbation = 5 * index + perturbation + 1, perturbation >> 5
        table[index % len(table)] = key

    table = [None] * 8
    for count, key in enumerate(mapping, 1):
        place(table, key)
        if 3 * count >= 2 * len(table):
            old, table = table, [None] * (1 << (4 * count).bit_length())
            for other in filter(None, old):
                place(table, other)
    return {key: mapping[key] for key in filter(None, table)}


@pytest.mark.parametrize("name", OUTPUTS[1:])
def test_no_row_differs_in_the_order_of_python_2(cli, real_data, tmp_path, name):
    """This shows that order alone decides the listed rows."""
    packed = (real_data.reference / f"{name}.json.gz").read_bytes()
    output = json.loads(gzip.decompress(packed))
    for turn in (turn for session in output["sessions"] for turn in session["turns"]):
        turn["method-label"] = python2_order(turn["method-label"])
        turn["goal-labels"] = {s: python2_order(v) for s, v in turn["goal-labels"].items()}
    (original,) = real_data.flist(name.split(".")[1]).parent.glob("ontology_*.json")
    ontology = json.loads(original.read_text())
    ontology["informable"] = python2_order(ontology["informable"])
    (tmp_path / "out.json").write_text(json.dumps(output))
    (tmp_path / "ontology.json").write_text(json.dumps(ontology))

    options = "--ontology", tmp_path / "ontology.json"
    ours, official = scored(cli, real_data, tmp_path, name, tmp_path / "out.json", *options)
    assert differing(ours, official) == []
    assert [row[:4] for row in ours[: len(official)]] == [row[:4] for row in official]

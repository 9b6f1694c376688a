"""The intervals against textbook ones, where those are known."""

import numpy as np
from pytest import approx

from rulekit.experiments import bootstrap


def draws_of(*rights, turns=1):
    """Each run's accuracy in each resample, given how many turns of each dialog it has right."""
    runs = [np.column_stack([right, np.full(len(right), turns)]).astype(float) for right in rights]
    return list(bootstrap.resampled(runs, 4000, seed=0))


def test_independent_turns_get_the_binomial_interval():
    (draws,) = draws_of([1] * 700 + [0] * 300)
    half = 1.96 * (0.7 * 0.3 / 1000) ** 0.5
    found = bootstrap.estimate(0.7, draws)
    assert (found.low, found.high) == approx((0.7 - half, 0.7 + half), abs=0.003)


def test_turns_that_go_wrong_together_count_as_one():
    (draws,) = draws_of([10] * 70 + [0] * 30, turns=10)
    found = bootstrap.estimate(0.7, draws)
    assert found.high - found.low == approx(2 * 1.96 * (0.7 * 0.3 / 100) ** 0.5, abs=0.015)


def test_pairing_finds_a_small_gain_that_overlapping_intervals_hide():
    old, new = draws_of([1] * 250 + [0] * 250, [1] * 260 + [0] * 240)
    assert bootstrap.estimate(0.52, new).low < 0.5
    gain = bootstrap.difference(0.02, new - old)
    assert (gain.significant, gain.p < 0.01) == (True, True)


def test_equal_runs_do_not_differ_however_many_lie_between():
    first, *_, last = draws_of(*[[1, 0, 0, 1, 1] * 20] * 70)
    same = bootstrap.difference(0.0, last - first)
    assert (same.low, same.high, same.p, same.significant) == (0, 0, 1, False)


def test_a_dialog_with_nothing_to_score_is_no_obstacle():
    (draws,) = bootstrap.resampled([np.array([[1.0, 2.0], [0.0, 0.0]])], 200, seed=0)
    found = bootstrap.estimate(0.5, draws)
    assert (found.low, found.high) == (0.5, 0.5)

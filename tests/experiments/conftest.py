"""Experiments are tested on the corpora that scoring is."""

from tests.evaluation.conftest import as_json, noisy

__all__ = ["as_json", "noisy"]

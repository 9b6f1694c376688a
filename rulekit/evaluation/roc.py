"""The challenge's ROC figures: what is gained by accepting only the confident turns."""

import numpy as np
from numpy.typing import ArrayLike

FALSE_ACCEPTS = {"05": 0.05, "10": 0.10, "20": 0.20}


def roc_figures(confidence: ArrayLike, right: ArrayLike) -> dict[str, float | None]:
    """Each figure by its name in the official table. `None` where no threshold meets its terms."""
    names = ["v1_eer", *(f"v{version}_ca{rate}" for version in (1, 2) for rate in FALSE_ACCEPTS)]
    figures: dict[str, float | None] = dict.fromkeys(f"roc.{name}" for name in names)
    scores = np.asarray(confidence, dtype=float)
    count = len(scores)
    if count <= 2:
        return figures
    order = np.argsort(-scores, kind="stable")
    scores = scores[order]
    # As on the official curve, a run of equal scores has its point after its first item.
    is_point = np.append(True, scores[1:] != scores[:-1])
    is_point[-1] = True
    points = np.flatnonzero(is_point)[::-1]
    correct = np.cumsum(np.asarray(right, dtype=int)[order])[points]
    false = points + 1 - correct
    all_correct, all_false = int(correct[0]), int(false[0])

    def lowest(name: str, where: ArrayLike, values: ArrayLike) -> None:
        if len(met := np.asarray(values)[np.asarray(where)]):
            figures[f"roc.{name}"] = float(met[0])

    rejected = all_correct - correct
    lowest("v1_eer", rejected >= false, (rejected + false) / count)
    for name, rate in FALSE_ACCEPTS.items():
        lowest(f"v1_ca{name}", false / count <= rate, correct / count)
        if all_correct and all_false:
            lowest(f"v2_ca{name}", false / all_false <= rate, correct / all_correct)
    return figures

"""Exercise 8: equation (8) for a table with any pattern of gaps."""

from collections.abc import Iterator, Sequence

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_widgets.homework.marking import Case, Mistake, compare
from mdreg_widgets.homework.planting import exact_sample

_TOLERANCE = 0.02  # wide enough for either divisor of a covariance, n or n − 1
_ROWS = 2_000, 4_000  # of each set
_PAIRWISE = "Take each covariance from the rows that show both of its columns."


def cases(rng: np.random.Generator) -> Iterator[Case]:
    """A set is written as the features that it shows, and y if it has labels."""
    six = ["0y", "1y", "2y", "01", "02", "12"]
    yield _case(rng, "the paper's three sets", ["0y", "1y", "01"], _PAIRWISE, centred=True)
    yield _case(rng, "three domains", six, _PAIRWISE, centred=True)
    means = "It works when every mean is zero. Centre each column, y too."
    yield _case(rng, "means that are not zero", six, means)
    larger = "A row that shows three columns gives three covariances."
    yield _case(rng, "a feature that every row has", ["01y", "02y", "03y", "0123"], larger)
    yield _case(rng, "two features that never occur together", six[:-1], None)
    yield _case(rng, "a feature that never occurs with y", six[1:], None)


def _case(
    rng: np.random.Generator,
    about: str,
    sets: Sequence[str],
    hint: str | None,
    *,
    centred: bool = False,
) -> Case:
    """With no `hint`, the weights are not identified."""
    names = sorted(set("".join(sets)))
    width = len(names) - 1
    weights = rng.uniform(0.5, 1.5, width)
    mixing = np.vstack([np.eye(width), weights])
    covariance = mixing @ (np.diag(rng.uniform(0.6, 1.2, width)) + 0.6) @ mixing.T
    covariance[-1, -1] += 1
    mean = np.zeros(width + 1) if centred else rng.uniform(3, 6, width + 1)

    def rows(shown: str) -> Array:
        sample = exact_sample(rng, int(rng.integers(*_ROWS)), mean, covariance)
        return np.where([name in shown for name in names], sample, np.nan)

    table = rng.permutation(np.vstack([rows(shown) for shown in sets]))

    def judge(answer: Array) -> None:
        if hint is None:
            if not np.isnan(answer).all():
                raise Mistake("the weights should all be NaN.", "An unseen covariance is not zero.")
            return
        filled = np.cov(np.where(np.isnan(table), mean, table).T)
        signatures = {
            f"This fills the gaps with means, which shrinks the covariances. {_PAIRWISE}": (
                np.linalg.solve(filled[:-1, :-1], filled[:-1, -1])
            ),
            "These are the features' own slopes. The covariances between features are missing.": (
                covariance[-1, :-1] / np.diag(covariance)[:-1]
            ),
        }
        compare("the vector of weights", answer, weights, _TOLERANCE, signatures, hint)

    return Case(about, [table], {"the vector of weights": (width,)}, judge)

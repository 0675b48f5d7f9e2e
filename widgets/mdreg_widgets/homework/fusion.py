"""Exercise 1: equation (8)."""

from collections.abc import Iterator

import numpy as np

from mdreg_core import TrainingSets, fit
from mdreg_core.numerics.arrays import Array
from mdreg_widgets.homework.marking import Case, compare
from mdreg_widgets.homework.planting import exact_sample, joined_rows_hint

_SIZES = 1500, 1700, 2300
_TEST_ROWS = 40
_TOLERANCE = 0.01  # wide enough for either divisor of a covariance, n or n − 1

_BLOCKS = "Check which set each block of Γ comes from, and that X₁ comes first throughout."
_MEANS = "It works when every mean is zero. Centre the features, at test time too, and Y."
_SINGULAR = "A duplicated column makes Γ singular. The † in equation (8) is not an inverse."
_STITCHED = (
    "This Γ is stitched together from different sets, so it need not be positive semi-definite. "
    "Take the whole matrix from the pairs, and only the row from the labeled sets."
)
_NAIVE = {
    "sum": "This adds the two domains' own fits, and so counts what they share twice. "
    "The off-diagonal block of Γ is missing: which set shows it?",
    "average": "This averages the two domains' own fits. Equation (8) solves one joint system.",
    "domain1": "This is domain 1's own fit: domain 2 is never used.",
}


def cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _case(rng, "features and a target of mean zero", (2, 3), _BLOCKS, centred=True)
    yield _case(rng, "means that are not zero", (3, 2), _MEANS)
    yield _case(rng, "one feature in each domain", (1, 1), "Check the shapes of the 1×1 blocks.")
    about = "features that vary more in the labeled sets than in the pairs"
    yield _case(rng, about, (2, 2), _STITCHED, extra_variance=1.0)
    # Rounding can hide a singular matrix from a plain solver, so it gets several.
    for _ in range(12):
        yield _case(rng, "a duplicated column", (2, 2), _SINGULAR, duplicated=True)


def _case(
    rng: np.random.Generator,
    about: str,
    widths: tuple[int, int],
    hint: str,
    *,
    centred: bool = False,
    duplicated: bool = False,
    extra_variance: float = 0.0,
) -> Case:
    width = sum(widths)
    weights = rng.uniform(0.5, 1.5, width)
    # Each feature, then Y, as a mix of one shared factor, the features' own noises and Y's.
    loadings = np.column_stack([rng.uniform(0.7, 1.2, width), np.eye(width), np.zeros(width)])
    loadings = np.vstack([loadings, weights @ loadings + np.eye(width + 2)[-1]])
    # Means of one sign cannot cancel, which would let uncentred code through.
    mean = np.zeros(width + 1) if centred else rng.uniform(3, 6, width + 1)

    def draw(rows: int, extra: float = 0.0) -> tuple[Array, Array, Array]:
        """`extra` adds to each feature's variance, and leaves its covariance with Y alone."""
        covariance = loadings @ loadings.T + np.diag([extra] * width + [0.0])
        sample = exact_sample(rng, rows, mean, covariance)
        return sample[:, : widths[0]], sample[:, widths[0] : -1], sample[:, -1]

    (x1, _, y1), (_, x2, y2) = (draw(rows, extra_variance) for rows in _SIZES[:2])
    (u1, u2, _), (t1, t2, _) = draw(_SIZES[2]), draw(_TEST_ROWS)
    expected = mean[-1] + (np.hstack([t1, t2]) - mean[:-1]) @ weights
    if duplicated:
        x1, u1, t1 = (np.column_stack([x[:, 0], x]) for x in (x1, u1, t1))

    def judge(predictions: Array) -> None:
        sets = TrainingSets((x1, y1), (x2, y2), (u1, u2))
        # The naive rules would have shown in the first case already.
        naive = _NAIVE if centred else {}
        signatures = {
            text: fit(sets, method, "linear", "linear").predict(t1, t2)
            for method, text in naive.items()
        }
        signatures["The slopes are right, but the mean of Y is missing."] = expected - mean[-1]
        compare("the prediction", predictions, expected, _TOLERANCE, signatures, hint)

    def hint_for_error(error: Exception) -> str:
        singular = duplicated and isinstance(error, np.linalg.LinAlgError)
        return _SINGULAR if singular else joined_rows_hint(error, _SIZES)

    arguments = x1, y1, x2, y2, u1, u2, t1, t2
    returns = {"the prediction": (_TEST_ROWS,)}
    return Case(about, arguments, returns, judge, hint_for_error=hint_for_error)

"""Ridge regression with its penalty chosen by exact leave-one-out error."""

from dataclasses import dataclass

import numpy as np

from mdreg_core.numerics.arrays import Array, centred, reciprocal, softmax, spectrum, total
from mdreg_core.numerics.products import gram_of, product

PENALTIES = np.logspace(6, -4, 21)


@dataclass(frozen=True)
class RidgeFit:
    intercept: Array  # (..., 1, outputs)
    slopes: Array  # (..., columns, outputs)
    penalty: Array  # (...)
    errors: Array  # (..., rows): each example's squared error when it is left out

    def beats(self, other: RidgeFit) -> bool:
        """Whether its error on the same examples is lower by more than one standard error."""
        gain = other.errors - self.errors
        return bool(gain.mean() > gain.std() / np.sqrt(len(gain)) + 1e-9)


def ridge(x: Array, y: Array, weights: Array | None = None) -> RidgeFit:
    """Minimise ‖y − intercept − x·slopes‖² + penalty·‖slopes‖². `weights` is a column."""
    rows, columns = x.shape[-2:]
    (x_mean, x), (y_mean, y) = centred(x, weights), centred(y, weights)
    share = 1 / rows if weights is None else weights / weights.sum()
    if columns <= rows:
        values, vectors = spectrum(gram_of(x))
        scores = product(x, vectors * np.sqrt(reciprocal(values))[..., None, :])
    else:
        values, scores = spectrum(gram_of(x.mT))
    loadings = scores.mT @ y
    kept = values[..., None] / (values[..., None] + PENALTIES)
    errors = np.zeros((*y.shape[:-1], len(PENALTIES)))
    for output in range(y.shape[-1]):
        residuals = product(scores, kept * loadings[..., output, None])
        residuals -= y[..., output, None]
        errors += np.square(residuals, out=residuals)
    errors /= np.maximum(1 - share - scores**2 @ kept, 1e-12) ** 2
    # Ties, as with two examples, go to the largest penalty.
    best = (np.ones(rows) @ errors * (1 + 1e-6 * np.arange(len(PENALTIES)))).argmin(axis=-1)
    penalty = PENALTIES[best]
    slopes = x.mT @ (scores @ (loadings / (values + penalty[..., None])[..., None]))
    errors = np.take_along_axis(errors, best[..., None, None], axis=-1)[..., 0]
    # A single example cannot be left out, so its fit earns no trust.
    return RidgeFit(y_mean - x_mean @ slopes, slopes, penalty, errors + 1e30 * (rows == 1))


def regress_moments(xx: Array, xy: Array, yy: Array, count: float) -> Array:
    """Ridge slopes from covariances over `count` rows, where `yy` is the outputs' summed variance.

    The slopes are averaged over `PENALTIES` by evidence, which is for one output
    −½ log det(I + count·xx / penalty) − ½ (count − 1) log(penalised residual).
    """
    if not xy.size:
        return xy
    values, vectors = spectrum(xx)
    loadings = product(vectors.mT, xy)
    penalties = PENALTIES / count
    inverse = 1 / (values[..., None] + penalties)
    explained = (np.vecdot(loadings, loadings)[..., None, :] @ inverse)[..., 0, :]
    residual = np.maximum(yy[..., None] - explained, 1e-12)
    evidence = total(np.log(penalties * inverse)) - (count - 1) * np.log(residual)
    weights = softmax(evidence / 2 * xy.shape[-1])
    return product(vectors, inverse @ weights[..., None] * loadings)

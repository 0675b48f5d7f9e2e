"""Ridge regression with its penalty chosen by exact leave-one-out error."""

from dataclasses import dataclass

import numpy as np

from mdreg_core.numerics.arrays import Array, reciprocal, spectrum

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


def ridge(x: Array, y: Array) -> RidgeFit:
    """Minimise ‖y − intercept − x·slopes‖² + penalty·‖slopes‖²."""
    rows, columns = x.shape[-2:]
    x_mean, y_mean = (np.full((1, rows), 1 / rows) @ values for values in (x, y))
    x, y = x - x_mean, y - y_mean
    if columns <= rows:
        values, vectors = spectrum(x.mT @ x)
        scores = x @ (vectors * np.sqrt(reciprocal(values))[..., None, :])
    else:
        values, scores = spectrum(x @ x.mT)
    loadings = scores.mT @ y
    kept = values[..., None] / (values[..., None] + PENALTIES)
    errors = np.zeros((*y.shape[:-1], len(PENALTIES)))
    for output in range(y.shape[-1]):
        residuals = scores @ (kept * loadings[..., output, None])
        residuals -= y[..., output, None]
        errors += np.square(residuals, out=residuals)
    errors /= np.maximum(1 - 1 / rows - scores**2 @ kept, 1e-12) ** 2
    # Ties, as with two examples, go to the largest penalty.
    best = (np.ones(rows) @ errors * (1 + 1e-6 * np.arange(len(PENALTIES)))).argmin(axis=-1)
    penalty = PENALTIES[best]
    slopes = x.mT @ (scores @ (loadings / (values + penalty[..., None])[..., None]))
    errors = np.take_along_axis(errors, best[..., None, None], axis=-1)[..., 0]
    # A single example cannot be left out, so its fit earns no trust.
    return RidgeFit(y_mean - x_mean @ slopes, slopes, penalty, errors + 1e30 * (rows == 1))

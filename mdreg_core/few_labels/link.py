"""Probabilities: a logit link on the least-squares fit s of one-hot labels.

Within 𝒞, s has the same moments as Y. So the log loss of logits a + B·s can be minimised on
unlabeled rows, with s standing in for their labels. The logits stay a sum over the domains.
"""

from dataclasses import dataclass

import numpy as np

from mdreg_core.numerics.arrays import Array, log_sum_exp, reciprocal, softmax, spectrum
from mdreg_core.numerics.scaling import Scaler

# The ridge on the slopes of standardised s is PENALTY / (labels × (1 − Σ shares²)).
PENALTY = 1.0
# With few labels, s can have moments that no labels could have, and then the loss has no minimum.
# So the stand-ins are moved this share of the way to the nearest probabilities. That is a bias, so
# beyond MANY_LABELS the share falls as 1 / labels.
PROJECTED_SHARE, MANY_LABELS = 0.8, 1_000
IMAGINED_LABELS = 0.5  # of each class, so that no class has probability 0
DRAWS = 16  # for each class


@dataclass(frozen=True)
class Link:
    """s ↦ intercept + s·slopes."""

    intercept: Array
    slopes: Array
    shares: Array  # of the classes among all rows

    @classmethod
    def of(cls, s: Array, weights: Array, labels: float) -> Link:
        """Fit to the values of s on rows with these `weights`, a column."""
        from scipy.optimize import minimize  # Slow to import, and no lesson page needs it.

        scaler, classes = Scaler.of([s]), s.shape[1]
        weights = weights / weights.sum()
        z = np.column_stack([np.ones(len(s)), scaler(s)])
        mean = (weights.T @ s)[0]
        shares = labels * mean.clip(0) + IMAGINED_LABELS
        shares /= shares.sum()
        soft = s + PROJECTED_SHARE * min(MANY_LABELS / labels, 1) * (_nearest_probabilities(s) - s)
        cross = z.T @ (weights * (soft - weights.T @ soft + shares))
        penalty = (
            PENALTY / max(labels * (1 - shares @ shares), 1) * (np.arange(classes + 1) > 0)[:, None]
        )

        def loss(flat: Array) -> tuple[float, Array]:
            w = flat.reshape(-1, classes)
            logits = (w.T @ z.T).T
            normaliser = log_sum_exp(logits)[:, None]
            value = np.vdot(weights, normaliser) + np.sum(w * (penalty * w / 2 - cross))
            gradient = z.T @ (weights * np.exp(logits - normaliser)) - cross + penalty * w
            return float(value), gradient.ravel()

        start = np.vstack([np.log(shares), np.zeros((classes, classes))])
        found = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", tol=1e-10).x
        intercept, slopes = np.split(found.reshape(-1, classes), [1])
        slopes = reciprocal(scaler.spread)[:, None] * slopes
        return cls(intercept - scaler.mean @ slopes, slopes, shares)

    def __call__(self, s: Array) -> Array:
        return np.asarray(self.intercept + s @ self.slopes)

    def probabilities(self, s: Array, missed: Array) -> Array:
        """With domains hidden, average over the part of s that is missed, of this covariance."""
        logits = self(s)
        if not missed.any():
            return softmax(logits)
        shifts = normal_draws(missed, DRAWS * len(missed)) @ self.slopes
        return np.asarray(sum(softmax(logits + shift) for shift in shifts) / len(shifts))


def _nearest_probabilities(s: Array) -> Array:
    totals = np.sort(s, axis=1)[:, ::-1].cumsum(axis=1)
    threshold = ((totals - 1) / np.arange(1, s.shape[1] + 1)).max(axis=1, keepdims=True)
    return np.asarray((s - threshold).clip(0))


def normal_draws(covariance: Array, count: int) -> Array:
    """Fixed draws with exactly this covariance, and mean zero."""
    half = np.linalg.qr(np.random.default_rng(0).standard_normal((count // 2, len(covariance))))[0]
    values, vectors = spectrum(covariance)
    return np.asarray(
        np.vstack([half, -half]) @ (vectors * np.sqrt(values * len(half))) @ vectors.T
    )

"""The MSE of φ(X₁) + ψ(X₂) from held-out data, without a labeled pair.

Expanding the square leaves terms that each involve two of (X₁, X₂, Y):

    MSE = E‖Y − φ‖² + E‖Y − ψ‖² − E‖Y‖² + 2 E[φᵀψ]

so each is a mean over one of the sets. The estimate is unbiased in every world.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_core.numerics.checks import check_same
from mdreg_core.sets import Inputs, TrainingSets, UnidentifiedError, lone_domain

if TYPE_CHECKING:
    from mdreg_core.model import Model


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error."""

    value: float
    stderr: float


@dataclass(frozen=True)
class Terms:
    """Each row's share of the estimate, for labeled1, labeled2, unlabeled and labeled_pairs.

    Subtract two models' terms on the same sets for a paired comparison.
    """

    shares: tuple[Array, ...]

    def __sub__(self, other: Terms) -> Terms:
        return Terms(tuple(a - b for a, b in zip(self.shares, other.shares, strict=True)))

    def estimate(self) -> Estimate:
        """The sets are independent, so their variances add. One row alone shows no spread."""
        used = [shares for shares in self.shares if shares.any()]
        variance = sum(len(s) * s.var(ddof=1) if len(s) > 1 else s[0] ** 2 for s in used)
        return Estimate(float(sum(s.sum() for s in used)), float(np.sqrt(variance)))


def mse_terms(model: Model, sets: TrainingSets, inputs: Inputs = "both") -> Terms:
    """The terms of a model's MSE when it predicts from `inputs`."""
    if not isinstance(sets, TrainingSets):
        raise ValueError(f"held_out must be a TrainingSets, but held {type(sets).__name__}")
    outputs = {"the held-out y": sets.targets[0].shape[1]}
    check_same("columns", outputs | {"the training y": len(model.mean)})
    domain = lone_domain(inputs)
    if domain is not None:
        return _one_domain_terms(model, sets, domain, fused=False)
    used = [domain for domain in (0, 1) if model.uses(domain)]
    if len(used) == 2:
        return _fused_terms(model, sets)
    return _one_domain_terms(
        model, sets, used[0] if used else int(not len(sets.labels(0)[1])), True
    )


def _one_domain_terms(model: Model, sets: TrainingSets, domain: int, fused: bool) -> Terms:
    x, y = _labels(sets, domain)
    given = [x, None] if domain == 0 else [None, x]
    if fused:  # The other domain has no effect, so any of its examples will do.
        given[1 - domain] = np.repeat(model.sample[1 - domain][:1], len(x), axis=0)
    errors = _squares(y - model.predict(*given).reshape(y.shape)) / len(y)
    shares = [np.zeros(len(s[0])) for s in (*sets.labeled, sets.unlabeled, sets.labeled_pairs)]
    shares[domain], shares[3] = np.split(errors, [len(sets.labeled[domain][1])])
    return Terms(tuple(shares))


def _fused_terms(model: Model, sets: TrainingSets) -> Terms:
    labels = [_labels(sets, domain) for domain in (0, 1)]
    pairs = len(sets.unlabeled[0]) + len(sets.labeled_pairs[0])
    if not pairs:
        raise UnidentifiedError(
            "The MSE cannot be estimated: the held-out sets have no pairs (x1, x2), "
            "which alone show how much the two domains' predictions overlap"
        )
    # Centring changes no expectation, and keeps a large mean from swamping the terms.
    centre = model.mean

    def part(domain: int, x: Array) -> Array:
        values = model.psi(x) if domain else model.phi(x) - centre
        return values.reshape(len(x), len(centre))

    all_labels = sum(len(y) for y in sets.targets)
    shares = []
    on_labeled_pairs = _squares(sets.labeled_pairs[2] - centre) / all_labels
    for domain, (x, y) in enumerate(labels):
        y, own = y - centre, len(sets.labeled[domain][1])
        gains = (_squares(y - part(domain, x)) - _squares(y)) / len(y)
        shares.append(gains[:own] + _squares(y[:own]) / all_labels)
        on_labeled_pairs += gains[own:]
    overlaps = [
        2 * (part(0, x1) * part(1, x2)).sum(axis=1) / pairs
        for x1, x2 in (sets.unlabeled, sets.labeled_pairs[:2])
    ]
    return Terms((*shares, overlaps[0], on_labeled_pairs + overlaps[1]))


def _labels(sets: TrainingSets, domain: int) -> tuple[Array, Array]:
    x, y = sets.labels(domain)
    if not len(y):
        raise UnidentifiedError(
            f"The MSE cannot be estimated: the prediction depends on x{domain + 1}, and the "
            f"held-out sets have no labeled example of it (labeled{domain + 1} is empty)"
        )
    return x, y


def _squares(values: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", values, values))

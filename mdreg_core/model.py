"""A fitted model: its predictions from all the domains or some, and its parts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.evaluation.holdout import Estimate, Scored, loss_terms
from mdreg_core.few_labels.link import Link
from mdreg_core.methods import METHODS, Naive
from mdreg_core.moments import Moments, Solution, Span, features
from mdreg_core.numerics.arrays import Array, reciprocal, solve_gram
from mdreg_core.numerics.checks import Layout, check_same
from mdreg_core.sets import Domains, Sets, present
from mdreg_core.theorem2 import FromSomeDomains, average_out


@dataclass(frozen=True, eq=False)
class Model:
    """ρ = φ(x₁) + ψ(x₂) + …, as `fit` returns it. A pickled model holds no training row."""

    method: str
    classes: tuple[str, ...]
    names: Sequence[str] = field(repr=False)
    unlabeled_domains: Domains = field(repr=False)  # They have the class {0}.
    layouts: Sequence[Layout] = field(repr=False)
    target: Layout = field(repr=False)
    scalar_target: bool = field(repr=False)
    span: Span = field(repr=False)
    moments: Moments = field(repr=False)
    fused: Solution = field(repr=False)
    own_fits: dict[int, tuple[Solution, Array]] = field(repr=False)  # of a naive method
    pairs: Sequence[Array] | None = field(repr=False)  # a sample, for Theorem 2 on first use
    link: Link | None = field(default=None, repr=False)  # for loss="log"
    _predictors: dict[Domains, FromSomeDomains] = field(default_factory=dict, repr=False)

    def predict(
        self, x1: ArrayLike | None = None, x2: ArrayLike | None = None, *others: ArrayLike | None
    ) -> Array:
        """Predict from all the domains (Theorem 1), or from those that are given (Theorem 2).

        `predict(x1, x2)`, `predict(x2=x2)`, or with three domains `predict(a, None, c)`.
        """
        x = self._checked(x1, x2, *others)
        shown = present(x)
        values = self._predictor(shown)(x)
        if self.link is None:
            return self._shaped(values)
        hidden = self._solution(shown).slopes[~self.moments.mask(shown)]
        return self.link.probabilities(values, hidden.T @ self.moments.missed(shown) @ hidden)

    def parts(self, *x: ArrayLike | None) -> list[Array | None]:
        """Each given domain's term of ρ, with mean zero. For loss="log" they are logits."""
        checked = self._checked(*x)
        return [
            v if v is None else self._shaped(self.term(k, checked)) for k, v in enumerate(checked)
        ]

    def phi(self, x1: ArrayLike) -> Array:
        """φ(x₁), the part of the fused prediction from domain 1. It carries the mean."""
        return self._shaped(self.baseline + self.term(0, self._checked(x1)))

    def psi(self, x2: ArrayLike) -> Array:
        """ψ(x₂), the part from domain 2, with mean zero over the pairs."""
        return self._shaped(self.term(1, self._checked(None, x2)))

    def innovation(self, x1: ArrayLike, x2: ArrayLike) -> Array:
        """W = b(x₂) − P_𝒜 b(x₂) of equation (10): what 𝒜 cannot predict of ℬ's columns.

        One column for each of ℬ's; those that are columns of x₂ are in its units.
        """
        x, (a, b, *_) = self._checked(x1, x2), self.moments.blocks
        mean, gram = self.moments.mean, self.moments.covariance
        first, second = (features(self.span.bases[k], self.span.inputs(k, x)) for k in (0, 1))
        innovation = second - mean[:, b]
        if self.class1 != "constant":
            innovation -= (first - mean[:, a]) @ solve_gram(gram[a, a], gram[a, b])
        spread = self.span.bases[1].scaler.spread[: x[1].shape[1]]
        innovation[:, : len(spread)] *= spread
        return innovation

    def estimate_mse(self, held_out: Sets, inputs: Scored = "both") -> Estimate:
        """The MSE, summed over outputs, from sets not used in fitting. It needs no complete row."""
        if self.link is not None:
            raise ValueError("This model was fitted with loss='log': call estimate_loss")
        return self.estimate_loss(held_out, inputs)

    def estimate_loss(self, held_out: Sets, inputs: Scored = "both") -> Estimate:
        """As `estimate_mse`, for the loss that the model was fitted with."""
        return loss_terms(self, held_out, inputs).estimate()

    @property
    def class1(self) -> str:
        return self.classes[0]

    @property
    def class2(self) -> str:
        return self.classes[:2][-1]

    @property
    def mean(self) -> Array:
        """The estimate of E[Y]: the prediction when no domain is seen."""
        return self._mean[0] if self.link is None else self.link.shares

    @property
    def baseline(self) -> Array:
        """What the `parts` are added to."""
        return self._mean if self.link is None else self.link(self._mean)

    @property
    def linear_form(self) -> tuple[Array, list[Array]] | None:
        """The intercept, and each domain's slopes in its units; None unless all are linear."""
        if any(basis.curves or basis.transform for basis in self.span.bases):
            return None
        intercept, slopes = self.fused.intercept, []
        for basis, block in zip(self.span.bases, self.moments.blocks, strict=True):
            slopes.append(reciprocal(basis.scaler.spread)[:, None] * self.fused.slopes[block])
            intercept = intercept - basis.scaler.mean @ slopes[-1]
        if self.link is None:
            return intercept[0], slopes
        return self.link(intercept)[0], [each @ self.link.slopes for each in slopes]

    @property
    def canonical_correlations(self) -> Array:
        """Canonical correlations of the first two classes over the pairs, largest first."""
        return self.moments.canonical_correlations

    @property
    def used(self) -> Domains:
        """The domains that the fused prediction depends on."""
        return tuple(k for k, b in enumerate(self.moments.blocks) if self.fused.slopes[b].any())

    def term(self, domain: int, x: Sequence[Any]) -> Array:
        """One of the `parts`, for checked arrays, with a column for each output."""
        block = self.moments.blocks[domain]
        slopes = self.fused.slopes[block]
        slopes = slopes if self.link is None else slopes @ self.link.slopes
        values = self.span.bases[domain].combine(self.span.inputs(domain, x), slopes)
        return np.asarray(values - self.moments.mean[:, block] @ slopes)

    def __getstate__(self) -> dict[str, Any]:
        """Learn now what the sample of pairs is kept for, so that it need not be saved."""
        for domain in range(len(self.classes)) if self.pairs else ():
            self._predictor((domain,))
        return vars(self) | {"pairs": None}

    @property
    def _mean(self) -> Array:
        return np.asarray(self.fused.intercept + self.moments.mean @ self.fused.slopes)

    def _solution(self, shown: Domains) -> Solution:
        """A naive method mixes the fits of the domains that are shown, if it uses any of them."""
        rule = METHODS[self.method]
        fits = {k: fit for k, fit in self.own_fits.items() if k in shown and k in self.used}
        if isinstance(rule, Naive) and fits and not set(self.used) <= set(shown):
            return rule.blend(fits, self._mean)
        return self.fused

    def _predictor(self, shown: Domains) -> FromSomeDomains:
        if shown not in self._predictors:
            rho, impute = self._solution(shown), METHODS[self.method].imputes
            found = average_out(self.span, self.moments, rho, shown, self.pairs, impute)
            self._predictors[shown] = found
        return self._predictors[shown]

    def _checked(self, *given: ArrayLike | None) -> list[Any]:
        shown, count = present(given), len(self.layouts)
        if not shown:
            raise ValueError("predict needs x1, x2 or both, but every domain was None")
        if shown[-1] >= count:
            raise ValueError(f"The model has {count} domains, but {shown[-1] + 1} were given")
        if (shared := self.span.shared) is not None and shared not in shown:
            raise ValueError(f"Every row must have the shared domain, {self.names[shared]}")
        x = {k: self.layouts[k].read(given[k], self.names[k]) for k in shown}
        check_same("rows", {self.names[k]: len(values) for k, values in x.items()})
        return [x.get(k) for k in range(count)]

    def _shaped(self, values: Array) -> Array:
        return values[:, 0] if self.scalar_target else values

"""The loss of a prediction f₀ + f₁(X₁) + … + f_K(X_K) from held-out sets, with no complete row.

The squared loss and the log loss are both linear in Y, up to a term without f. So

    E ℓ(Y, f) = E ℓ(Y, f₀) + Σₖ E[ℓ(Y, f₀ + fₖ) − ℓ(Y, f₀)] + overlap,

where the k-th term needs only labels of domain k, and the overlap needs no label. For the squared
loss the overlap is 2 Σ_{j<k} E[fⱼᵀfₖ], which needs only two domains at a time. The estimate is
unbiased in every world. f₀ is the mean, plus the term of a shared domain if there is one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal, Protocol

import numpy as np

from mdreg_core.few_labels.link import Link
from mdreg_core.moments import Span
from mdreg_core.numerics.arrays import Array, log_sum_exp
from mdreg_core.numerics.checks import Layout, check_same
from mdreg_core.sets import Domains, Examples, Inputs, Sets, UnidentifiedError, lone_domain

# What the model predicts from. With "own", each labeled row is predicted from all that it shows.
Scored = Inputs | Literal["own"] | Domains


class Fitted(Protocol):
    """What this module needs of a model."""

    @property
    def layouts(self) -> Sequence[Layout]: ...
    @property
    def target(self) -> Layout: ...
    @property
    def span(self) -> Span: ...
    @property
    def link(self) -> Link | None: ...
    @property
    def baseline(self) -> Array: ...
    @property
    def used(self) -> Domains: ...
    def term(self, domain: int, x: Sequence[Any]) -> Array: ...
    def predict(self, *x: Any) -> Array: ...


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error."""

    value: float
    stderr: float


@dataclass(frozen=True)
class Terms:
    """Each row's share of the estimate, in one array for each set.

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


def loss_terms(model: Fitted, sets: Sets, inputs: Scored = "both") -> Terms:
    """The terms of a model's loss when it predicts from `inputs`."""
    if not isinstance(sets, Sets):
        raise ValueError(f"held_out must be a TrainingSets or Sets, but held {type(sets).__name__}")
    tally = _Tally(model, sets)
    if inputs == "both":
        _add_fused(tally, model)
        return Terms(tuple(tally.shares))
    given = (
        ()
        if inputs == "own"
        else inputs
        if isinstance(inputs, tuple)
        else (lone_domain(inputs) or 0,)
    )

    def losses(each: Examples) -> Array:
        x = [values if k in (given or each.shown) else None for k, values in enumerate(each.x)]
        predictions = model.predict(*x).reshape(each.y.shape)
        if model.link is None:
            return _squared_loss(each.y, predictions)
        return _log_loss(each.y, np.log(predictions.clip(np.finfo(float).tiny)))

    tally.add_mean(losses, given, labeled=True)
    return Terms(tuple(tally.shares))


def _add_fused(tally: _Tally, model: Fitted) -> None:
    loss, shared = _squared_loss if model.link is None else _log_loss, model.span.shared
    used = tuple(k for k in model.used if k != shared)
    terms = {
        each: {k: model.term(k, each.x) for k in each.shown if k in used or k == shared}
        for each in tally.examples
    }

    def at(each: Examples, domains: Domains) -> Array:
        parts = [terms[each][k] for k in (*domains, shared) if k is not None]
        f = model.baseline + sum(parts, np.zeros((len(each), 1)))
        # Y cancels from the overlap, so any value will do for an unlabeled row.
        return loss(np.broadcast_to(model.baseline, f.shape) if each.y is None else each.y, f)

    if len(used) == 1:
        tally.add_mean(lambda each: at(each, used), used, labeled=True)
        return
    tally.add_mean(lambda each: at(each, ()), (), labeled=True)
    for k in used:
        tally.add_mean(lambda each, k=k: at(each, (k,)) - at(each, ()), (k,), labeled=True)

    for group in combinations(used, 2) if model.link is None or not used else [used]:

        def overlap(each: Examples, group: Domains = group) -> Array:
            apart = sum(at(each, (k,)) for k in group) - (len(group) - 1) * at(each, ())
            return at(each, group) - apart

        tally.add_mean(overlap, group, labeled=False)


class _Tally:
    """The held-out rows, in the model's order of columns, and their shares of the estimate."""

    def __init__(self, model: Fitted, sets: Sets) -> None:
        check_same("domains", {"held_out": len(sets.names), "the model": len(model.layouts)})
        check_same(
            "columns", {"the held-out y": sets.target.width, "the training y": model.target.width}
        )
        self.sets, self.examples = sets, []
        layouts = list(zip(model.layouts, sets.layouts, sets.names, strict=True))
        for each in sets.examples:
            x = [
                values if values is None else wanted.align(values, found, name)
                for values, (wanted, found, name) in zip(each.x, layouts, strict=True)
            ]
            y = None if each.y is None else model.target.align(each.y, sets.target, "y")
            self.examples.append(Examples(x, y, each.row_weights[:, 0]))
        self.shares = [np.zeros(len(each)) for each in self.examples]

    def add_mean(self, values: Callable[..., Array], domains: Domains, labeled: bool) -> None:
        """Add the mean of `values` over the rows that show these domains, and a label if asked."""
        found = {
            position: each
            for position, each in enumerate(self.examples)
            if set(domains) <= set(each.shown) and (each.y is not None or not labeled)
        }
        count = sum(each.weights.sum() for each in found.values())
        if not count:
            names = " and ".join(self.sets.names[k] for k in domains)
            lack = (
                f"labeled example of {names}" if labeled else f"pairs, which show {names} together"
            )
            empty = f" ({self.sets.title(min(found))} is empty)" if found else ""
            raise UnidentifiedError(
                f"The loss cannot be estimated: the held-out sets have no {lack}{empty}"
            )
        for position, each in found.items():
            if len(each):
                self.shares[position] += each.weights * values(each) / count


def _squared_loss(y: Array, f: Array) -> Array:
    errors = y - f
    return np.asarray(np.einsum("ij,ij->i", errors, errors))


def _log_loss(y: Array, logits: Array) -> Array:
    return np.asarray(log_sum_exp(logits) - np.einsum("ij,ij->i", y, logits))

"""`fit`: from the sets to a model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from mdreg_core.classes import ADAPTIVE, Basis, ClassSpec, check_class, custom_basis, make_basis
from mdreg_core.few_labels.link import Link, normal_draws
from mdreg_core.few_labels.rows import usable_rows
from mdreg_core.methods import METHODS, Naive, Solver
from mdreg_core.model import Model
from mdreg_core.moments import Labeled, Moments, Solution, Span
from mdreg_core.numerics.arrays import Array, sample_rows, seeded_rows
from mdreg_core.numerics.checks import check_choice, check_same
from mdreg_core.numerics.columns import WAVE
from mdreg_core.numerics.scaling import Scaler
from mdreg_core.sets import Examples, Sets, TrainingSets, UnidentifiedError
from mdreg_core.theorem2 import KEPT_PAIRS

LINK_ROWS = 2_000
# With so many pairs, L labels count as at least 0.985 L (see few_labels/likelihood.py).
PAIRS_A_LABEL, LEAST_PAIRS = 20, 20_000


def fit(
    sets: Sets,
    method: str = "minimax",
    class1: ClassSpec = ADAPTIVE,
    class2: ClassSpec = ADAPTIVE,
    *,
    classes: Sequence[ClassSpec] | None = None,
    loss: str = "squared",
) -> Model:
    """Fuse domains that were never labeled together.

    sets: a `TrainingSets`, or `Sets` for any number of domains. A domain without labels has the
        class {0}, as in Section 3.1.
    method: a name in `METHODS`.
    class1, class2: "auto", a name in `CLASSES`, a function from examples to basis columns, or a
        scikit-learn transformer. `class2` serves every domain after the first.
    classes: one class for each domain, in place of those two.
    loss: "squared", or "log" to predict probabilities from one-hot labels.

        model = fit(TrainingSets((x1, y1), (x2, y2), (u1, u2)), class1="linear", class2="linear")
        model.predict(u1, u2)
    """
    return fit_each(sets, [method], class1, class2, classes=classes, loss=loss)[method]


def fit_each(
    sets: Sets,
    methods: Sequence[str],
    class1: ClassSpec = ADAPTIVE,
    class2: ClassSpec = ADAPTIVE,
    *,
    classes: Sequence[ClassSpec] | None = None,
    loss: str = "squared",
) -> dict[str, Model]:
    """`fit` for several methods, with one pass over the pairs."""
    if not isinstance(sets, Sets):
        raise ValueError(f"sets must be a TrainingSets or Sets, but held {type(sets).__name__}")
    specs = [class1, *[class2] * (len(sets.names) - 1)] if classes is None else list(classes)
    _check_request(sets, methods, specs, loss)
    examples = usable_rows(sets.examples, drop_wild=ADAPTIVE in specs)
    labeled = [each for each in examples if each.y is not None]
    unlabeled = tuple(k for k in range(len(specs)) if not any(k in e.shown for e in labeled))
    pairs = _pairs(sets, examples, unlabeled)

    target = Scaler.of([each.y for each in labeled])
    span = Span([_basis(sets, examples, k, s, target) for k, s in enumerate(specs)], sets.shared)
    labels = sum(map(len, labeled))
    moments = Moments.of(span, _enough(pairs, span, labels))
    columns = [Labeled(e.shown, span.columns(e.x), target(e.y), e.weights) for e in labeled]
    constant = tuple(k for k, spec in enumerate(specs) if spec == "constant")
    solve = Solver(moments, columns, constant, sets.shared)

    def restored(solution: Solution) -> Solution:
        return Solution(target.restore(solution.intercept), target.spread * solution.slopes)

    sample = None
    if all(len(each.shown) == len(specs) for each in pairs):
        sample = [sample_rows([e.x[k] for e in pairs], KEPT_PAIRS) for k in range(len(specs))]
    models = {}
    for method in methods:
        own = solve.problem.own_fits if isinstance(METHODS[method], Naive) else {}
        model = Model(
            method=method,
            classes=tuple(
                "constant" if k in constant else b.name for k, b in enumerate(span.bases)
            ),
            names=sets.names,
            unlabeled_domains=unlabeled,
            layouts=sets.layouts,
            target=sets.target,
            scalar_target=sets.scalar_target,
            span=span,
            moments=moments,
            fused=restored(solve(method)),
            own_fits={k: (restored(solve.widen(fit)), error) for k, (fit, error) in own.items()},
            pairs=sample if sets.shared is None else None,
        )
        if loss == "log":
            count = sum(each.count for each in columns)
            model = replace(model, link=Link.of(*_outputs(model, pairs if sample else []), count))
        models[method] = model
    return models


def _check_request(sets: Sets, methods: Sequence[str], specs: list[ClassSpec], loss: str) -> None:
    check_same("domains", {"classes": len(specs), "sets": len(sets.names)})
    for method in methods:
        check_choice("method", method, METHODS)
        if METHODS[method].imputes and len(specs) != 2:
            raise ValueError(f"method={method!r} needs two domains, but there are {len(specs)}")
    check_choice("loss", loss, ("squared", "log"))
    if loss == "log":
        y = np.vstack(sets.targets)
        if sets.scalar_target or (y < 0).any() or not np.allclose(y.sum(axis=1), 1):
            raise ValueError("loss='log' needs one-hot labels: a column for each class")
    for domain, spec in enumerate(specs):
        check_class(spec, sets.layouts[domain].width, f"class{domain + 1}")


def _pairs(sets: Sets, examples: list[Examples], unlabeled: Sequence[int]) -> list[Examples]:
    """The sets that relate the domains.

    Moments from complete rows alone are sure to fit together, so those are used unless the two
    domains that meet least often meet twice as often in all the sets.
    """
    domains = range(len(sets.names))
    meetings = {
        (j, k): sum(len(each) for each in examples if j in each.shown and k in each.shown)
        for j, k in combinations(domains, 2)
    }
    if isinstance(sets, TrainingSets) and not meetings[0, 1]:
        raise UnidentifiedError(
            "unlabeled holds no pairs (x1, x2), and only pairs relate the domains"
        )
    for (j, k), count in meetings.items():
        if not count and j not in unlabeled and k not in unlabeled:
            raise UnidentifiedError(
                f"No row has both {sets.names[j]} and {sets.names[k]}, so nothing shows how much "
                "they overlap. Add rows that have both, even without labels, or leave one out"
            )
    for k in domains:
        if not any(k in each.shown for each in examples):
            raise UnidentifiedError(f"No row has {sets.names[k]}")
    complete = [each for each in examples if len(each.shown) == len(domains)]
    enough = complete and 2 * sum(map(len, complete)) >= min(meetings.values(), default=0)
    return complete if enough else examples


def _enough(pairs: list[Examples], span: Span, labels: int) -> list[Examples]:
    """The adaptive class's curves are costly, so they are computed on a sample of a large set."""
    if not any(WAVE in basis.kinds for basis in span.bases):
        return pairs
    most = max(PAIRS_A_LABEL * labels, LEAST_PAIRS)
    return [
        each if len(each) <= most else each.take(seeded_rows(len(each), most)) for each in pairs
    ]


def _basis(
    sets: Sets, examples: list[Examples], domain: int, spec: ClassSpec, target: Scaler
) -> Basis:
    """A domain's class. One that Theorem 1 leaves out still serves Theorem 2."""
    own = [each for each in examples if domain in each.shown]
    labeled = [i for i, each in enumerate(own) if each.y is not None]
    if isinstance(spec, str) and spec != ADAPTIVE and (spec == "constant" or not labeled):
        spec = "linear"
    x, borrowed = [each.x[domain] for each in own], 0
    if sets.shared not in (None, domain) and isinstance(spec, str) and spec != "linear":
        x = [np.hstack([each.x[domain], each.x[sets.shared]]) for each in own]
        borrowed = x[0].shape[1] - sets.layouts[domain].width
    if isinstance(spec, str):
        check_class(spec, x[0].shape[1], f"class{domain + 1}")
        if spec != ADAPTIVE:
            return make_basis(spec, x, None, borrowed)
    known = np.vstack([x[0][:0], *(x[i] for i in labeled)])
    y = np.vstack([np.empty((0, sets.target.width)), *(own[i].y for i in labeled)])
    if isinstance(spec, str):
        return make_basis(spec, x, (known, target(y)), borrowed)
    return custom_basis(spec, x, (known, y), f"class{domain + 1}")


def _outputs(model: Model, complete: list[Examples]) -> tuple[Array, Array]:
    """Values of the fused prediction, and weights. With no complete row, they are normal draws."""
    if not complete:
        slopes = model.fused.slopes
        draws = normal_draws(slopes.T @ model.moments.covariance @ slopes, LINK_ROWS)
        return model.mean + draws, np.ones((len(draws), 1))
    x = [sample_rows([each.x[k] for each in complete], LINK_ROWS) for k in complete[0].shown]
    weights = [each.row_weights for each in complete]
    return model.baseline + sum(model.term(k, x) for k in range(len(x))), sample_rows(
        weights, LINK_ROWS
    )

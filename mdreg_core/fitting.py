"""`fit`: from the three sets to a model."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from mdreg_core.classes import Basis, ClassSpec, check_class, custom_basis, make_basis
from mdreg_core.few_labels.selection import choose_basis
from mdreg_core.methods import METHODS, method_from_one_domain
from mdreg_core.model import Model
from mdreg_core.moments import Labeled, PairMoments, Problem, Solution, features
from mdreg_core.numerics.arrays import Array, seeded_rows
from mdreg_core.numerics.checks import check_choice
from mdreg_core.numerics.scaling import Scaler
from mdreg_core.sets import TrainingSets, UnidentifiedError

# A model keeps a copy of this many pairs at most, to learn curves for one-domain prediction.
KEPT_PAIRS = 10_000


def fit(
    sets: TrainingSets,
    method: str = "minimax",
    class1: ClassSpec = "linear",
    class2: ClassSpec = "linear",
) -> Model:
    """Fuse two domains that were never labeled together.

    `method` is a name in `METHODS`. Each class is a name in `CLASSES`, "auto", a function from
    examples to basis columns, or a scikit-learn transformer. A domain without labels has the
    class {0}, as in Section 3.1.
    """
    return fit_each(sets, [method], class1, class2)[method]


def fit_each(
    sets: TrainingSets, methods: Sequence[str], class1: ClassSpec, class2: ClassSpec
) -> dict[str, Model]:
    """`fit` for several methods, with one pass over the pairs."""
    if not isinstance(sets, TrainingSets):
        raise ValueError(f"sets must be a TrainingSets, but held {type(sets).__name__}")
    for method in methods:
        check_choice("method", method, METHODS)
    pairs = [sets.unlabeled, sets.labeled_pairs[:2]]
    if not any(len(x1) for x1, _ in pairs):
        raise UnidentifiedError(
            "unlabeled holds no pairs (x1, x2), and only pairs relate the domains"
        )
    for domain, spec in enumerate((class1, class2)):
        check_class(spec, sets.unlabeled[domain].shape[1], f"class{domain + 1}")

    target = Scaler.of(sets.targets)
    bases = _basis(sets, 0, class1, target), _basis(sets, 1, class2, target)
    moments = PairMoments.of(bases, pairs)

    x1, x2, y = sets.labeled_pairs
    both = Labeled(np.hstack([features(bases[0], x1), features(bases[1], x2)]), target(y))
    set1, set2 = (
        Labeled(features(bases[i], x), target(y)) for i, (x, y) in enumerate(sets.labeled)
    )
    constant = [class1 == "constant", class2 == "constant"]
    solve = solver(moments, (set1, set2), both if both.count else None, constant)

    def solution(name: str) -> Solution:
        return Solution(target.restore(solve(name).intercept), target.spread * solve(name).slopes)

    def alone(method: str, domain: int) -> Solution:
        labels = (set1, set2)[domain].count + both.count
        return solution(method_from_one_domain(method, domain, labels))

    sample = _kept(pairs, 0), _kept(pairs, 1)
    return {
        method: Model(
            method=method,
            class1=bases[0].name if class1 != "constant" else "constant",
            class2=bases[1].name if class2 != "constant" else "constant",
            bases=bases,
            moments=moments,
            fused=solution(method),
            alone=(alone(method, 0), alone(method, 1)),
            sample=sample,
            scalar_target=sets.scalar_target,
        )
        for method in methods
    }


def solver(
    moments: PairMoments,
    labeled: tuple[Labeled, Labeled],
    labeled_pairs: Labeled | None,
    constant: Sequence[bool],
) -> Callable[[str], Solution]:
    """Solves by method name, for one fit or a batch.

    The features of a domain with no labels, or with the constant class, get zero slopes.
    """
    keep = [not constant[i] and (labeled[i].count > 0 or bool(labeled_pairs)) for i in (0, 1)]
    kept = np.repeat(keep, [moments.width1, len(moments.curved) - moments.width1])
    set1, set2 = (s if keep[i] else Labeled(s.x[..., :0], s.y) for i, s in enumerate(labeled))
    both = labeled_pairs and Labeled(labeled_pairs.x[..., kept], labeled_pairs.y)
    problem = Problem(moments.only(*keep), (set1, set2), both)

    @cache
    def solve(name: str) -> Solution:
        solution = METHODS[name].solve(problem)
        slopes = np.zeros((*solution.slopes.shape[:-2], len(kept), solution.slopes.shape[-1]))
        slopes[..., kept, :] = solution.slopes
        return Solution(solution.intercept, slopes)

    return solve


def _basis(sets: TrainingSets, domain: int, spec: ClassSpec, target: Scaler) -> Basis:
    """A domain's class. One that Theorem 1 leaves out still serves Theorem 2, as a linear one."""
    examples = sets.features(domain)
    x, y = sets.labels(domain)
    if not isinstance(spec, str):
        return custom_basis(spec, examples, (x, y), f"class{domain + 1}")
    if spec == "constant" or not len(y):
        check_class("linear", x.shape[1], f"class{domain + 1}")
        return make_basis("linear", examples)
    if spec == "auto":
        return choose_basis(examples, x, target(y))
    return make_basis(spec, examples)


def _kept(pairs: list[tuple[Array, ...]], domain: int) -> Array:
    first, second = (pair[domain] for pair in pairs)
    rows = seeded_rows(len(first) + len(second), KEPT_PAIRS)
    return np.vstack(
        [first[rows[rows < len(first)]], second[rows[rows >= len(first)] - len(first)]]
    )

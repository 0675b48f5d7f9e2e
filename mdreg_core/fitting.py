"""`fit`: from the three sets to a model."""

import numpy as np

from .arrays import Array, seeded_rows
from .checks import check_choice
from .classes import Basis, ClassSpec, check_class, make_basis
from .methods import METHODS, method_from_one_domain
from .model import Model
from .moments import Labeled, PairMoments, Problem, Solution, features
from .scaling import Scaler
from .selection import choose_basis
from .sets import TrainingSets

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
    if not isinstance(sets, TrainingSets):
        raise ValueError(f"sets must be a TrainingSets, but held {type(sets).__name__}")
    check_choice("method", method, METHODS)
    pairs = [sets.unlabeled, sets.labeled_pairs[:2]]
    if not any(len(x1) for x1, _ in pairs):
        raise ValueError("unlabeled holds no pairs (x1, x2), and only pairs relate the domains")
    for domain, spec in enumerate((class1, class2)):
        check_class(spec, sets.unlabeled[domain].shape[1], f"class{domain + 1}")

    target = Scaler.of(sets.targets)
    bases = _basis(sets, 0, class1, target), _basis(sets, 1, class2, target)
    labeled = [len(sets.labels(domain)[1]) > 0 for domain in (0, 1)]
    used = [labeled[0] and class1 != "constant", labeled[1] and class2 != "constant"]
    moments = PairMoments.of(bases, pairs)

    def shown(domain: int, x: Array) -> Array:
        return features(bases[domain], x) if used[domain] else x[:, :0]

    x1, x2, y = sets.labeled_pairs
    set1, set2 = (Labeled(shown(i, x), target(y)) for i, (x, y) in enumerate(sets.labeled))
    both = Labeled(np.hstack([shown(0, x1), shown(1, x2)]), target(y)) if len(y) else None
    problem = Problem(moments.only(*used), (set1, set2), both)

    def solve(name: str) -> Solution:
        solution = METHODS[name].solve(problem)
        slopes = np.zeros((len(moments.curved), len(target.mean)))
        slopes[np.repeat(used, [len(basis.curved) for basis in bases])] = solution.slopes
        return Solution(target.restore(solution.intercept), target.spread * slopes)

    names = [method, *(method_from_one_domain(method, i, labeled[i]) for i in (0, 1))]
    solutions = {name: solve(name) for name in set(names)}
    return Model(
        method=method,
        class1=bases[0].name if class1 != "constant" else "constant",
        class2=bases[1].name if class2 != "constant" else "constant",
        bases=bases,
        moments=moments,
        fused=solutions[method],
        alone=(solutions[names[1]], solutions[names[2]]),
        sample=(_kept(pairs, 0), _kept(pairs, 1)),
        scalar_target=sets.scalar_target,
    )


def _basis(sets: TrainingSets, domain: int, spec: ClassSpec, target: Scaler) -> Basis:
    """A domain's class. One that Theorem 1 leaves out still serves Theorem 2, as a linear one."""
    examples = sets.features(domain)
    x, y = sets.labels(domain)
    if spec == "constant" or (isinstance(spec, str) and not len(y)):
        check_class("linear", x.shape[1], f"class{domain + 1}")
        return make_basis("linear", examples)
    if spec == "auto":
        return choose_basis(examples, x, target(y))
    return make_basis(spec, examples, f"class{domain + 1}")


def _kept(pairs: list[tuple[Array, ...]], domain: int) -> Array:
    first, second = (pair[domain] for pair in pairs)
    rows = seeded_rows(len(first) + len(second), KEPT_PAIRS)
    return np.vstack(
        [first[rows[rows < len(first)]], second[rows[rows >= len(first)] - len(first)]]
    )

"""The one table of methods, naive and minimax."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from mdreg_core.few_labels.posterior import posterior_mean
from mdreg_core.moments import Labeled, Moments, Problem, Solution, widened
from mdreg_core.sets import Domains
from mdreg_core.theorem1 import plug_in, plug_in_least_squares


@dataclass(frozen=True)
class Minimax:
    """An estimate of ρ* = P_𝒞 Y. With known moments all of these are ρ* itself."""

    solve: Callable[[Problem], Solution]
    # From one domain: put in the missing one's mean, in place of averaging ρ* over it.
    imputes: bool = False


@dataclass(frozen=True)
class Naive:
    """Mean + w₁(φ* − mean) + w₂(ψ* − mean) + …, with weights from the domains' own errors."""

    weights: Callable[..., Sequence[Any]]
    imputes = False

    def mix(self, errors: dict[int, Any]) -> dict[int, Any]:
        """The weight of each labeled domain. A lone labeled domain gets all of it."""
        if len(errors) == 1:
            return dict.fromkeys(errors, 1.0)
        weights = self.weights(*(error + 1e-30 for error in errors.values()))
        return dict(zip(errors, weights, strict=True))

    def blend(self, fits: dict[int, tuple[Solution, Any]], mean: Any) -> Solution:
        weights = self.mix({k: error for k, (_, error) in fits.items()})
        intercept = mean + sum(w * (fits[k][0].intercept - mean) for k, w in weights.items())
        slopes: Any = sum(w * fits[k][0].slopes for k, w in weights.items())
        return Solution(intercept, slopes)

    def solve(self, problem: Problem) -> Solution:
        return self.blend(problem.own_fits, problem.target_mean)


def _only(domain: int) -> Naive:
    return Naive(lambda *errors: [float(k == domain) for k in range(len(errors))])


METHODS: dict[str, Minimax | Naive] = {
    "minimax": Minimax(posterior_mean),
    "plug-in": Minimax(plug_in),
    "plug-in-ls": Minimax(plug_in_least_squares),
    "impute": Minimax(posterior_mean, imputes=True),
    "average": Naive(lambda *errors: [1 / len(errors)] * len(errors)),
    "weighted-average": Naive(lambda *errors: [1 / sum(e / f for f in errors) for e in errors]),
    "sum": Naive(lambda *errors: [1.0] * len(errors)),
    "domain1": _only(0),
    "domain2": _only(1),
}


def method_from_one_domain(method: str, domain: int, labels: int) -> str:
    """The method whose average over the missing domain is `method`'s prediction from this one.

    A naive method falls back on the fit of the domain that is present. If it has no such fit, it
    is the other domain's fit already, and averaging that is equation (15).
    """
    own, other = f"domain{domain + 1}", f"domain{2 - domain}"
    return own if isinstance(METHODS[method], Naive) and labels and method != other else method


class Solver:
    """Solves by method name, for one fit or a batch.

    The columns of a domain that has no labels, or is listed as `constant`, get zero slopes.
    """

    def __init__(
        self,
        moments: Moments,
        labeled: Sequence[Labeled],
        constant: Domains = (),
        shared: int | None = None,
    ) -> None:
        labeled = [s for s in labeled if s.count]
        domains = tuple({k for s in labeled for k in s.shown if k not in constant})
        self.kept = moments.mask(domains)
        if constant:
            labeled = [
                Labeled(s.shown, s.x[..., self.kept[moments.mask(s.shown)]], s.y, s.weights)
                for s in labeled
            ]
        self.problem = problem = Problem(moments.only(domains), labeled, shared)
        self._solve = cache(lambda solve: solve(problem))

    def __call__(self, method: str) -> Solution:
        return self.widen(self._solve(METHODS[method].solve))

    def widen(self, solution: Solution) -> Solution:
        return Solution(solution.intercept, widened(solution.slopes, self.kept))

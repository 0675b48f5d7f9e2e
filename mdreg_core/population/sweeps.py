"""Monte Carlo curves: many fits in one batch, each scored by its exact population MSE."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mdreg_core.classes import ClassSpec
from mdreg_core.methods import METHODS, Solver, method_from_one_domain
from mdreg_core.moments import Labeled, Moments, Solution, Span, features
from mdreg_core.numerics.arrays import Array
from mdreg_core.population.exact import Population
from mdreg_core.population.worlds import World
from mdreg_core.sets import Examples, Inputs, lone_domain
from mdreg_core.theorem2 import KEPT_PAIRS, average_out

type Classes = tuple[ClassSpec, ClassSpec]
type Scorer = Callable[[str, Solution], Array]


@dataclass(frozen=True)
class Curve:
    """The MSE of each fit, with axes (settings, repeats). It is NaN where there is no label.

    All methods see the same draws, so the difference of two curves is a paired comparison.
    """

    samples: Array

    @property
    def mean(self) -> Array:
        return np.asarray(self.samples.mean(axis=-1))

    @property
    def stderr(self) -> Array:
        """The standard error of `mean`."""
        return np.asarray(self.samples.std(axis=-1, ddof=1) / np.sqrt(self.samples.shape[-1]))

    def quantile(self, level: float) -> Array:
        return np.asarray(np.quantile(self.samples, level, axis=-1))

    def __sub__(self, other: Curve | Array | float) -> Curve:
        """Less another curve, or less a floor for each setting, such as the oracle's MSE."""
        floor = other.samples if isinstance(other, Curve) else np.reshape(other, (-1, 1))
        return Curve(self.samples - floor)

    def joined(self, other: Curve) -> Curve:
        """With the repeats of another seed added, to refine a first result."""
        return Curve(np.hstack([self.samples, other.samples]))


def batch_curves(
    world: World,
    labels: Sequence[tuple[int, int]],
    methods: Collection[str],
    classes: Classes,
    pairs: int,
    inputs: Inputs,
    repeats: int,
    seed: int,
) -> dict[str, Curve]:
    """`learning_curves` for names in `METHODS`, in the world's own bases."""
    span = _span(world, classes)
    constant = tuple(k for k, name in enumerate(classes) if name == "constant")
    domain = lone_domain(inputs)
    if domain is None:
        moments = Moments.of(span, map(Examples, world.pair_blocks(pairs, seed, repeats=repeats)))
        # A function may read variables that have changed since, so only names are cached.
        named = all(isinstance(part, str) for part in (world.target, *classes))
        score = (_cached_scorer if named else _fused_scorer)(world, classes)
    else:
        unlabeled = world.draw_pairs(pairs, seed, repeats=repeats)
        moments = Moments.of(span, [Examples(unlabeled)])
        score = _single_scorer(world, span, moments, unlabeled, inputs)

    def labeled(i: int) -> Labeled:
        drawn = world.draw(max(size[i] for size in labels), seed, i, repeats)
        return Labeled((i,), features(span.bases[i], drawn[i]), drawn[2])

    largest = labeled(0), labeled(1)
    solutions: dict[str, list[Solution]] = {method: [] for method in methods}
    fitted = np.array([any(size) for size in labels])
    for size in filter(any, labels):
        sets = [
            Labeled(s.shown, s.x[:, :n], s.y[:, :n]) for s, n in zip(largest, size, strict=True)
        ]
        solve = Solver(moments, sets, constant)
        for method, found in solutions.items():
            name = (
                method if domain is None else method_from_one_domain(method, domain, size[domain])
            )
            found.append(solve(name))

    curves = {method: Curve(np.full((len(labels), repeats), np.nan)) for method in methods}
    for method, found in solutions.items():
        if found:
            # Side by side, the fits of all sizes are scored as one fit with many outputs.
            intercept = np.concatenate([s.intercept for s in found], axis=-1)
            slopes = np.concatenate([s.slopes for s in found], axis=-1)
            curves[method].samples[fitted] = score(method, Solution(intercept, slopes)).T
    return curves


def _span(world: World, classes: Classes) -> Span:
    return Span([world.basis("linear" if c == "constant" else c, i) for i, c in enumerate(classes)])


def _fused_scorer(world: World, classes: Classes) -> Scorer:
    """The MSE is a quadratic form in the coefficients of (1, a, b)."""
    world = replace(world)  # The cache keeps its key, which should not keep a grid.
    grid, truth = world.grid, Population(world).on_nodes(world.regression)
    bases = _span(world, classes).bases
    a, b = (basis(x.reshape(len(x), -1)) for basis, x in zip(bases, grid.values, strict=True))
    a = np.column_stack([np.ones(len(a)), a])
    gram_a, gram_b = (f.T @ (grid.mass(i)[:, None] * f) for i, f in enumerate((a, b)))
    between = grid.cross(a, b)
    gram = np.block([[gram_a, between], [between.T, gram_b]])
    cross = np.concatenate([a.T @ grid.mass(0, truth), b.T @ grid.mass(1, truth)])[:, None]
    square = world.noise + grid.mean(truth**2)

    def score(_: str, solution: Solution) -> Array:
        w = np.concatenate([solution.intercept, solution.slopes], axis=-2)
        return np.asarray(square + (w * (gram @ w - 2 * cross)).sum(-2))

    return score


# A sweep over the pairs, or in rounds, scores in one world many times.
_cached_scorer: Callable[..., Scorer] = lru_cache(maxsize=16)(_fused_scorer)


def _single_scorer(
    world: World,
    span: Span,
    moments: Moments,
    unlabeled: tuple[Array, Array],
    inputs: Inputs,
) -> Scorer:
    """Each repeat learns its conditional expectation from its own pairs, as a `Model` does."""
    population, domain = Population(world), int(inputs == "x2")
    values, mass = world.grid.values[domain], world.grid.mass(domain)
    oracle = population.conditional(world.regression, inputs)(values)[:, None]
    floor = population.best_mse(inputs)

    def score_one(method: str, solution: Solution, i: int) -> Array:
        fit = Solution(solution.intercept[i], solution.slopes[i])
        own = replace(moments, mean=moments.mean[i], covariance=moments.covariance[i])
        pairs = [x[i, :KEPT_PAIRS] for x in unlabeled]
        xi = average_out(span, own, fit, (domain,), pairs, METHODS[method].imputes)
        return np.asarray(floor + mass @ (xi([values.reshape(len(values), -1)] * 2) - oracle) ** 2)

    return lambda method, s: np.array([score_one(method, s, i) for i in range(len(s.slopes))])

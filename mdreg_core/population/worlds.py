"""Worlds: joint laws of (X₁, X₂, Y), to sample from and to integrate over."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mdreg_core.classes import SAMPLE_ROWS, Basis, ClassSpec, check_class, custom_basis, make_basis
from mdreg_core.numerics.arrays import Array, Function
from mdreg_core.numerics.checks import check_choice, check_count
from mdreg_core.population.grids import GaussianCloud, Grid
from mdreg_core.sets import TrainingSets

Predictor = Callable[[Array, Array], Array]  # (x₁, x₂) ↦ y
MAX_FEATURES = 100
MAX_DRAWS = 200_000_000
_DRAWS_AT_ONCE = 2**15
# Independent random streams. Labeled sets use their domain's number, 0 or 1.
PAIR_STREAM, TEST_STREAM, _BASIS_STREAM = 2, 3, 4


def _normal_mean(f: Function) -> float:
    n = np.linspace(-8, 8, 801)
    return float(np.average(f(n), weights=np.exp(-(n**2) / 2)))


def _unit_variance(f: Function) -> Function:
    spread = np.sqrt(_normal_mean(lambda n: f(n) ** 2))
    return lambda n: f(n) / spread


# With N and N′ independent normals: X₁ = first(N), X₂ = r·link(N) + √(1 − r²)·N′.
# Both functions have mean 0 and variance 1, and so have X₁ and X₂ at every dependence r.
PAIRS: dict[str, tuple[Function, Function]] = {
    "gaussian": (lambda n: n, lambda n: n),
    "curved": (lambda n: n, lambda n: (n**2 - 1) / np.sqrt(2)),
    "clustered": (
        _unit_variance(lambda n: np.tanh(6 * n) + 0.5 * n),
        _unit_variance(lambda n: np.tanh(6 * n)),
    ),
}

# E[Y | X₁, X₂] = w₁·f(X₁) + w₂·g(X₂) + k·(X₁X₂ − E[X₁X₂]), listed as (f, g, k).
TARGETS: dict[str, tuple[Function, Function, float]] = {
    "linear": (lambda x: x, lambda x: x, 0),
    "curved": (lambda x: x**2 - 1, lambda x: x, 0),
    "curved-x2": (lambda x: x, lambda x: x**2 - 1, 0),
    "wavy": (lambda x: 1.4 * np.sin(2.5 * x), lambda x: 2 * np.cos(1.5 * x), 0),
    "interacting": (lambda x: x, lambda x: x, 1),
}


@dataclass(frozen=True)
class World:
    """Y = regression(X₁, X₂) + Gaussian noise of variance `noise`.

    `target` is a name in `TARGETS`, scaled by `weights`, or any function of (x₁, x₂). With many
    `features`, the pairs are Gaussian, each feature has its partner in the other domain, and Y is
    linear in each domain's sum over √features: the same problem, with more to estimate.
    """

    pairs: str = "gaussian"
    target: str | Predictor = "linear"
    dependence: float = 0.5
    noise: float = 0.25
    features: int = 1
    weights: tuple[float, float] = (1.0, 1.0)

    def __post_init__(self) -> None:
        check_choice("pairs", self.pairs, PAIRS)
        if not callable(self.target):
            check_choice("target", self.target, TARGETS)
        check_count("features", self.features, 1, MAX_FEATURES)
        if not -1 <= self.dependence <= 1:
            raise ValueError(f"dependence must lie between -1 and 1, not {self.dependence}")
        if not 0 <= self.noise < np.inf:
            raise ValueError(f"noise is a variance, so it cannot be {self.noise}")
        if np.shape(self.weights) != (2,) or not np.isfinite(self.weights).all():
            raise ValueError(f"weights must be two finite numbers, not {self.weights!r}")
        object.__setattr__(self, "weights", tuple(self.weights))  # A world is a cache key.
        if self.features > 1 and (self.pairs, self.target) != ("gaussian", "linear"):
            raise ValueError(
                f"features={self.features} needs pairs='gaussian' and target='linear', "
                f"not pairs={self.pairs!r} and target={self.target!r}"
            )

    def regression(self, x1: Array, x2: Array) -> Array:
        """E[Y | X₁ = x₁, X₂ = x₂]: the oracle."""
        if callable(self.target):
            return self.target(x1, x2)
        if self.features > 1:
            x1, x2 = (np.einsum("...i->...", x) / self.features**0.5 for x in (x1, x2))
        f, g, interaction = TARGETS[self.target]
        values = self.weights[0] * f(x1) + self.weights[1] * g(x2)
        return values + interaction * (x1 * x2 - self._correlation) if interaction else values

    @cached_property
    def _correlation(self) -> float:
        first, link = PAIRS[self.pairs]
        return self.dependence * _normal_mean(lambda n: first(n) * link(n))

    def draw(
        self, count: int, seed: int = 0, stream: int = TEST_STREAM, repeats: int = 1
    ) -> tuple[Array, Array, Array]:
        """Triples (x₁, x₂, y), each with axes (repeats, count, columns).

        A larger count keeps the earlier draws. Streams 0, 1 and 2 make the three sets.
        """
        x1, x2 = self.draw_pairs(count, seed, stream, repeats)
        noise = _normals(generator_for(seed, stream, 2), count, repeats, 1)
        mean = self.regression(x1, x2).reshape(noise.shape)
        return x1, x2, mean + np.sqrt(self.noise) * noise

    def draw_pairs(
        self, count: int, seed: int = 0, stream: int = PAIR_STREAM, repeats: int = 1
    ) -> tuple[Array, Array]:
        """As `draw`, without the labels."""
        check_count("The number of examples", count, 0, MAX_DRAWS // (repeats * self.features))
        x1, x2 = np.empty((2, self.features, repeats, count)).transpose(0, 2, 3, 1)
        start = 0
        for block in self.pair_blocks(count, seed, stream, repeats):
            rows = slice(start, start := start + block[0].shape[1])
            x1[:, rows], x2[:, rows] = block
        return x1, x2

    def pair_blocks(
        self, count: int, seed: int = 0, stream: int = PAIR_STREAM, repeats: int = 1
    ) -> Iterator[tuple[Array, Array]]:
        """The same pairs in blocks of examples, small enough to stay in the processor's cache."""
        first, link = PAIRS[self.pairs]
        generators = [generator_for(seed, stream, part) for part in (0, 1)]
        step = max(_DRAWS_AT_ONCE // (repeats * self.features), 16)
        for start in range(0, count, step):
            rows = min(step, count - start)
            n, x2 = (_normals(each, rows, repeats, self.features) for each in generators)
            x2 *= np.sqrt(1 - self.dependence**2)
            x2 += self.dependence * link(n)
            yield first(n), x2

    def sample(self, labels1: int, labels2: int, pairs: int, seed: int = 0) -> TrainingSets:
        """The three sets. One more label or pair keeps all the earlier ones."""
        x1, _, y1 = self.draw(labels1, seed, stream=0)
        _, x2, y2 = self.draw(labels2, seed, stream=1)
        u1, u2 = self.draw_pairs(pairs, seed)
        return TrainingSets((x1[0], y1[0, :, 0]), (x2[0], y2[0, :, 0]), (u1[0], u2[0]))

    @cached_property
    def grid(self) -> Grid:
        if self.features > 1:
            return GaussianCloud.paired(self.features, self.dependence)
        return _grid(self.pairs, self.dependence)

    def basis(self, spec: ClassSpec, domain: int) -> Basis:
        """A class with its knots and scales fixed for this world; domains count from 0."""
        if not isinstance(spec, str):
            *x, y = (part[0] for part in self.draw(SAMPLE_ROWS, stream=_BASIS_STREAM))
            return custom_basis(spec, [x[domain]], (x[domain], y), f"class{domain + 1}")
        check_class(spec, self.features, f"class{domain + 1}")
        moves = domain == 1 and self.features == 1  # Only then can the domain's own law move.
        return _basis(self.pairs, self.dependence * moves, self.features, spec, domain)


def generator_for(*seed: int) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(seed))


def _normals(generator: np.random.Generator, count: int, repeats: int, width: int) -> Array:
    """Drawn example by example, so that samples are nested; stored by column, for speed."""
    by_column = np.ascontiguousarray(generator.standard_normal((count, repeats, width)).T)
    return by_column.transpose(1, 2, 0)


@lru_cache(maxsize=32)
def _grid(pairs: str, dependence: float) -> Grid:
    first, link = PAIRS[pairs]
    return Grid.around(first, lambda n: dependence * link(n), np.sqrt(1 - dependence**2))


@lru_cache(maxsize=64)
def _basis(pairs: str, dependence: float, features: int, name: str, domain: int) -> Basis:
    world = World(pairs, dependence=dependence, features=features)
    return make_basis(name, [world.draw_pairs(SAMPLE_ROWS, stream=_BASIS_STREAM)[domain][0]])


@dataclass(frozen=True)
class ThreeSigns:
    """p(x₁, x₂, y) = (1 + 0.3·y·(x₁ + x₂) + t·x₁x₂y) / 8 on {−1, +1}³.

    All three pairwise laws are the same for every t, so no amount of data reveals it.
    """

    t: float = 0.0
    features = 1

    def __post_init__(self) -> None:
        if not abs(self.t) <= 0.4 + 1e-12:
            raise ValueError(f"t={self.t} makes a probability negative: keep it within ±0.4")

    def regression(self, x1: Array, x2: Array) -> Array:
        return 0.3 * (x1 + x2) + self.t * x1 * x2

    def probability(self, x1: Array, x2: Array, y: Array) -> Array:
        return (1 + y * self.regression(x1, x2)) / 8

    @property
    def noise(self) -> float:
        return 1 - self.grid.mean(self.regression(*self.grid.nodes) ** 2)

    @property
    def grid(self) -> Grid:
        return Grid.of(np.repeat([-1.0, 1.0], 2), np.tile([-1.0, 1.0], 2), np.ones(4))

    def basis(self, spec: ClassSpec, domain: int) -> Basis:
        x = np.array([[-1.0], [1.0]])
        if isinstance(spec, str):
            return make_basis(spec, [x])
        return custom_basis(spec, [x], (x, 0.3 * x), f"class{domain + 1}")

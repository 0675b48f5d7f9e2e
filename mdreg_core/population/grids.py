"""Quadrature: the law of the pairs as a weighted sample, so that expectations are sums."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array, Function, inverse_root

REACH = 7.0  # standard deviations
_FINEST_STEP, _COARSEST_STEP, _CURVE_STEP = 0.02, 0.1, 0.05  # The last is for X₂ = centre(N).


@dataclass(frozen=True, eq=False)
class Grid:
    """Nodes (x₁, x₂) with one feature each, on a product grid.

    Many nodes share each value of a domain, so a function of X₂ cannot tell the nodes apart.
    """

    values: tuple[Array, Array]  # each domain's distinct values, increasing
    index: tuple[NDArray[np.intp], NDArray[np.intp]]  # each node's place among them
    weights: Array

    @classmethod
    def of(cls, x1: Array, x2: Array, weights: Array) -> Grid:
        (values1, index1), (values2, index2) = (np.unique(x, return_inverse=True) for x in (x1, x2))
        return cls((values1, values2), (index1, index2), weights / weights.sum())

    @classmethod
    def around(cls, first: Function, centre: Function, spread: float) -> Grid:
        """The grid of X₁ = first(N) and X₂ = centre(N) + spread·N′, for independent normals."""
        step = float(np.clip(spread / 6, _FINEST_STEP, _COARSEST_STEP)) if spread else _CURVE_STEP
        n = (
            step
            * np.arange(-round(REACH / step), round(REACH / step) + 1, dtype=np.float64)[:, None]
        )
        if not spread:
            return cls.of(
                first(n).ravel(), centre(n).round(12).ravel(), np.exp(-(n**2) / 2).ravel()
            )
        step = min(_COARSEST_STEP, spread / 2)
        offsets = np.arange(-round(REACH * spread / step), round(REACH * spread / step) + 1)
        x2: Array = step * (np.round(centre(n) / step) + offsets)
        weights = np.exp(-(n**2 + ((x2 - centre(n)) / spread) ** 2) / 2)
        keep = np.nonzero(weights > np.exp(-(REACH**2) / 2 - 2))
        return cls.of(np.broadcast_to(first(n), x2.shape)[keep], x2[keep], weights[keep])

    @cached_property
    def nodes(self) -> tuple[Array, Array]:
        return self.values[0][self.index[0]], self.values[1][self.index[1]]

    def mean(self, on_nodes: Array) -> float:
        return float(self.weights @ on_nodes)

    def mass(self, domain: int, on_nodes: Array | float = 1.0) -> Array:
        """E[f · 1{X = value}] for each value of a domain; by default, the marginal law."""
        return np.asarray(np.bincount(self.index[domain], self.weights * on_nodes), dtype=float)

    def conditional(self, domain: int, on_nodes: Array) -> Function:
        """E[f | X] as a function of one domain."""
        return self.interpolate(domain, self.mass(domain, on_nodes) / self.mass(domain))

    def interpolate(self, domain: int, on_values: Array) -> Function:
        return lambda x: np.asarray(np.interp(x, self.values[domain], on_values))

    def cross(self, columns1: Array, columns2: Array) -> Array:
        """E[f(X₁) g(X₂)ᵀ], for functions given on each domain's values."""
        joint = np.zeros((len(columns1), len(columns2)))
        joint[self.index] = self.weights
        return np.asarray(columns1.T @ joint @ columns2)


class GaussianCloud(Grid):
    """Nodes for Gaussian pairs with many features, where a product grid is out of reach.

    Their mean and covariance are exact, and so is everything about linear predictors. For a curved
    predictor they are a Monte Carlo sample.
    """

    NODES = 8_000

    @classmethod
    def paired(cls, features: int, dependence: float) -> GaussianCloud:
        x1, noise = np.hsplit(_white_sample(cls.NODES, 2 * features), 2)
        x2 = dependence * x1 + np.sqrt(1 - dependence**2) * noise
        index = np.arange(cls.NODES)
        return cls((x1, x2), (index, index), np.full(cls.NODES, 1 / cls.NODES))

    def conditional(self, domain: int, on_nodes: Array) -> Function:
        """Exact for a linear f, whose conditional mean is linear too. A curved f is refused."""
        centred = on_nodes - self.mean(on_nodes)
        white = _white_sample(self.NODES, 2 * self.values[0].shape[1])  # It spans (x₁, x₂).
        explained = ((white.T @ centred / self.NODES) ** 2).sum()
        if not np.isclose(explained, self.mean(centred**2)):
            raise ValueError("With many features, E[f | one domain] is known only for a linear f")
        mean, slopes = self.mean(on_nodes), self.values[domain].T @ (self.weights * on_nodes)
        return lambda x: mean + np.asarray(x) @ slopes

    def cross(self, columns1: Array, columns2: Array) -> Array:
        return np.asarray(columns1.T @ columns2 / self.NODES)


@lru_cache(maxsize=2)
def _white_sample(rows: int, columns: int) -> Array:
    """Normal draws, adjusted to have exactly zero mean and unit covariance."""
    half = np.random.default_rng(0).standard_normal((rows // 2, columns))
    half = half @ np.linalg.inv(np.linalg.cholesky(half.T @ half / len(half))).T
    return np.vstack([half, -half])


@dataclass(frozen=True)
class Space:
    """A class of functions of one domain: a basis on the grid, and its members as functions."""

    columns: Array
    member: Callable[[Array], Function]

    @classmethod
    def everything(cls, grid: Grid, domain: int) -> Space:
        """All functions, with an orthonormal basis."""
        height = 1 / np.sqrt(grid.mass(domain))
        return cls(np.diag(height), lambda c: grid.interpolate(domain, height * c))

    @classmethod
    def spanned(cls, grid: Grid, domain: int, basis: Function) -> Space:
        """The span of 1 and the basis's columns, with an orthonormal basis."""
        example_shape = grid.values[domain].shape[1:]

        def with_constant(x: Array) -> Array:
            rows = np.reshape(x, (-1, int(np.prod(example_shape))))
            return np.column_stack([np.ones(len(rows)), basis(rows)])

        columns = with_constant(grid.values[domain])
        root = inverse_root(columns.T @ (grid.mass(domain)[:, None] * columns))
        root = root[:, root.any(axis=0)]

        def member(coefficients: Array) -> Function:
            def function(x: Array) -> Array:
                shape = np.shape(x)[: np.ndim(x) - len(example_shape)]
                return np.asarray(with_constant(x) @ (root @ coefficients)).reshape(shape)

            return function

        return cls(columns @ root, member)

    @classmethod
    def zero(cls, grid: Grid, domain: int) -> Space:
        """The class {0} of a domain without labels."""
        constants = cls.spanned(grid, domain, lambda x: x[:, :0])
        return cls(constants.columns[:, :0], lambda _: constants.member(np.zeros(1)))

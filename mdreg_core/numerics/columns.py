"""The curved columns of the function classes, as functions of standardised features.

Each kind is scaled to carry about as much variance as the features themselves, with less on its
wigglier columns, so that a ridge penalty on the columns is a penalty on roughness.
"""

from itertools import combinations_with_replacement
from math import comb

import numpy as np

from mdreg_core.numerics.arrays import Array, reciprocal, seeded_rows, spectrum
from mdreg_core.numerics.products import product
from mdreg_core.numerics.scaling import Scaler

# The kinds of column. The last three are the adaptive class's optional ones.
STRAIGHT, CURVED, RANK, WAVE, KERNEL = range(5)


class Polynomials:
    """Every product of degree 2 up to `degree`, written with Hermite polynomials."""

    def __init__(self, sample: Array, degree: int) -> None:
        features = sample.shape[1]
        self.degree = degree
        # A term multiplies `degree` columns of the table built in `_products`; column 0 is 1.
        self.factors = np.array(
            [
                [term.count(i) * features + i for i in set(term)] + [0] * (degree - len(set(term)))
                for order in range(2, degree + 1)
                for term in combinations_with_replacement(range(features), order)
            ]
        )
        self.width = len(self.factors)
        self.scaler = Scaler.of([self._products(sample)])
        self.weight = np.sqrt(features / self.width)

    @staticmethod
    def size(features: int, degree: int) -> int:
        return comb(features + degree, degree) - 1 - features

    def _products(self, z: Array) -> Array:
        hermite = [np.ones_like(z.T), z.T]
        for order in range(1, self.degree):
            hermite.append(z.T * hermite[-1] - order * hermite[-2])
        table = np.vstack(hermite)
        products: Array = table[self.factors[:, 0]]
        for factor in self.factors.T[1:]:
            products *= table[factor]
        return products.T

    def __call__(self, z: Array) -> Array:
        scaled: Array = self.weight * self.scaler(self._products(z))
        return scaled


class Splines:
    """A cubic spline in each feature, with knots at its quantiles; flat beyond the data."""

    def __init__(self, sample: Array, pieces: int) -> None:
        # Levels crowd towards 0 and 1, where quantiles lie far apart.
        levels = (1 - np.cos(np.linspace(0, np.pi, pieces + 1))) / 2
        self.knots: dict[int, Array] = {}
        for feature, column in enumerate(sample.T):
            if len(np.unique(column)) > 2:
                knots = np.quantile(column, levels)
                self.knots[feature] = knots[np.diff(knots, prepend=-np.inf) > 1e-9]
        self.width = sum(len(knots) + 1 for knots in self.knots.values())

    @staticmethod
    def size(features: int, pieces: int) -> int:
        return features * (pieces + 2)

    def __call__(self, z: Array) -> Array:
        columns = [_cosines(len(t) + 2).T @ b_splines(z[:, i], t) for i, t in self.knots.items()]
        return np.vstack([z.T[:0], *columns]).T


def b_splines(x: Array, knots: Array) -> Array:
    """The cubic B-splines at x, one a row, by de Boor's recursion.

    scipy has them too, but importing it would cost each student's kernel a second and 40 MB.
    """
    x = x.clip(knots[0], knots[-1])
    piece = np.searchsorted(knots[1:-1], x, side="right")
    padded = np.concatenate([knots[[0, 0]], knots, knots[[-1, -1]]])
    left, right = (
        [x - padded[piece + 2 - i] for i in range(3)],
        [padded[piece + 3 + i] - x for i in range(3)],
    )
    values = [np.ones_like(x)]
    for degree in (1, 2, 3):
        shares = [value / (right[i] + left[degree - 1 - i]) for i, value in enumerate(values)]
        values = [right[i] * share for i, share in enumerate(shares)] + [np.zeros_like(x)]
        for i, share in enumerate(shares):
            values[i + 1] += left[degree - 1 - i] * share
    splines = np.zeros((len(knots) + 2, len(x)))
    for i, value in enumerate(values):
        splines[piece + i, np.arange(len(x))] = value
    return splines


def _cosines(count: int) -> Array:
    """B-spline coefficients of ever faster, ever smaller waves."""
    frequency = np.arange(1, count)
    waves = np.cos(np.pi * np.outer(np.arange(count) + 0.5, frequency) / count)
    return np.asarray(waves * np.minimum(1, (2 / frequency) ** 1.5))


class Kernels:
    """Gaussian kernels exp(−sharpness·‖z − c‖² / 2d) in d features (a Nyström basis).

    Only the `most` smoothest combinations are kept. Each centre c is the mean of a few neighbouring
    examples, so that a saved model holds no example.
    """

    NEIGHBOURS = 4
    POOL = 1_000  # The centres come from this many examples at most.

    def __init__(self, sample: Array, most: int, sharpness: float = 1.5) -> None:
        self.rate = sharpness / sample.shape[1]
        pool = sample[seeded_rows(len(sample), self.POOL)]
        # Rounding breaks ties between equal distances alike, whatever the features' units.
        distances = _half_distances(pool[seeded_rows(len(pool), 2 * most)], pool).round(5)
        distances += 1e-9 * np.arange(len(pool))
        count = min(self.NEIGHBOURS, len(pool))
        self.centres = pool[distances.argpartition(count - 1)[:, :count]].mean(axis=1)
        values, vectors = spectrum(self._kernel(self.centres))
        keep = np.flatnonzero(values > 1e-6 * values[-1])[-most:]
        self.mixing = vectors[:, keep] * np.sqrt(sample.shape[1] * reciprocal(values[keep]))
        self.width = self.mixing.shape[1]

    def _kernel(self, z: Array) -> Array:
        exponent = _half_distances(z, self.centres)
        exponent *= -self.rate
        return np.asarray(np.exp(exponent.clip(-50, 0, out=exponent), out=exponent))

    def __call__(self, z: Array) -> Array:
        return product(self._kernel(z), self.mixing)


def _half_distances(a: Array, b: Array) -> Array:
    """‖aᵢ − bⱼ‖² / 2, as one matrix product."""
    halves = [np.einsum("ij,ij->i", x, x) / 2 for x in (a, b)]
    left = np.column_stack([a, halves[0], np.ones(len(a))])
    return product(left, np.column_stack([-b, np.ones(len(b)), halves[1]]).T)

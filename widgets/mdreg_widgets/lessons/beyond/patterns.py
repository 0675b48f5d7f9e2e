"""Three domains, seen through sets that each show some of the columns (X₁, X₂, X₃, Y)."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array, solve_gram

DOMAINS = (0, 1, 2)
Y = 3  # the target's column
NOISE = 0.25

type Columns = tuple[int, ...]


def covariance(r: float) -> Array:
    """Of (X₁, X₂, X₃, Y): unit variances, correlations r, and Y = X₁ + X₂ + X₃ + noise."""
    mixing = np.vstack([np.eye(len(DOMAINS)), np.ones(len(DOMAINS))])
    found: Array = mixing @ (r + (1 - r) * np.eye(len(DOMAINS))) @ mixing.T
    found[Y, Y] += NOISE
    return found


def projection(moments: Array, domains: Columns) -> Array:
    """The weights of the best linear predictor from some domains; the others get zero."""
    weights, used = np.zeros(len(DOMAINS)), list(domains)
    weights[used] = solve_gram(moments[np.ix_(used, used)], moments[used, Y])
    return weights


def mse(moments: Array, weights: Array) -> float:
    error = np.append(-weights, 1.0)  # Y − w·X, as a mix of the columns
    return float(error @ moments @ error)


@dataclass(frozen=True)
class Pattern:
    """The columns that each set shows."""

    sets: Collection[Columns]

    @property
    def known(self) -> NDArray[np.bool_]:
        """E[AB] is identified if some set shows both A and B."""
        found = np.zeros((Y + 1, Y + 1), dtype=bool)
        for columns in self.sets:
            found[np.ix_(columns, columns)] = True
        return found

    @property
    def labeled(self) -> Columns:
        return tuple(domain for domain in DOMAINS if self.known[domain, Y])

    def unpaired(self, domains: Columns) -> list[Columns]:
        """Each two of these domains that no set shows together."""
        return [pair for pair in combinations(domains, 2) if not self.known[pair]]

    @property
    def usable(self) -> Columns:
        """A largest group of domains whose projection is identified.

        In this world the domains are alike, so a domain outside the group could be a copy of one
        inside it, or add nothing. Hence the group's projection is minimax.
        """
        groups = (g for size in range(Y, -1, -1) for g in combinations(self.labeled, size))
        return next(group for group in groups if not self.unpaired(group))

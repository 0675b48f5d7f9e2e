"""Joining two sets on a shared column: the tempting way to make triples, and what it invents."""

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_core.numerics.checks import check_choice
from mdreg_core.population.worlds import World
from mdreg_core.sets import TrainingSets, UnidentifiedError
from mdreg_widgets.lessons.correlations import Correlations

KEYS = ("y", "x1")


def join(sets: TrainingSets, on: str = "y") -> tuple[Array, Array, Array]:
    """Triples (x₁, x₂, y): each row of labeled set 1 borrows x₂ from the row nearest in `on`.

    The donors are labeled set 2 for "y", and the pairs for "x1". Given `on`, the other two columns
    come out independent, whether or not they are.
    """
    check_choice("on", on, KEYS)
    x1, y = sets.labeled1
    wanted, (offered, x2) = (y, sets.labeled2[::-1]) if on == "y" else (x1, sets.unlabeled)
    if wanted.shape[1] != 1:
        raise ValueError(f"on={on!r} must be one column to match on, but has {wanted.shape[1]}")
    if not len(offered):
        raise UnidentifiedError(f"No set holds both {on} and x2, so there is nothing to join")
    order = np.argsort(offered[:, 0])
    keys = offered[order, 0]
    nearest = np.searchsorted((keys[1:] + keys[:-1]) / 2, wanted[:, 0])
    return x1, x2[order[nearest]], y


def correlations(world: World, joined_on: str | None = None) -> Correlations:
    """A linear Gaussian world's correlations, or those of its joined table with endless rows."""
    if (world.pairs, world.target, world.features) != ("gaussian", "linear", 1):
        raise ValueError("world must have Gaussian pairs, a linear target and one feature each")
    r, weights = world.dependence, np.array(world.weights)
    with_y = np.array([[1, r], [r, 1]]) @ weights
    spread = np.sqrt(weights @ with_y + world.noise)
    if not spread:
        raise ValueError("world has a constant target, which has no correlations")
    r1, r2 = map(float, with_y / spread)
    if joined_on is None:
        return Correlations(r1, r2, r)
    check_choice("joined_on", joined_on, KEYS)
    return Correlations(r1, r2, r1 * r2) if joined_on == "y" else Correlations(r1, r * r1, r)

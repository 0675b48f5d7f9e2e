"""Section 2.1 as an experiment: estimating φ* from labeled set 1, with no other data."""

from collections.abc import Sequence

import numpy as np

from mdreg_core.moments import Solution, features
from mdreg_core.numerics.arrays import Array, Function, solve_gram
from mdreg_core.numerics.checks import check_count
from mdreg_core.numerics.ridge import ridge
from mdreg_core.population.exact import Population
from mdreg_core.population.sweeps import Curve
from mdreg_core.population.worlds import World


def fit_one_set(world: World, class1: str, x: Array, y: Array, penalised: bool = False) -> Function:
    """Least squares, or ridge regression, in the world's class. `x` and `y` are columns."""
    basis = world.basis(class1, 0)
    fit = _solve(basis(x), y, penalised)
    return lambda x1: np.ravel(fit.intercept + basis(np.reshape(x1, (len(x1), -1))) @ fit.slopes)


def one_set_curve(
    world: World,
    class1: str,
    counts: Sequence[int],
    penalised: bool = False,
    *,
    repeats: int = 100,
    seed: int = 0,
) -> Curve:
    """The exact MSE of `fit_one_set` on each of many draws, at each number of labels."""
    for count in counts:
        check_count("Each entry of counts", count, 1, 10**7)
    population, basis = Population(world), world.basis(class1, 0)
    x, _, y = world.draw(max(counts), seed, 0, repeats)
    columns = features(basis, x)

    values, mass = world.grid.values[0], world.grid.mass(0)
    oracle = population.conditional(world.regression)(values)[:, None]
    on_grid = basis(values.reshape(len(values), -1))
    fits = (_solve(columns[:, :count], y[:, :count], penalised) for count in counts)
    excess = [mass @ (fit.intercept + on_grid @ fit.slopes - oracle) ** 2 for fit in fits]
    return Curve(population.best_mse("x1") + np.array(excess)[..., 0])


def _solve(x: Array, y: Array, penalised: bool) -> Solution:
    if penalised:
        fit = ridge(x, y)
        return Solution(fit.intercept, fit.slopes)
    x_mean, y_mean = (values.mean(axis=-2, keepdims=True) for values in (x, y))
    centred = x - x_mean
    slopes = solve_gram(centred.mT @ centred, centred.mT @ y)
    return Solution(y_mean - x_mean @ slopes, slopes)

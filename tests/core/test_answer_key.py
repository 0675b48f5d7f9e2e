"""Values derived by hand, for worlds with unit-variance features and noise variance 0.25."""

import pytest

from mdreg_core import (
    Population,
    ThreeSigns,
    World,
    fit,
    worst_mse,
    worst_regret,
)
from mdreg_widgets.lessons.correlations import Correlations

ALL = "nonparametric"
PARABOLA = World("curved", dependence=0.8)
MISLEADING = World(dependence=0.8, weights=(-0.9, 1))

# world, classes; MSE of domain 1, average, sum, minimax; regret of φ*, ξ*, equation (15)
KEY = [
    (World(dependence=0), "linear", "linear", (1.25, 0.75, 0.25, 0.25), (0, 0, 1)),
    (World(dependence=0.5), "linear", "linear", (1, 0.4375, 1, 0.25), (0, 0, 0.5625)),
    (World(dependence=0.9), "linear", "linear", (0.44, 0.2595, 3.328, 0.25), (0, 0, 0.0361)),
    (World(dependence=1), "linear", "linear", (0.25, 0.25, 4.25, 0.25), (0, 0, 0)),
    (World("gaussian", "interacting", 0), "linear", "linear", (2.25, 1.75, 1.25, 1.25), (0, 0, 1)),
    (World("gaussian", "interacting", 0.5), ALL, ALL, (1.75, 1, 1.5, 0.7), (0, 0, 0.84375)),
    (World("gaussian", "curved", 0.5), "linear", "linear", (3, 2.4375, 2.5, 2.25), (2, 2, 2)),
    (World("gaussian", "curved", 0.5), ALL, "linear", (1, 0.9375, 0.5, 0.25), (0, 0, 2)),
    (PARABOLA, "linear", "linear", (1.25, 0.75, 0.25, 0.25), (0.64, 0, 1)),
    (MISLEADING, "linear", "linear", (0.61, 0.5425, 0.4868, 0.25), (0, 0, 0.104976)),
    (World(features=10), "linear", "linear", (1, 0.4375, 1, 0.25), (0, 0, 0.5625)),
]
FUSED = ("domain1", "average", "sum", "minimax")
SINGLE = ("domain1", "minimax", "domain2")
rows = pytest.mark.parametrize(("world", "class1", "class2", "mses", "regrets"), KEY)


@rows
def test_population_values(world, class1, class2, mses, regrets):
    population = Population(world, class1, class2)
    assert [population.mse(population.fused(m)) for m in FUSED] == pytest.approx(mses, abs=1e-6)
    found = [population.regret(population.single(method)) for method in SINGLE]
    assert found == pytest.approx(regrets, abs=1e-6)
    shared = Population(world, None, class2)
    assert shared.regret(shared.single()) == pytest.approx(regrets[2], abs=1e-6)


@rows
def test_fits_converge_to_the_population_values(world, class1, class2, mses, regrets):
    sets, population = world.sample(20_000, 20_000, 40_000), Population(world)
    models = {method: fit(sets, method, class1, class2) for method in {*FUSED, *SINGLE}}
    found = [population.mse(models[method].predict) for method in FUSED]
    assert found == pytest.approx(mses, abs=0.04, rel=0.06)
    found = [population.regret(models[method].predict) for method in SINGLE]
    assert found == pytest.approx(regrets, abs=0.04, rel=0.06)


def test_the_oracle_of_one_world_loses_in_another():
    world = World("gaussian", "interacting", 0)
    population = Population(world)
    assert population.mse(world.regression) == pytest.approx(0.25)
    assert worst_mse(population, world.regression).value == pytest.approx(4.486068)


def test_shared_representation_can_lose_to_zero():
    assert Population(MISLEADING).regret(lambda x: 0) == pytest.approx(0.01)


def test_minimax_weights_can_be_negative():
    correlations = Correlations(r1=0.6, r2=0.1, dependence=0.8)
    assert correlations.weights() == pytest.approx((1.4444, -1.0556), abs=1e-4)
    assert correlations.mse(*correlations.weights()) == pytest.approx(0.2389, abs=1e-4)
    assert correlations.mse(*correlations.weights("average")) == pytest.approx(0.7465)


def test_impossible_correlations_are_refused():
    with pytest.raises(ValueError, match=r"between 0\.620 and 1\.000"):
        Correlations(0.9, 0.9, 0)


@pytest.mark.parametrize("slope", [1.5, 1.0, -0.5])
def test_worst_regret_of_a_line_with_gaussian_pairs(slope):
    worst = worst_regret(Population(World()), lambda x: slope * x)
    assert worst.value == pytest.approx((1.5 - slope) ** 2 + 0.25)


@pytest.mark.parametrize(("method", "expected"), [("domain1", 1.21), ("minimax", 0.25)])
def test_worst_regret_with_curved_pairs(method, expected):
    population = Population(PARABOLA)
    assert worst_regret(population, population.single(method)).value == pytest.approx(expected)


@pytest.mark.parametrize("t", [-0.4, -0.1, 0, 0.4])
def test_three_signs(t):
    population = Population(ThreeSigns(t))
    assert population.mse(population.fused()) == pytest.approx(0.82)
    assert population.mse(population.fused("average")) == pytest.approx(0.865)
    assert population.mse(ThreeSigns(0.4).regression) == pytest.approx(0.98 - 0.8 * t)

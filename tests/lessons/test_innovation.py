import numpy as np
import pytest

from mdreg_core import CLASSES, Population, World
from mdreg_widgets.lessons.function_classes.innovation import corrected, mse_by_classes

WORLDS = [
    World("gaussian", "interacting", 0.5),
    World("curved", "wavy", 1.0),
    World("clustered", "curved", -0.8),
]


@pytest.mark.parametrize("world", WORLDS)
def test_equation_10_is_the_projection(world):
    for name in CLASSES:
        population = Population(world, name, "linear")
        rule, projection = corrected(world, name), population.fused()
        gap = population.on_nodes(rule) - population.on_nodes(projection)
        assert world.grid.mean(gap**2) < 1e-8


@pytest.mark.parametrize("world", WORLDS)
def test_the_table_holds_each_pair_s_projection(world):
    populations = [Population(world, a, b) for a in CLASSES for b in CLASSES]
    expected = [population.mse(population.fused()) for population in populations]
    assert mse_by_classes(world).ravel() == pytest.approx(expected, abs=1e-6)


def test_the_slope_without_triples_is_the_regression_on_triples():
    world = World("curved", "curved-x2", 0.6)
    rule = corrected(world, "nonparametric")
    x1, x2, y = map(np.ravel, world.draw(200_000))
    assert np.polyfit(x2 - rule.subtracted(x1), y - rule.phi(x1), 1)[0] == pytest.approx(
        rule.slope, abs=0.02
    )


def test_subtracting_the_prediction_of_y_by_hand():
    # φ* = X₁, so W = X₂ − X₁ has variance 2, and covariance 1 with Y − φ*.
    world = World(dependence=0.0)
    rule = corrected(world, "linear", subtract=lambda x1: x1)
    assert (rule.gamma_yw, rule.gamma_ww) == pytest.approx((1, 2))
    assert Population(world).mse(rule) == pytest.approx(0.75)

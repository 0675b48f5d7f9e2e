"""The parts of both theorems, against values derived by hand and against samples."""

import numpy as np
import pytest

from mdreg_core import Population, World, worst_mse, worst_regret
from mdreg_core.population.exact import HiddenWorld
from mdreg_widgets.lessons.anatomy import Segment, law_of_x2, worst_mse_terms


def test_the_three_terms_add_up_to_the_worst_case():
    population = Population(World(target="interacting", dependence=0))

    def predictor(x1, x2):
        return 2 * x1 + x2 + 0.5 * x1 * x2

    terms = worst_mse_terms(population, predictor)
    assert terms == pytest.approx((1.25, 1.25, np.sqrt(1.25)))
    assert sum(terms) == pytest.approx(worst_mse(population, predictor).value)


@pytest.mark.parametrize("t", [-1.0, -0.3, 0.0, 1.0])
def test_a_segment_gives_the_regret_in_an_admissible_world(t):
    population = Population(World("curved", dependence=0.8))
    best, rival = population.fused(), population.single("domain1")
    end = worst_regret(population, rival).world
    world = HiddenWorld(lambda *x: (1 - t) * best(*x) + t * end.regression(*x), (1 - t**2) * 0.25)
    assert population.mse(best, world=world) == pytest.approx(0.25)
    segment = Segment(population, end)
    assert segment.regret(rival, t) == pytest.approx((0.8 + 0.3 * t) ** 2)
    assert population.regret(segment.oracle(t), world=world) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("pairs", ["gaussian", "curved", "clustered"])
def test_the_law_of_x2_describes_the_pairs_near_x1(pairs):
    world = World(pairs, dependence=0.7)
    x1, x2 = world.draw_pairs(200_000)
    near, law = x2[np.abs(x1 - 1.1) < 0.03], law_of_x2(world, 1.1)
    assert (law.mean, law.stdev) == pytest.approx((near.mean(), near.std()), abs=0.04)

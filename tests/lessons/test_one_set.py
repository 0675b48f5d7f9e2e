import numpy as np
import pytest

from mdreg_core import Population, World
from mdreg_widgets.lessons.three_datasets.one_set import fit_one_set, one_set_curve

WORLD = World(target="wavy")


@pytest.mark.parametrize(("name", "degree"), [("constant", 0), ("linear", 1), ("cubic", 3)])
def test_a_polynomial_class_is_polyfit(name, degree):
    x, y = WORLD.sample(12, 0, 0).labeled1
    grid = np.linspace(-3, 3, 7)
    expected = np.polyval(np.polyfit(x.ravel(), y.ravel(), degree), grid)
    assert fit_one_set(WORLD, name, x, y)(grid) == pytest.approx(expected)


@pytest.mark.parametrize("penalised", [False, True])
def test_the_curve_scores_the_same_fits(penalised):
    counts = (20, 60)
    curve = one_set_curve(WORLD, "cubic", counts, penalised, repeats=3, seed=5)
    x, _, y = WORLD.draw(60, 5, stream=0, repeats=3)
    for (size, repeat), mse in np.ndenumerate(curve.samples):
        rows = repeat, slice(counts[size])
        fit = fit_one_set(WORLD, "cubic", x[rows], y[rows], penalised)
        assert Population(WORLD).mse(fit, "x1") == pytest.approx(mse)


def test_a_line_s_error_is_the_textbook_one():
    # With a Gaussian x and a residual variance of 1: (1 + 1/n)(n − 2)/(n − 3).
    curve = one_set_curve(World(), "linear", [10], repeats=4000)
    assert curve.mean == pytest.approx(1.1 * 8 / 7, abs=3 * curve.stderr[0])

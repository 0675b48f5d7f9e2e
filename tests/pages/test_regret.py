"""Each claim of the lesson on regret, at the settings that it is made for."""

import numpy as np
import pytest

from mdreg_widgets.figures import Band, Points
from mdreg_widgets.lessons.regret import LESSON
from pages.notebook import (
    at_task,
    load_page,
    printed,
    quoted,
    scene_at,
    students_chart,
    suggested_edits,
)

NAME = "06_regret"
SLICE, HIDDEN = LESSON.panels["slice"], LESSON.panels["hidden"]
DEPENDENCES = (0.0, 0.3, 0.6, 0.9)


def near(expected):
    return pytest.approx(expected, abs=2e-3)


def beads(scene):
    return next(mark for mark in scene.figures[1].marks if isinstance(mark, Points))


def band_width(scene):
    (band,) = (mark for mark in scene.figures[0].marks if isinstance(mark, Band))
    return np.abs(band.high - band.low).max()


@pytest.mark.parametrize("x1", [-2.0, 0.2, 1.55])
def test_the_slice_averages_to_the_value_derived_by_hand(x1):
    scene = SLICE.scene(x1=x1)
    xi, impute = x1 + 0.49 * (x1**2 - 1), x1 + 0.49 * x1**2 - 1
    assert scene.numbers["here"] == near({"minimax": xi, "domain1": x1, "impute": impute})
    assert beads(scene).x.mean() == near(0.7 * x1)
    assert beads(scene).y.mean() == pytest.approx(xi, abs=0.06)


def test_find_the_bend():
    scene, answer = at_task(NAME, "slice", "Find the bend")
    assert scene.numbers["regret"] == near({"minimax": 0, "domain1": 0.4802, "impute": 0.2601})
    assert quoted(answer, scene.numbers["regret"]["domain1"])


def test_make_everything_linear():
    settings = load_page(NAME).tasks["Make everything linear"].settings
    for r in DEPENDENCES:
        here = SLICE.scene(**settings, r=r, x1=2.0).numbers["here"]
        assert list(here.values()) == near([2 + 2 * r] * 3)
        here = SLICE.scene(**settings | {"world": "bowl"}, r=r, x1=2.0).numbers["here"]
        assert list(here.values()) == near([2.0] * 3)


def test_bend_the_pairs_instead():
    scene, answer = at_task(NAME, "slice", "Bend the pairs instead")
    assert scene.numbers["regret"] == near({"minimax": 0, "domain1": 0.64, "impute": 0})
    assert quoted(answer, scene.numbers["regret"]["domain1"])


def test_the_prediction():
    (prediction,) = load_page(NAME).predictions
    scene = scene_at(load_page(NAME), "slice", prediction.settings)
    assert scene.numbers["regret"] == near({"minimax": 0, "domain1": 0, "impute": 1})
    assert prediction.options[prediction.correct] == "Worse."
    assert quoted(prediction.answer, scene.numbers["regret"]["impute"])


def test_make_xi_lose():
    start, answer = at_task(NAME, "hidden", "Make ξ* lose")
    assert start.numbers["regret"] == near(SLICE.scene().numbers["regret"])
    regret, worst = map(HIDDEN.scene(t=-0.8).numbers.get, ("regret", "worst"))
    assert regret["domain1"] == near(0)
    assert worst["domain1"] == near((0.49 * np.sqrt(2) + np.sqrt(1 - 0.7**4)) ** 2)
    assert quoted(answer, regret["domain1"], regret["minimax"], worst["domain1"], worst["minimax"])


def test_leave_less_unexplained():
    start, answer = at_task(NAME, "hidden", "Leave less unexplained")
    assert start.numbers["regret"]["domain1"] < start.numbers["regret"]["minimax"]
    for budget in (0.0, 0.05, 0.1, 0.15, 0.2, 0.5):
        scene = HIDDEN.scene(budget=budget)
        curves = scene.numbers["curves"]
        assert (curves["minimax"] < curves["domain1"]).all() == (budget <= 0.15)
        assert scene.numbers["worst"]["minimax"] == near(budget)
        assert band_width(scene) == near(np.sqrt(budget) * band_width(start))
    assert quoted(answer, 0.15)


def test_give_domain_1_more_labels():
    _, answer = at_task(NAME, "hidden", "Give domain 1 more labels")
    curves = HIDDEN.scene(class1="quadratic").numbers["curves"]
    assert curves["domain1"] == near(curves["minimax"])
    scene = HIDDEN.scene(class1="nonparametric")
    assert band_width(scene) == near(0)
    assert scene.numbers["worst"] == near({"minimax": 0, "domain1": 0, "impute": 0.2601})
    assert quoted(answer, scene.numbers["worst"]["impute"])


@pytest.mark.parametrize("class1", ["linear", "quadratic", "nonparametric"])
@pytest.mark.parametrize("r", DEPENDENCES)
def test_xi_has_the_best_worst_case_and_the_slider_ends_on_phis_worst_world(r, class1):
    scene = HIDDEN.scene(dependence=r, class1=class1, t=1.0)
    numbers, worst = scene.numbers, scene.numbers["worst"]
    assert worst["minimax"] == near(min(worst.values()))
    assert numbers["regret"]["domain1"] == near(worst["domain1"])
    assert all(numbers["curves"][method].max() <= worst[method] + 1e-6 for method in worst)
    assert (band_width(scene) > 1) == (class1 != "nonparametric")


def test_the_code_agrees_with_the_second_figure():
    numbers = HIDDEN.scene(t=0.0).numbers
    for method, worst in numbers["worst"].items():
        yours, exact = np.reshape(printed(NAME)[method], (2, 2)).T
        assert exact == pytest.approx([numbers["regret"][method], worst], abs=0.005)
        assert yours == pytest.approx(exact, rel=0.1, abs=0.01)


def test_the_suggested_edits():
    (straight, _), (impute, _) = suggested_edits(NAME)
    x = np.linspace(-2, 2, 5)
    xi = x + 0.49 * (x**2 - 1)
    for line, expected in ((None, xi), (straight, x), (impute, xi - (1 - 0.49))):
        assert students_chart(NAME, line)["you"](x) == pytest.approx(expected, abs=0.03)


def test_dragging_the_slice_moves_its_average(reader):
    reader.open(NAME)
    chart = reader.tab.locator("[data-panel=slice] .mdreg-chart").first
    chart.locator(".mdreg-grip").hover()
    area = chart.locator(".mdreg-area").bounding_box()
    reader.tab.mouse.down()
    # x₁ = 2 on an axis that runs from −2.2 to 2.2.
    reader.tab.mouse.move(area["x"] + area["width"] * 4.2 / 4.4, area["y"] + 40, steps=5)
    reader.tab.mouse.up()
    assert "x₁ = 2.00 the slice averages to ξ* = 3.47" in reader.summary("slice")

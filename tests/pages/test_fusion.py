"""Each claim of the lesson on fusion weights, at the settings that it is made for."""

import numpy as np
import pytest

from mdreg_widgets.figures import Contours
from mdreg_widgets.lessons.fusion import LESSON
from pages.notebook import (
    at_task,
    load_page,
    printed,
    quoted,
    scene_at,
    students_chart,
    suggested_edits,
)

NAME = "02_fusion"
WEIGHTS, DEPENDENCE = LESSON.panels["weights"], LESSON.panels["dependence"]


def along_r(title, r):
    return DEPENDENCE.scene(**load_page(NAME).tasks[title].settings | {"r": r}).numbers


def test_the_page_opens_on_a_negative_weight():
    numbers = WEIGHTS.scene().numbers
    assert numbers["weights"]["minimax"] == pytest.approx((13 / 9, -19 / 18))
    assert numbers["mse"]["minimax"] == pytest.approx(0.2389, abs=1e-4)
    assert numbers["mse"]["average"] == pytest.approx(0.7465)


def test_the_code_gives_the_opening_numbers():
    numbers = WEIGHTS.scene().numbers
    for method in ("average", "sum", "minimax"):
        *weights, mse = printed(NAME)[method]
        assert weights == pytest.approx(numbers["weights"][method], abs=0.1)
        assert mse == pytest.approx(numbers["mse"][method], abs=0.03)


def test_the_suggested_edits():
    (clip, clip_answer), (ridge, ridge_answer) = suggested_edits(NAME)
    before, clipped, shrunk = (students_chart(NAME, line)["you"] for line in (None, clip, ridge))
    assert before(0.8) == pytest.approx(0.2389, abs=1e-4)
    assert clipped(0.8) == pytest.approx(1 - 1.2 * 13 / 9 + (13 / 9) ** 2)
    assert quoted(clip_answer, clipped(0.8))
    assert quoted(ridge_answer, before(0.8), shrunk(0.8), before(0), shrunk(0))


def test_stay_positive():
    scene, answer = at_task(NAME, "weights", "Stay positive")
    mse, weights = scene.numbers["mse"], scene.numbers["weights"]
    assert weights["you"] == pytest.approx(weights["average"])
    (surface,) = (mark for mark in scene.figures[0].marks if isinstance(mark, Contours))
    w1, w2 = np.meshgrid(surface.x, surface.y)
    best = np.argmin(np.where(np.minimum(w1, w2) > -1e-9, surface.values, np.inf))
    assert (w1.flat[best], w2.flat[best]) == pytest.approx((0.6, 0.0))
    assert mse["minimax"] < surface.values.flat[best] < mse["average"]
    assert quoted(answer, surface.values.flat[best], mse["average"], mse["minimax"])


def test_two_unrelated_sensors():
    scene, answer = at_task(NAME, "weights", "Two unrelated sensors")
    mse, weights = scene.numbers["mse"], scene.numbers["weights"]
    assert weights["sum"] == pytest.approx(weights["minimax"])
    assert quoted(answer, mse["sum"], mse["average"])


def test_two_copies_of_one_sensor():
    title = "Two copies of one sensor"
    scene, answer = at_task(NAME, "weights", title)
    mse = scene.numbers["mse"]
    far_away = WEIGHTS.scene(**load_page(NAME).tasks[title].settings, w1=2.0, w2=-1.2)
    assert far_away.numbers["mse"]["you"] == pytest.approx(mse["minimax"])
    assert mse["average"] == pytest.approx(mse["minimax"])
    assert mse["sum"] == pytest.approx(1)
    assert quoted(answer, mse["minimax"], mse["sum"])


def test_the_prediction():
    (prediction,) = load_page(NAME).predictions
    numbers = scene_at(load_page(NAME), "weights", prediction.settings).numbers
    assert numbers["mse"]["minimax"] == pytest.approx(0, abs=1e-9)
    assert prediction.options[prediction.correct] == "All the way to 0."
    assert quoted(prediction.question, numbers["mse"]["domain1"])
    assert quoted(prediction.answer, *numbers["weights"]["minimax"])


def test_when_is_averaging_right():
    title = "When is averaging right?"
    start, answer = at_task(NAME, "dependence", title)
    crossing, almost, end = (along_r(title, r)["mse"] for r in (1 / 3, 0.99, 1.0))
    assert start.numbers["mse"]["sum"] < start.numbers["mse"]["average"]
    assert crossing["sum"] == pytest.approx(crossing["average"])
    assert almost["minimax"] < almost["average"]
    assert [end["average"], end["domain1"]] == pytest.approx([end["minimax"]] * 2)
    assert start.numbers["weights"] == pytest.approx((0.6, 0.6))
    assert along_r(title, 1.0)["weights"] == pytest.approx((0.3, 0.3))
    assert quoted(answer, end["minimax"])


def test_make_a_good_sensor_worthless():
    title = "Make a good sensor worthless"
    before, peak, after = (along_r(title, r) for r in (0.49, 0.5, 0.51))
    assert before["weights"][1] > 0 > after["weights"][1]
    assert peak["mse"]["minimax"] == pytest.approx(peak["mse"]["domain1"])
    assert peak["mse"]["minimax"] > max(before["mse"]["minimax"], after["mse"]["minimax"])
    assert quoted(at_task(NAME, "dependence", title)[1], peak["mse"]["minimax"])


@pytest.mark.parametrize("r", [-1.0, 1.0])
def test_an_impossible_dependence_is_held_where_the_sensors_determine_the_target(r):
    scene = WEIGHTS.scene(r=r)
    assert "No world" in scene.summary
    assert scene.numbers["mse"]["minimax"] == pytest.approx(0, abs=1e-9)


def test_minimax_never_loses_and_no_error_is_negative():
    for r, r1, r2 in np.random.default_rng(0).uniform((-1, 0, 0), (1, 0.95, 0.95), (50, 3)):
        mse = WEIGHTS.scene(r=r, r1=r1, r2=r2).numbers["mse"]
        assert -1e-9 <= mse["minimax"] <= min(mse.values()) + 1e-9


def test_dragging_the_ring_sets_both_weights(reader):
    reader.open(NAME)
    ring = reader.tab.locator("[data-panel=weights] .mdreg-grip")
    ring.hover()
    area = reader.tab.locator(".mdreg-area").first.bounding_box()
    reader.tab.mouse.down()
    # (1, −0.5) on axes that run from −1.5 to 2.
    reader.tab.mouse.move(
        area["x"] + area["width"] * 5 / 7, area["y"] + area["height"] * 5 / 7, steps=5
    )
    reader.tab.mouse.up()
    assert "(1.00,\u00a0−0.50) have MSE 0.35" in reader.summary("weights")
    ring.press("ArrowUp")
    assert "(1.00,\u00a0−0.49)" in reader.summary("weights")

"""Each claim of the lesson on function classes, at the settings that it is made for."""

import numpy as np
import pytest

from mdreg_core import CLASSES, World
from mdreg_widgets.lessons.function_classes import LESSON
from mdreg_widgets.lessons.function_classes.figures import SURFACE_GRID
from mdreg_widgets.theme import style
from pages.notebook import (
    at_task,
    load_page,
    printed,
    quoted,
    scene_at,
    students_chart,
    suggested_edits,
)

NAME = "04_function_classes"
INNOVATION, TABLE, INTERACTION = LESSON.panels.values()
X = np.linspace(-2, 2, 5)


def from_task(panel, title, **changes):
    return panel.scene(**load_page(NAME).tasks[title].settings | changes).numbers


def test_the_page_opens_with_the_sum_worse_than_one_domain():
    mse = INNOVATION.scene().numbers["mse"]
    assert mse == pytest.approx({"domain1": 0.61, "sum": 0.89, "minimax": 0.25})


def test_the_code_finds_the_innovation_and_reaches_the_noise():
    shown = printed(NAME)
    assert shown["innovation"] == pytest.approx([1 - 0.8**2, 1], rel=0.1)
    assert shown["estimated"] == pytest.approx([0.25], abs=0.02)


def test_the_suggested_edits():
    (whole, _), (forgetful, answer) = suggested_edits(NAME)
    chart, rs = students_chart(NAME), np.array([0, 0.5, 0.8])
    for r in rs:
        for method, mse in INNOVATION.scene(r=r).numbers["mse"].items():
            assert chart[style(method).name](r) == pytest.approx(mse)
    assert chart["you"](rs) == pytest.approx(chart["minimax"](rs), abs=0.01)
    assert students_chart(NAME, whole)["you"](rs) == pytest.approx(chart["sum"](rs), rel=0.1)
    wrong = students_chart(NAME, forgetful)["you"]
    assert wrong(rs) == pytest.approx(0.25 + rs**4 / (1 - rs**2), rel=0.05)
    assert f"about {wrong(0.8):.1f}," in answer


def test_count_it_twice():
    title = "Count it twice"
    start = from_task(INNOVATION, title)["mse"]
    assert start["sum"] == pytest.approx(0.25)
    for r in (0.3, 0.7, 0.75):
        mse = from_task(INNOVATION, title, r=r)["mse"]
        assert mse == pytest.approx({"domain1": 1.25 - r**2, "sum": 0.25 + r**2, "minimax": 0.25})
        assert (mse["sum"] > mse["domain1"]) == (r > 0.7)


def test_new_to_which_class():
    title = "New to which class?"
    scene, answer = at_task(NAME, "innovation", title)
    assert scene.numbers["rule"].gamma_ww == pytest.approx(1)
    assert scene.numbers["mse"]["sum"] == pytest.approx(scene.numbers["mse"]["minimax"])
    rule = from_task(INNOVATION, title, class1="quadratic")["rule"]
    assert rule.subtracted(X) == pytest.approx(0.8 * (X**2 - 1) / np.sqrt(2))
    assert f"{rule.gamma_ww:.0%}" in answer


def test_subtract_the_wrong_thing():
    scene, answer = at_task(NAME, "innovation", "Subtract the wrong thing")
    mse, right = scene.numbers["mse"], INNOVATION.scene().numbers["rule"]
    # What is left is the true innovation, less X₁.
    assert right.subtracted(X) - scene.numbers["rule"].subtracted(X) == pytest.approx(-X, abs=1e-3)
    assert mse["you"] == pytest.approx(0.61 - 0.36**2 / 1.36)
    assert quoted(answer, mse["you"], mse["minimax"])


def test_the_prediction():
    (prediction,) = load_page(NAME).predictions
    numbers = scene_at(load_page(NAME), "innovation", prediction.settings).numbers
    assert numbers["rule"].gamma_ww == pytest.approx(0, abs=1e-9)
    assert numbers["mse"] == pytest.approx({"domain1": 0.25, "sum": 1.25, "minimax": 0.25})
    assert prediction.options[prediction.correct] == "Not at all."
    assert quoted(prediction.answer, *numbers["mse"].values())
    found = np.corrcoef([x.ravel() for x in World("curved", dependence=1.0).draw(100_000)])
    assert found[1, [0, 2]] == pytest.approx([0, 2 / 3], abs=0.02)
    assert quoted(prediction.question, 2 / 3)


def test_a_richer_class_never_raises_the_population_error():
    for target in TABLE.controls["table_target"].options:
        numbers = TABLE.scene(table_target=target).numbers
        # Splines are straight beyond their outer knots, so they do not quite hold the cubics.
        for nested in ([0, 1, 2, 3, 5], [0, 1, 4, 5]):
            table = numbers["table"][np.ix_(nested, nested)]
            assert max(np.diff(table, axis=0).max(), np.diff(table, axis=1).max()) < 1e-6
        naive = [numbers["mse"][method] for method in ("domain1", "domain2", "average", "sum")]
        assert numbers["mse"]["minimax"] <= min(naive) + 1e-9


def test_add_one_coefficient():
    title = "Add one coefficient"
    scene, answer = at_task(NAME, "classes", title)
    first, second = (
        from_task(TABLE, title, **{control: "quadratic"})["mse"]["minimax"]
        for control in ("table_class1", "table_class2")
    )
    assert second < first
    assert quoted(answer, scene.numbers["mse"]["minimax"], first, second)
    linear, quadratic = from_task(TABLE, title, table_r=0.0)["table"][1:3, 1]
    assert quadratic == pytest.approx(linear)


def test_a_curve_from_the_other_domain():
    title = "A curve from the other domain"
    scene, answer = at_task(NAME, "classes", title)
    mse, independent = scene.numbers["mse"], from_task(TABLE, title, table_r=0.0)["mse"]
    assert mse["domain1"] == pytest.approx(scene.numbers["table"][0, 0])
    assert mse["minimax"] == pytest.approx(0.25 + 2 * (1 - 0.8**2))
    assert quoted(answer, mse["minimax"], independent["minimax"])


@pytest.mark.parametrize("name", list(CLASSES)[1:])
def test_try_every_class(name):
    title = "Try every class"
    numbers = from_task(INTERACTION, title, both=name)
    assert numbers["mse"] == pytest.approx({"minimax": 1.25, "bet": 0.25, "oracle": 0.25})
    assert numbers["residual"] == pytest.approx(np.outer(SURFACE_GRID, SURFACE_GRID), abs=1e-4)
    assert quoted(at_task(NAME, "interaction", title)[1], *numbers["mse"].values())


def test_call_the_rival_s_bet():
    title = "Reverse the interaction"
    start, answer = at_task(NAME, "interaction", title)
    verdicts = {1.0: "loses", 0.55: "loses", 0.5: "tie", 0.45: "wins", -1.0: "wins"}
    for k, verdict in verdicts.items():
        scene = INTERACTION.scene(k=k)
        assert scene.summary.endswith(f"{verdict}.")
        assert scene.numbers["fitted"] == pytest.approx(start.numbers["fitted"], abs=1e-6)
    assert quoted(answer, scene.numbers["mse"]["bet"], scene.numbers["mse"]["minimax"])


def test_make_the_product_a_sum():
    title = "Make the product a sum"
    scene, answer = at_task(NAME, "interaction", title)
    mse, residual = scene.numbers["mse"], scene.numbers["residual"]
    assert mse["minimax"] == pytest.approx(0.25 + (1 - 0.9**2) ** 2 / (1 + 0.9**2))
    assert quoted(load_page(NAME).tasks[title].prompt, mse["minimax"])
    assert np.abs(np.diag(residual)).max() < 0.2
    assert max(residual[0, -1], residual[-1, 0]) < -5
    assert quoted(answer, from_task(INTERACTION, title, both="linear")["mse"]["minimax"])

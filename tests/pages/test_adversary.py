"""Each claim of the lesson on the adversary, at the settings that it is made for."""

import numpy as np
import pytest

from mdreg_core import Population, ThreeSigns, worst_mse
from mdreg_widgets.figures import Line
from mdreg_widgets.figures.words import as_plain
from mdreg_widgets.lessons.adversary import LESSON
from mdreg_widgets.lessons.adversary.figures import KNOTS
from pages.notebook import (
    at_task,
    cells,
    load_page,
    printed,
    quoted,
    scene_at,
    students_chart,
    suggested_edits,
)

NAME = "03_adversary"
SIGNS, DUEL = LESSON.panels["signs"], LESSON.panels["duel"]
WORLDS = np.linspace(-0.4, 0.4, 9).round(2)
X1 = np.linspace(-2.4, 2.4, 33)


def knots(h):
    heights = [h(x1, x2) for x2 in (1, -1) for x1 in (-2, 0, 2)]
    return dict(zip(KNOTS, heights, strict=True))


def natures_slices(scene):
    marks = scene.figures[1].marks
    return np.array([m.y for m in marks if isinstance(m, Line) and m.style == "nature"])


def test_the_page_opens_with_minimax_losing():
    scene = SIGNS.scene()
    assert "your bet beats minimax: MSE 0.724 against 0.820" in as_plain(scene.summary)


def test_try_to_detect_t():
    start, _ = at_task(NAME, "signs", "Try to detect t")
    labeled = np.array([[0.325, 0.175], [0.175, 0.325]])
    for t in WORLDS[1:]:
        numbers = SIGNS.scene(t=t).numbers
        assert np.abs(numbers["joint"] - start.numbers["joint"]).min() > 0.01
        assert np.allclose(numbers["tables"], [labeled, labeled, np.full((2, 2), 0.25)])
    assert np.allclose(start.numbers["tables"], numbers["tables"])


def test_beat_minimax():
    start, answer = at_task(NAME, "signs", "Beat minimax")
    assert "ties with" in start.summary
    assert min(WORLDS, key=lambda b: SIGNS.scene(t=0.4, bet=b).numbers["mse"]["you"]) == 0.4
    won, tied, lost = (SIGNS.scene(t=t, bet=0.4).numbers["mse"] for t in (0.4, 0.2, -0.4))
    assert won["you"] == pytest.approx(won["oracle"])
    assert tied["you"] == pytest.approx(tied["minimax"])
    assert lost["you"] > 1
    assert quoted(answer, won["you"], won["minimax"], lost["you"])


def test_bet_just_a_little():
    scene, answer = at_task(NAME, "signs", "Bet just a little")
    assert scene.numbers["mse"]["you"] < scene.numbers["mse"]["minimax"]
    assert quoted(answer, scene.numbers["worst"])
    for b in (*WORLDS, 0.01):
        assert SIGNS.scene(bet=b).numbers["worst"] == pytest.approx(0.82 + b**2 + 0.8 * abs(b))


def test_the_prediction():
    (prediction,) = load_page(NAME).predictions
    assert prediction.options[prediction.correct] == "Nothing. It has 0.865 in every one."
    assert "0.865" in scene_at(load_page(NAME), "signs", prediction.settings).summary
    for t in WORLDS:
        mse = SIGNS.scene(t=t).numbers["mse"]
        assert (mse["average"], mse["minimax"]) == pytest.approx((0.865, 0.82))
    corner, population = np.ones(1), Population(ThreeSigns())
    assert population.fused("average")(corner, corner) == pytest.approx(2 * 0.15)
    assert population.fused()(corner, corner) == pytest.approx(2 * 0.3)


def test_lower_your_worst_case():
    scene, answer = at_task(NAME, "duel", "Lower your worst case")
    assert scene.numbers["actual"] == pytest.approx(0.25)
    twist = np.sqrt(1.25) * X1
    assert np.allclose(natures_slices(scene), [X1 + 1 - twist, X1 - 1 + twist])
    parallel = DUEL.scene(**knots(lambda x1, x2: (x1 + x2) / 2))
    assert parallel.numbers["terms"] == pytest.approx((1.25, 0.5, 0))
    assert "nature has no move" in parallel.summary
    best = DUEL.scene(**knots(lambda x1, x2: x1 + x2)).numbers
    assert best["terms"] == pytest.approx((1.25, 0, 0))
    assert quoted(answer, scene.numbers["actual"], scene.numbers["worst"], best["worst"])


def test_bend_both_lines():
    scene, answer = at_task(NAME, "duel", "Bend both lines")
    assert (np.diff(natures_slices(scene), 2) < 0).all()
    richer = DUEL.scene(**load_page(NAME).tasks["Bend both lines"].settings, class1="quadratic")
    assert "nature has no move" in richer.summary
    assert quoted(answer, scene.numbers["worst"], richer.numbers["worst"])


def test_trust_an_unlabeled_domain():
    scene, answer = at_task(NAME, "duel", "Trust an unlabeled domain")
    assert np.allclose(natures_slices(scene), [X1 - 1.5, X1 + 1.5])
    assert quoted(answer, *map(scene.numbers.get, ("actual", "minimax", "worst")))
    ignoring = DUEL.scene(class2="none", **knots(lambda x1, x2: x1)).numbers
    assert ignoring["worst"] == pytest.approx(ignoring["minimax"])


def test_the_code_gives_the_worst_case_in_three_ways():
    shown = printed(NAME)
    assert shown["minimax"] == [0.3, 0.3, 0.82]
    for way in ("nature's world", "the formula", "mdreg_core"):
        assert shown[way] == pytest.approx([0.98 + 0.8 * np.sqrt(0.82)], abs=1e-4)


def test_the_suggested_edits():
    (weight, weight_answer), (larger, larger_answer) = suggested_edits(NAME)
    for t in (-0.4, 0.32):
        inside = students_chart(NAME, weight, t=t)
        assert inside["you"](WORLDS) == pytest.approx(0.82 + WORLDS**2)
        assert inside["your worst case"](WORLDS) == pytest.approx(0.82 + WORLDS**2)
    worst = students_chart(NAME, larger)["your worst case"]
    assert worst(WORLDS) == pytest.approx(0.82 + WORLDS**2 + np.sqrt(0.82) * np.abs(WORLDS))
    assert quoted(weight_answer, inside["you"](0.4))
    assert quoted(larger_answer, worst(0.4))


def test_the_limits_of_this_result():
    (prose,) = (cell.source for cell in cells(NAME) if "The limits of this result" in cell.source)
    assert DUEL.scene().numbers["minimax"] == pytest.approx(5 * 0.25)
    under_3 = worst_mse(Population(ThreeSigns()), ThreeSigns(0.4).regression).value
    assert under_3 == pytest.approx(0.98 + 0.8 * np.sqrt(0.82))
    assert quoted(prose, SIGNS.scene(bet=0.4).numbers["worst"], under_3)


@pytest.mark.parametrize("classes", [{}, {"class1": "quadratic"}, {"class2": "none"}])
def test_no_shape_has_a_better_worst_case_than_minimax(classes):
    for heights in np.random.default_rng(0).integers(-24, 25, (5, 6)) / 4:
        numbers = DUEL.scene(**classes, **dict(zip(KNOTS, heights, strict=True))).numbers
        assert numbers["worst"] == pytest.approx(sum(numbers["terms"]))
        assert numbers["worst"] >= max(numbers["actual"], numbers["minimax"])


def test_dragging_the_rings_onto_minimax_disarms_nature(reader):
    reader.open(NAME)
    chart = reader.tab.locator("[data-panel=duel] .mdreg-chart").first
    for ring, height in ((2, 3.0), (3, -3.0)):
        chart.locator(".mdreg-grip").nth(ring).hover()
        area = chart.locator(".mdreg-area").bounding_box()
        reader.tab.mouse.down()
        y = area["y"] + area["height"] * (6 - height) / 12
        reader.tab.mouse.move(area["x"] + area["width"] * 0.9, y, steps=5)
        reader.tab.mouse.up()
        reader.settle()
    assert "every admissible world gives you MSE 1.25" in reader.summary("duel")

"""Each claim of the lesson on missing labels, at the settings that it is made for."""

from itertools import product

import numpy as np
import pytest

from mdreg_core import Population, World, worst_regret
from mdreg_widgets.figures import Line, Span
from mdreg_widgets.lessons.missing_labels import LESSON
from pages.notebook import (
    at_task,
    load_page,
    printed,
    quoted,
    scene_at,
    students_chart,
    suggested_edits,
)

NAME = "07_missing_labels"
SCENARIOS, TRANSFER = LESSON.panels["scenarios"], LESSON.panels["transfer"]


def near(expected):
    return pytest.approx(expected, abs=1e-5)


def from_task(panel, title, **changes):
    return panel.scene(**load_page(NAME).tasks[title].settings | changes)


@pytest.mark.parametrize("r", [0.0, 0.7, 1.0])
def test_the_grid_matches_regrets_derived_by_hand(r):
    # With H(x) = x² − 1: Y = X₁ + H(X₂), Var H = 2, and E[H(X₂) | X₁] = r² H(X₁).
    expected = {
        ("both", "both"): ("fusion", min(r**2, (3 - r**2) / 4), 0),
        ("both", "x1"): ("side information", 2 * r**4, 0),
        ("x1", "both"): ("single-domain training", 2, 2),
        ("x1", "x1"): ("cross-modality", 2 * r**4, 2 * r**4),
        ("x2", "both"): ("single-domain training", 1 - r**2, 1 - r**2),
        ("x2", "x1"): ("shared representation", 1 + 2 * r**4, (1 - r**2) ** 2),
    }
    cells = SCENARIOS.scene(r=r).numbers["cells"]
    for key, (name, without, with_pairs) in expected.items():
        assert cells[key].scenario == name
        assert (cells[key].without, cells[key].with_pairs) == near((without, with_pairs))


def test_the_code_gives_the_opening_column():
    cells = SCENARIOS.scene().numbers["cells"]
    for cell in (cells["x1", "x1"], cells["x2", "x1"]):
        yours, exact = printed(NAME)[cell.scenario]
        assert exact == pytest.approx(cell.with_pairs, abs=0.005)
        assert yours == pytest.approx(exact, abs=0.04)


def test_the_suggested_edits():
    (halved, halved_answer), (direct, direct_answer) = suggested_edits(NAME)
    ends = np.array([-0.28, 1])
    for line, slope in ((None, 0.36), (halved, 0.18), (direct, 0.6)):
        regret = students_chart(NAME, line)["you"](ends)
        assert regret == pytest.approx((ends - slope) ** 2, abs=0.01)
    assert f"from {(1 - 0.36) ** 2:.2f} to about {(1 - 0.18) ** 2:.1f}," in halved_answer
    assert f"about {(-0.28 - 0.6) ** 2:.1f}," in direct_answer


def test_labels_for_the_other_sensor():
    title = "Labels for the other sensor"
    start, answer = at_task(NAME, "scenarios", title)
    end = from_task(SCENARIOS, title, r=1.0)
    assert start.numbers["regret"] == near({"minimax": 1, "zero": 1})
    assert "change nothing" in start.summary
    assert "help" in end.summary
    assert quoted(answer, start.numbers["regret"]["minimax"], end.numbers["regret"]["minimax"])


@pytest.mark.parametrize("inputs", ["x1", "both"])
def test_pairs_without_their_labels(inputs):
    curves = from_task(SCENARIOS, "Pairs without their labels", inputs=inputs).numbers["curves"]
    assert curves["minimax"] == near(curves["domain1"])


def test_take_the_gain_away():
    title = "Take the gain away"
    regret = from_task(SCENARIOS, title).numbers["regret"]
    assert regret["minimax"] == near(0)
    assert quoted(load_page(NAME).tasks[title].prompt, regret["domain1"])
    for change in ({"class1": "quadratic"}, {"target": "linear"}):
        regret = from_task(SCENARIOS, title, **change).numbers["regret"]
        assert regret == near({"minimax": 0, "domain1": 0})


@pytest.mark.parametrize("class2", ["linear", "quadratic"])
def test_the_prediction(class2):
    (prediction,) = load_page(NAME).predictions
    scene = scene_at(load_page(NAME), "scenarios", {**prediction.settings, "class2": class2})
    regret = scene.numbers["regret"]
    assert regret == near({"minimax": 0.104976, "zero": 0.01})
    assert "do harm" in scene.summary
    assert prediction.options[prediction.correct].startswith("Yes")
    assert quoted(prediction.answer, *regret.values())


def test_make_minimax_lose():
    title = "Make minimax lose"
    start, answer = at_task(NAME, "transfer", title)
    below, at, above = (
        from_task(TRANSFER, title, r1=r1).numbers["regret"] for r1 in (0.17, 0.18, 0.19)
    )
    assert start.numbers["regret"]["minimax"] == near(0)
    assert below["zero"] < below["minimax"]
    assert at["zero"] == near(at["minimax"])
    assert above["zero"] > above["minimax"]
    assert quoted(answer, start.numbers["slope"], 0.18)


def test_then_why_bet():
    title = "Then why bet?"
    top, answer = at_task(NAME, "transfer", title)
    bottom, worst = from_task(TRANSFER, title, r1=-0.28), top.numbers["worst"]
    assert top.numbers["range"] == near((-0.28, 1.0))
    assert top.numbers["regret"] == near(worst)
    assert bottom.numbers["regret"]["minimax"] == near(worst["minimax"])
    assert quoted(answer, *worst.values())


@pytest.mark.parametrize("control", ["dependence", "r2"])
def test_make_the_bet_safe(control):
    def has_zone(value):
        marks = from_task(TRANSFER, "Make the bet safe", **{control: value}).figures[1].marks
        return any(isinstance(mark, Span) and mark.style == "average" for mark in marks)

    assert has_zone(0.93)
    assert not has_zone(0.94)
    assert at_task(NAME, "transfer", "Make the bet safe")[1].count("0.94") == 2


def test_the_second_figure_agrees_with_integration_over_its_world():
    r1, r2, r = -0.1, 0.6, 0.6
    weights = np.linalg.solve([[1, r], [r, 1]], [r1, r2])
    world = World(dependence=r, weights=tuple(weights), noise=1 - weights @ [r1, r2])
    population, numbers = Population(world, None, "linear"), TRANSFER.scene().numbers
    assert numbers["regret"]["minimax"] == near(population.regret(population.single()))
    assert numbers["regret"]["zero"] < numbers["regret"]["minimax"]
    # The proof's last remark: curved worlds are worse, and minimax still has the least worst case.
    minimax, zero = (
        worst_regret(population, f).value for f in (population.single(), np.zeros_like)
    )
    assert numbers["worst"]["minimax"] < minimax < zero


def test_an_impossible_strength_is_held_at_the_edge():
    assert "held at −0.28" in TRANSFER.scene(r1=-1.0).summary


@pytest.mark.parametrize(("r1", "r2", "r"), list(product((-1.0, 1.0), (0.0, 0.95), (0.0, 1.0))))
def test_the_corners_of_the_second_figure(r1, r2, r):
    worst = TRANSFER.scene(r1=r1, r2=r2, dependence=r).numbers["worst"]
    assert worst["minimax"] == near((1 - r**2) * (1 - r2**2))


@pytest.mark.parametrize("target", ["curved", "linear", "opposed"])
def test_no_regret_curve_leaves_its_figure(target):
    for labeled, inputs in product(("both", "x1", "x2"), ("both", "x1")):
        figure = SCENARIOS.scene(target=target, labeled=labeled, inputs=inputs).figures[1]
        assert max(mark.y.max() for mark in figure.marks if isinstance(mark, Line)) < figure.y.high

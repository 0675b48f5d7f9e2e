"""Each claim of the lesson on the three data sets, at the settings that it is made for."""

import numpy as np
import pytest

from mdreg_widgets.figures import Line, Points, Text
from mdreg_widgets.lessons.three_datasets import LESSON
from pages.notebook import (
    at_task,
    load_page,
    printed,
    quoted,
    scene_at,
    students_chart,
    suggested_edits,
)

NAME = "01_three_datasets"
SETS, JOIN, CLASSES = LESSON.panels.values()


def from_task(panel, title, **changes):
    return panel.scene(**load_page(NAME).tasks[title].settings | changes)


def marks(figure, kind):
    return [mark for mark in figure.marks if isinstance(mark, kind)]


def test_look_for_a_complete_row():
    title = "Look for a complete row"
    few, many = from_task(SETS, title), from_task(SETS, title, **SETS.heaviest)
    for scene in few, many:
        gaps = [text for text in marks(scene.figures[0], Text) if text.text == "?"]
        assert [gap.x for gap in gaps] == [1] * 3 + [0] * 3 + [2] * 3
    for before, after in zip(few.figures[1:], many.figures[1:], strict=True):
        (old,), (new,) = marks(before, Points), marks(after, Points)
        assert len(new.x) > len(old.x)
        assert np.array_equal(new.y[: len(old.y)], old.y)


def test_two_useless_domains():
    title = "Two useless domains?"
    scene, answer = at_task(NAME, "sets", title)
    best, task = scene.numbers["best"], load_page(NAME).tasks[title]
    assert [best["x1"], best["x2"], best["both"]] == pytest.approx([0.24, 0.24, 0.05])
    assert quoted(answer, *best.values())
    assert quoted(task.prompt, 2 + 2 * task.settings["r"] + task.settings["noise"])


def test_with_no_labels_the_page_says_why_there_is_nothing_to_fit():
    assert "nothing to fit" in SETS.scene(labels1=0, labels2=0).summary


def test_the_prediction():
    (prediction,) = load_page(NAME).predictions
    numbers = scene_at(load_page(NAME), "join", prediction.settings).numbers
    assert numbers["limit"] == pytest.approx({"real": 0, "joined": 1 / 2.25})
    assert numbers["found"] == pytest.approx(numbers["limit"], abs=0.04)
    assert prediction.options[prediction.correct] == "Positively correlated."
    assert quoted(prediction.answer, numbers["limit"]["joined"])


def test_the_code_finds_the_invented_correlation_and_reaches_the_best_member():
    shown = printed(NAME)
    assert shown["real pairs"] + shown["joined rows"] == pytest.approx([0, 1 / 2.25], abs=0.06)
    # E[sin² 2X] = (1 − e⁻⁸)/2, and the best slope is E[X sin 2X] = 2e⁻².
    assert shown["linear"][-1] == pytest.approx(0.25 + 0.5 - 4 * np.exp(-4), abs=0.006)
    for few, many, best in (shown["linear"], shown["cubic"]):
        assert few > many == pytest.approx(best, abs=0.02)


def test_the_suggested_edits():
    (clip, clip_answer), (join, join_answer) = suggested_edits(NAME)
    before, clipped, joined = (students_chart(NAME, line)["you"] for line in (None, clip, join))
    assert f"from about {before(20):.0f} to {clipped(20):.1f}." in clip_answer
    # A line between two labels keeps two thirds of their noise variance, on average.
    assert joined(1000) == pytest.approx(0.25 * (1 + 2 / 3), abs=0.01)
    assert quoted(join_answer, joined(1000))


def test_can_a_join_be_right():
    title = "Can a join be right?"
    scene, answer = at_task(NAME, "join", title)
    assert scene.numbers["found"]["real"] < 0 < scene.numbers["found"]["joined"]
    limit, large = scene.numbers["limit"], from_task(JOIN, title, rows=10_000).numbers["found"]
    assert large == pytest.approx(limit, abs=0.04)
    assert quoted(answer, *limit.values())
    real, joined = marks(scene.figures[2], Line)
    (crossing,) = np.flatnonzero(np.diff(np.sign(np.subtract(real.y, joined.y))))
    assert real.x[crossing : crossing + 2] == pytest.approx([0.85, 0.9])


def test_join_on_the_other_column():
    scene, answer = at_task(NAME, "join", "Join on the other column")
    assert scene.numbers["limit"] == pytest.approx({"real": 2 / 3, "joined": 0})
    assert scene.numbers["found"] == pytest.approx(scene.numbers["limit"], abs=0.1)
    assert quoted(answer, *scene.numbers["limit"].values())


def test_the_richest_class_opens_with_the_best_member_and_the_worst_fit():
    numbers = CLASSES.scene().numbers
    assert numbers["mse"]["best"] == pytest.approx(numbers["mse"]["oracle"], abs=0.005)
    assert numbers["typical"]["spline"] > 10 * numbers["typical"]["linear"]


def test_which_class_is_best():
    title = "Which class is best?"
    winners = [from_task(CLASSES, title, fit_labels=n).numbers["winner"] for n in (5, 30, 100, 500)]
    assert winners == ["linear", "quadratic", "quadratic", "spline"]
    floors = [
        from_task(CLASSES, title, class1=name).numbers["mse"]["best"]
        for name in ("linear", "quadratic", "spline")
    ]
    assert "{:.2f}, {:.2f} and {:.2f}".format(*floors) in at_task(NAME, "classes", title)[1]


def test_does_a_penalty_solve_it():
    title = "Does a penalty solve it?"
    numbers = from_task(CLASSES, title).numbers
    assert numbers["typical"]["spline"] < 1
    assert numbers["winner"] == "quadratic"
    assert from_task(CLASSES, title, fit_labels=50).numbers["winner"] == "spline"
    assert from_task(CLASSES, title, truth="straight").numbers["winner"] == "linear"


@pytest.mark.parametrize("name", ["linear", "quadratic"])
def test_the_two_gaps_add_up(name):
    scene = CLASSES.scene(class1=name, fit_labels=10)
    oracle, best, fit = marks(scene.figures[0], Line)
    density, mse = np.exp(-(oracle.x**2) / 2), scene.numbers["mse"]
    poor, few = (np.average((a.y - best.y) ** 2, weights=density) for a in (oracle, fit))
    # The chart stops at three standard deviations, and the tails hold a little of each gap.
    assert poor == pytest.approx(mse["best"] - mse["oracle"], rel=0.15)
    assert few == pytest.approx(mse["fit"] - mse["best"], rel=0.25)


def test_finished_curves_stay_finished_while_the_labels_move():
    CLASSES.scene()
    assert [scene.progress for scene in CLASSES.scenes(CLASSES.settings(fit_labels=7))] == [1]

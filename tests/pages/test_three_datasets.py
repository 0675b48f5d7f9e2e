"""Each claim of the lesson on the three data sets, at the settings that it is made for."""

import numpy as np
import pytest

from mdreg_widgets.figures import Line, Points, Text
from mdreg_widgets.lessons.three_datasets import LESSON
from pages.notebook import at_task, load_page, quoted, scene_at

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


def test_the_code_gives_the_opening_correlations():
    assert quoted(load_page(NAME).snippets[0].prints, *JOIN.scene().numbers["found"].values())


def test_can_a_join_get_lucky():
    title = "Can a join get lucky?"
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


def test_give_each_class_its_turn():
    title = "Give each class its turn"
    winners = [from_task(CLASSES, title, fit_labels=n).numbers["winner"] for n in (5, 30, 100, 500)]
    assert winners == ["linear", "quadratic", "quadratic", "spline"]
    floors = [
        from_task(CLASSES, title, class1=name).numbers["mse"]["best"]
        for name in ("linear", "quadratic", "spline")
    ]
    assert "{:.2f}, {:.2f} and {:.2f}".format(*floors) in at_task(NAME, "classes", title)[1]


def test_is_a_penalty_the_cure():
    title = "Is a penalty the cure?"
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

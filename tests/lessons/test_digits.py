"""Each claim of lesson 8, at the settings of the task that makes it."""

import numpy as np
import pytest

from mdreg_core import TrainingSets, fit
from mdreg_core.digits import HANDWRITING_SHARES, load_view, run_experiment, split_rows
from mdreg_widgets.figures import Bars
from mdreg_widgets.figures.words import as_plain
from mdreg_widgets.lessons.digits import trials
from mdreg_widgets.lessons.digits.trials import Trial
from pages.notebook import (
    built,
    load_page,
    printed,
    run,
    scene_at,
    students_chart,
    suggested_edits,
    tagged,
)

NAME = "08_digits"
OWN1, OWN2 = "pixels → pixels", "Fourier → Fourier"
BORROWED1, BORROWED2 = "Fourier → pixels", "pixels → Fourier"


@pytest.fixture(scope="module")
def page():
    return load_page(NAME)


def numbers(page, panel, task=None, **changes):
    return scene_at(page, panel, {**(page.tasks[task].settings if task else {}), **changes}).numbers


def swaps(counts):
    assert counts[6].sum() + counts[9].sum() == 100
    return counts[6, 9] + counts[9, 6]


def test_the_table_is_the_cores_and_the_code_gives_its_fourth_bar(page):
    (x1, digit), (x2, _) = load_view("pixels"), load_view("fourier")
    split = split_rows(digit, HANDWRITING_SHARES).first(50, 50)
    expected = {
        " → ".join(row.domain_names(("pixels", "Fourier"))): outcome.accuracy
        for row, outcome in run_experiment(x1, x2, digit, split)
        if row.method == "minimax"
    }
    shown = numbers(page, "table")
    assert list(shown) == [OWN1, OWN2, BORROWED1, BORROWED2, "both → both"]
    assert shown == {name: expected[name] for name in shown}
    library, _ = tagged(NAME, "notebook-only")
    assert f"{shown[BORROWED2]:.1%}" in run(library, dict(built(NAME)))
    assert 2 < 100 * shown[BORROWED2] - printed(NAME)["pupil, on Fourier"][0] < 6


def test_the_suggested_edits():
    (free, free_answer), (hard, hard_answer) = suggested_edits(NAME)
    before, unpenalised, hardened = (
        students_chart(NAME, line)["you"] for line in (None, free, hard)
    )
    assert min((20, 40, 80, 150, 300, 600, 900), key=unpenalised) == 80
    assert f"from {before(80):.0f}% to {unpenalised(80):.0f}%" in free_answer
    assert f"from {before(900):.0f}% to {hardened(900):.0f}%" in hard_answer


def test_a_curved_pupil_beats_a_straight_one(page):
    (x1, digit), (x2, _) = load_view("pixels"), load_view("fourier")
    split = split_rows(digit, HANDWRITING_SHARES).first(50, 0)
    labeled, pairs = split.labeled1, split.unlabeled
    teacher = fit(
        TrainingSets((x1[labeled], np.eye(10)[digit[labeled]]), None, (x1[pairs], x2[pairs])),
        class1="linear",
        class2="linear",
    )
    columns = np.c_[x2, np.ones(len(x2))]
    weights = np.linalg.lstsq(columns[pairs], teacher.predict(x1=x1[pairs]))[0]
    straight = np.mean((columns @ weights).argmax(axis=1)[split.test] == digit[split.test])
    assert numbers(page, "table")[BORROWED2] > straight


def test_no_fourier_labels(page):
    without, opening = numbers(page, "table", "No Fourier labels at all"), numbers(page, "table")
    assert list(without) == [OWN1, BORROWED2]
    assert without[BORROWED2] == opening[BORROWED2] > max(0.70, opening[OWN2])
    assert opening[OWN1] > opening[OWN2]


def test_very_few_pairs(page):
    few, many = numbers(page, "table", "Very few pairs"), numbers(page, "table")
    assert all(many[row] - few[row] > 0.15 for row in (BORROWED1, BORROWED2))
    assert all(abs(many[row] - few[row]) < 0.03 for row in (OWN1, OWN2))


def test_a_poor_teacher(page):
    shown = numbers(page, "table", "A poor teacher")
    assert shown[OWN2] - shown[BORROWED2] > 0.10
    assert shown[BORROWED1] > shown[OWN1]


def test_the_prediction(page):
    settings = page.predictions[0].settings
    shown = numbers(page, "mistakes", **settings)
    assert min(swaps(shown["own"]), swaps(shown["compared"])) > 25
    assert swaps(numbers(page, "mistakes", **settings, view2="pixels")["own"]) <= 5


def test_let_it_see_the_pixels(page):
    assert swaps(numbers(page, "mistakes", "Let it see the pixels")["compared"]) <= 5
    assert swaps(numbers(page, "mistakes", compare="all-labels")["compared"]) > 25


@pytest.mark.parametrize("view", ["zernike", "morphology", "pixels", "profiles", "karhunen-loeve"])
def test_which_views_mix_up_6_and_9(page, view):
    swapped = swaps(
        numbers(page, "mistakes", "Which views mix up 6 and 9?", view2=view)["compared"]
    )
    assert swapped > 25 if view in ("zernike", "morphology") else swapped <= 5


def test_the_sum_ties_with_the_average_and_plug_in_is_hopeless(page):
    scores = numbers(page, "fusion")
    assert len(scores["sum"]) == 5
    np.testing.assert_array_equal(scores["sum"], scores["average"])
    assert max(scores["plug-in"].mean(), scores["plug-in-ls"].mean()) < 0.5


@pytest.mark.parametrize(
    ("task", "low", "high"),
    [
        ("Unequal label counts", 0.1, 1),
        ("Plenty of labels", -0.01, 0.01),
        ("Fuse with 30 pairs", -0.01, 0.01),
    ],
)
def test_the_lead_of_minimax_over_the_average(page, task, low, high):
    scores = numbers(page, "fusion", task)
    assert low < scores["minimax"].mean() - scores["average"].mean() < high


def test_the_page_opens_with_the_average_level_and_a_pupil_above_its_teacher(page):
    scores, table = numbers(page, "fusion"), numbers(page, "table")
    assert abs(scores["average"].mean() - scores["minimax"].mean()) < 0.01
    assert table[BORROWED1] > table[OWN2]


def test_few_pairs_regularise_the_plug_in(page):
    few, many = (numbers(page, "fusion", "Fuse with 30 pairs", pairs=n) for n in (30, 900))
    assert few["plug-in"].mean() > many["plug-in"].mean() + 0.2
    assert few["minimax"].mean() > many["minimax"].mean() - 0.005


@pytest.mark.parametrize("panel", ["table", "mistakes", "fusion"])
def test_impossible_settings_give_a_sentence(page, panel):
    assert "nothing to fit" in scene_at(page, panel, {"labels1": 0, "labels2": 0}).summary
    assert "29,160 columns" in scene_at(page, panel, {"class1": "quadratic"}).summary
    for empty in ("labels1", "labels2"):
        assert scene_at(page, panel, {empty: 0}).summary


def test_a_slider_answers_at_once_and_stale_bars_stay_up_without_a_number(page, monkeypatch):
    monkeypatch.setattr(trials, "_outcomes", {})
    panel = page.lesson.panels["table"]
    before = panel.scene()
    first, *_, last = panel.scenes(Trial(labels1=100))
    assert first.numbers == {row: last.numbers[row] for row in (OWN1, OWN2, BORROWED1)}
    assert sum(isinstance(mark, Bars) for mark in first.figures[0].marks) == 5
    stale_figure = f"{before.numbers[BORROWED2]:.1%} with labels from pixels"
    assert stale_figure in as_plain(before.summary)
    assert stale_figure not in as_plain(first.summary)
    assert "…" not in last.summary

"""Lesson 10: its numbers against the answer key and plain searches, and each quoted answer."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar

from mdreg_core import Examples, Sets, ThreeSigns, TrainingSets, UnidentifiedError, fit
from mdreg_widgets.figures.words import as_plain
from mdreg_widgets.lessons.beyond import LESSON, patterns
from mdreg_widgets.lessons.beyond.patterns import Pattern
from mdreg_widgets.lessons.beyond.signs import X1, X2, Signs, logit
from mdreg_widgets.lessons.beyond.views import SETS
from pages.notebook import at_task, load_page, printed, quoted, students_chart, suggested_edits

NAME = "10_beyond"
PATTERN, SIGNS = LESSON.panels.values()


def copied(covariance, original, copy):
    """The covariance of the world in which one domain is a copy of another."""
    order = [original if column == copy else column for column in range(4)]
    return covariance[np.ix_(order, order)]


def test_three_domains_match_the_answer_key():
    key = {"one domain": 2.25, "average": 0.916667, "minimax": 0.25}
    assert PATTERN.scene().numbers["mse"] == pytest.approx(key)
    shown = printed(NAME)
    for name, exact in {"average": 0.916667, "sum": 6.25, "minimax": 0.25}.items():
        assert shown[name] == pytest.approx([exact], rel=0.1)


def test_every_pattern_uses_only_known_moments_and_cannot_be_improved():
    """Some world agrees with all the sets, and has no better predictor."""
    truth = patterns.covariance(0.5)
    for switches in product([False, True], repeat=len(SETS)):
        pattern = Pattern([c for c, on in zip(SETS.values(), switches, strict=True) if on])
        if not pattern.labeled:
            continue
        weights = patterns.projection(np.where(pattern.known, truth, np.nan), pattern.usable)
        world = truth.copy()
        for left_out in set(pattern.labeled) - set(pattern.usable):
            original = next(d for d in pattern.usable if not pattern.known[d, left_out])
            world = copied(world, original, left_out)
        for unlabeled in set(range(3)) - set(pattern.labeled):
            world[unlabeled, 3] = world[3, unlabeled] = world[unlabeled, :3] @ weights
        assert world[pattern.known] == pytest.approx(truth[pattern.known])
        assert np.linalg.eigvalsh(world).min() > -1e-9
        best = world[3, 3] - world[3, :3] @ np.linalg.pinv(world[:3, :3], 1e-9) @ world[:3, 3]
        assert patterns.mse(truth, weights) == pytest.approx(best)


def test_the_library_agrees_on_what_is_identified():
    rng, truth = np.random.default_rng(0), patterns.covariance(0.5)

    def slopes(*missing):
        examples = []
        for columns in sorted(set(combinations(range(4), 2)) - set(missing)):
            rows = rng.multivariate_normal(np.zeros(4), truth, 50_000).T
            *x, y = (rows[i] if i in columns else None for i in range(4))
            examples.append(Examples(x, y))
        model = fit(Sets(examples), classes=["linear"] * 3)
        return model.predict(*np.eye(3)) - model.predict(*np.zeros((3, 3)))

    assert slopes((2, 3)) == pytest.approx(patterns.projection(truth, (0, 1)), abs=0.06)
    with pytest.raises(UnidentifiedError):
        slopes((0, 2))


def test_no_labels_gives_a_sentence():
    scene = PATTERN.scene(set1y=False, set2y=False, set3y=False)
    assert "nothing to fit" in scene.summary


def test_task_remove_one_labeled_set():
    scene, answer = at_task(NAME, "pattern", "Remove one labeled set")
    assert as_plain(scene.summary).startswith("X₃ has no label. So minimax uses X₁ and X₂,")
    without = PATTERN.scene(set3y=False, set13=False, set23=False).numbers["mse"]["minimax"]
    assert without == scene.numbers["mse"]["minimax"]
    assert quoted(answer, without)


@pytest.mark.parametrize("added", ["set23", "set123"])
def test_task_share_a_column(added):
    scene, answer = at_task(NAME, "pattern", "Share a column")
    assert scene.summary.startswith("No set shows both X₂ and X₃.")
    after = PATTERN.scene(**load_page(NAME).tasks["Share a column"].settings | {added: True})
    assert quoted(answer, *(s.numbers["mse"]["minimax"] for s in (scene, after)))


def test_task_let_the_average_win():
    scene, answer = at_task(NAME, "pattern", "Let the average win")
    truth = patterns.covariance(0.9)
    elsewhere = patterns.mse(copied(truth, 0, 2), truth[3, :3] / 3)
    average, minimax = (scene.numbers["mse"][name] for name in ("average", "minimax"))
    assert average < minimax < elsewhere
    assert quoted(answer, average, minimax, elsewhere)


def test_the_range_of_the_unseen_correlation():
    def smallest_eigenvalue(value):
        world = patterns.covariance(0.5)
        world[0, 2] = world[2, 0] = value
        return np.linalg.eigvalsh(world)[0]

    (prediction,) = load_page(NAME).predictions
    assert smallest_eigenvalue(1) == pytest.approx(0, abs=1e-12)
    mse = PATTERN.scene(**prediction.settings).numbers["mse"]["minimax"]
    assert quoted(prediction.answer, brentq(smallest_eigenvalue, 0, 0.5), mse)


def test_the_signs_match_the_answer_key():
    assert logit(Signs().minimax()) == pytest.approx((X1 + X2) * np.log(2))
    assert SIGNS.scene().numbers["curves"]["minimax"] == pytest.approx(0.596775, abs=1e-6)
    assert Signs().oracle(0.2) == pytest.approx(4 * ThreeSigns(0.2).probability(X1, X2, 1))
    assert printed(NAME)["logit"] + printed(NAME)["log loss"] == [0.693, 0.693, 0.597]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mean", [0.0, 0.15, 0.3])
def test_minimax_is_the_world_of_greatest_entropy(mean):
    def negative_entropy(t):
        p = (1 + mean + 0.3 * (X1 + X2) + t * X1 * X2) / 2
        return np.mean(p * np.log(p) + (1 - p) * np.log(1 - p))

    greatest = -minimize_scalar(negative_entropy, bounds=Signs(mean).possible).fun
    for rival in LESSON.controls["rival"].options:
        numbers = SIGNS.scene(mean=mean, rival=rival).numbers
        assert numbers["curves"]["minimax"] == pytest.approx(greatest)
        assert numbers["loss"]["rival's worst"] >= greatest - 1e-9


@pytest.mark.parametrize("t", [-0.6, 0.1])
def test_the_librarys_probabilities_near_the_minimax_ones_in_any_world(t):
    rng, signs = np.random.default_rng(0), Signs(0.3)

    def draw():
        cell = rng.integers(4, size=40_000)
        return X1[cell], X2[cell], np.eye(2)[(rng.random(len(cell)) < signs.oracle(t)[cell]) * 1]

    (x1, _, y1), (_, x2, y2), (u1, u2, _) = draw(), draw(), draw()
    sets = TrainingSets((x1, y1), (x2, y2), (u1, u2))
    model = fit(sets, "minimax", "linear", "linear", loss="log")
    assert model.predict(X1, X2)[:, 1] == pytest.approx(signs.minimax(), abs=0.015)


def test_an_impossible_world_is_never_drawn():
    held = SIGNS.scene(t=0.4, mean=0.3)
    assert held.summary.startswith("No world has t = 0.40")
    assert held.numbers["loss"] == SIGNS.scene(t=0.1, mean=0.3).numbers["loss"]


def test_the_tasks_on_probabilities():
    def holds(answer, *values):
        return all(f"{value:.3f}" in answer for value in values)

    scene, answer = at_task(NAME, "signs", "Bet on one world")
    assert holds(answer, *scene.numbers["loss"].values(), np.log(2))

    scene, answer = at_task(NAME, "signs", "Multiply two classifiers")
    weight = logit(scene.numbers["chances"]["product"])[-1] / 2
    assert holds(answer, *scene.numbers["loss"].values(), weight)

    scene, answer = at_task(NAME, "signs", "Use least squares")
    assert scene.numbers["curves"]["least squares"] == pytest.approx(0.596775, abs=1e-6)
    loss = SIGNS.scene(rival="least-squares", mean=0.3).numbers["loss"]
    assert holds(answer, loss["minimax"], loss["rival's worst"])


def test_the_suggested_edits():
    (interaction, first), (confident, second) = suggested_edits(NAME)
    curves = students_chart(NAME, interaction)
    assert quoted(first, curves["you"](0.4), curves["you"](-0.4), curves["minimax"](0))
    assert curves["you"](0.11) < curves["minimax"](0) < curves["you"](0.09)
    assert quoted(second, *students_chart(NAME, confident)["you"]([-0.4, 0.4]))

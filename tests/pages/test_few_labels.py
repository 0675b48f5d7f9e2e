"""Each claim of the lesson on few labels, at its own settings and over several draws."""

import numpy as np
import pytest

from mdreg_core import Curve, World, learning_curves
from mdreg_widgets.lessons.few_labels.figures import DEPENDENCES, LABELS
from mdreg_widgets.lessons.few_labels.views import LESSON, lead
from pages.notebook import load_page, printed, quoted, students_chart, suggested_edits

NAME = "05_few_labels"
SEEDS = (0, 1, 2)
SEED_CONTROLS = {"curves": "seed", "map": "map_seed", "budget": "budget_seed"}
FORMULAS = ("plug-in", "plug-in-ls")
every_seed = pytest.mark.parametrize("seed", SEEDS)


def numbers(panel, seed, task=None, **changes):
    settings = load_page(NAME).tasks[task].settings if task else {}
    return LESSON.panels[panel].scene(**settings | changes | {SEED_CONTROLS[panel]: seed}).numbers


@every_seed
def test_the_page_opens_on_the_formula_losing(seed):
    mse = numbers("curves", seed)["mse"]
    assert mse["plug-in"] > mse["plug-in-ls"] > mse["average"] > mse["minimax"]


def test_the_simple_fit_removes_most_of_the_error_and_meets_the_librarys():
    raw, simple, library = map(printed(NAME).get, ("plug-in", "simple_ridge", "minimax"))
    assert simple[0] - 0.25 < (raw[0] - 0.25) / 2
    assert simple[1] == pytest.approx(library[1], abs=0.02)


def test_the_suggested_edits():
    (free, free_answer), (tied, tied_answer) = suggested_edits(NAME)
    before, unpenalised, agreeing = (
        students_chart(NAME, line)["you"] for line in (None, free, tied)
    )
    assert f"from {before(10):.1f} to {unpenalised(10):.1f}." in free_answer
    assert unpenalised(1000) == pytest.approx(before(1000), abs=0.005)
    assert f"from {before(50):.2f} to {agreeing(50):.2f}," in tied_answer
    right, wrong = (students_chart(NAME, line, difference=True)["you"] for line in (None, tied))
    assert f"about {wrong(1000):.1f}, against {right(1000):.1f} " in tied_answer


@every_seed
def test_find_the_crossing(seed):
    title = "Find the crossing"

    def wins(method, labels):
        mse = numbers("curves", seed, title, labels=labels)["mse"]
        return mse[method] < mse["average"]

    assert [wins("plug-in", labels) for labels in (100, 500)] == [False, True]
    assert [wins("plug-in-ls", labels) for labels in (20, 100)] == [False, True]
    floors = numbers("curves", seed, title)["floors"]
    assert (floors["average"], floors["plug-in"]) == pytest.approx((0.4375, 0.25))
    assert quoted(load_page(NAME).tasks[title].answer, floors["average"], floors["plug-in"])


@every_seed
def test_a_signal_that_averaging_misses(seed):
    found = numbers("curves", seed, "A signal that averaging misses", labels=1000)
    for method, mse in found["mse"].items():
        if method in (*FORMULAS, "minimax"):
            assert mse < 0.3
        else:
            assert min(mse, found["floors"][method]) > 0.5


@every_seed
def test_make_regularising_lose(seed):
    few, many = (
        numbers("curves", seed, "Make regularising lose", labels=n)["mse"] for n in (100, 500)
    )
    assert few["plug-in"] / few["minimax"] == pytest.approx(0.6, abs=0.08)
    assert many["plug-in"] == pytest.approx(many["minimax"], rel=0.1)


@every_seed
def test_the_prediction(seed):
    (prediction,) = load_page(NAME).predictions
    before, after = (
        numbers("curves", seed, **{**prediction.settings, **change}) for change in ({"r": 0.5}, {})
    )
    assert [before["floors"]["plug-in"], after["floors"]["plug-in"]] == pytest.approx([0.25] * 2)
    assert after["mse"]["plug-in"] > 2 * before["mse"]["plug-in"]
    assert after["mse"]["average"] < 0.3 < before["mse"]["average"]
    assert prediction.options[prediction.correct] == "It more than doubles."


@every_seed
def test_where_does_the_winner_change(seed):
    raw, kinder = (
        numbers("map", seed, "Where does the winner change?", reading=method)[method]
        for method in FORMULAS
    )
    losses = (raw < 0).sum(axis=1)
    assert list(losses) == sorted(losses)
    assert losses[0] < 3
    assert (kinder < 0).sum() < losses.sum()
    assert kinder[DEPENDENCES.index(0.95), LABELS.index(1000)] < 0


def test_a_rival_that_guesses_right():
    maps = [numbers("map", seed, "A rival that guesses right") for seed in SEEDS]
    for leads in maps:
        losses = leads["minimax"][leads["minimax"] < 0]
        assert (leads["plug-in"] < 0).all()
        assert leads["minimax"].min() > -0.25
        assert len(losses) > 0
        assert np.median(losses) > -0.1
        assert leads["minimax"][DEPENDENCES.index(0.95), LABELS.index(10)] > 0
    assert len({(leads["minimax"] < 0).tobytes() for leads in maps}) == len(SEEDS)


@every_seed
def test_very_few_pairs(seed):
    rich, poor = (numbers("budget", seed, "Very few pairs", pairs=n)["mse"] for n in (1000, 20))
    assert poor["average"] == pytest.approx(rich["average"])
    assert min(poor[method] for method in FORMULAS) > 4 * poor["average"]
    assert (rich["minimax"], poor["minimax"]) == pytest.approx((0.27, 0.3), abs=0.015)
    assert 1 - poor["minimax"] / poor["average"] == pytest.approx(0.35, abs=0.03)


@every_seed
def test_as_many_features_as_labels(seed):
    mse = numbers("budget", seed, "As many features as labels", width=20)["mse"]
    zero = 2 + 2 * 0.5 + 0.25
    assert mse["plug-in-ls"] > mse["plug-in"] > 2 * zero
    assert max(mse["minimax"], mse["average"]) < 0.75 * zero


@pytest.mark.parametrize("r", [0.5, 0.9])
def test_the_proofs_prices_match_simulation(r):
    d, labels, pairs = 5, 50, 2000
    world = World(dependence=r, features=d)
    curves = learning_curves(world, [(labels, labels)], FORMULAS, pairs=pairs, repeats=300)
    variance, unexplained, g_squared = 2.25 + 2 * r, 1.25 - r**2, 2 * (1 + r) ** 2
    prices = {
        "plug-in": (2 * d * variance + g_squared) / labels,
        "plug-in-ls": 2 * d * unexplained / (labels - d - 1),
    }
    for method, price in prices.items():
        # The proof takes the mean of Y as known, and the simulation pays for estimating it.
        excess = curves[method].mean[0] - 0.25 - variance / (2 * labels)
        assert excess == pytest.approx(price / (1 - r**2), rel=0.15)


def test_the_map_pairs_its_draws_and_calls_noise_a_tie():
    generator = np.random.default_rng(0)
    luck = generator.lognormal(size=(1, 30))
    assert lead(Curve(luck), Curve(1.01 * luck)) == pytest.approx(np.log(1.01))
    equals = Curve(generator.lognormal(size=(400, 30))), Curve(generator.lognormal(size=(400, 30)))
    assert (lead(*equals) == 0).mean() == pytest.approx(0.95, abs=0.03)


def test_moving_the_label_count_reuses_the_finished_curves():
    panel = LESSON.panels["curves"]
    finished = panel.scene().numbers["curves"]
    (scene,) = panel.scenes(panel.settings(labels=500))
    assert scene.numbers["curves"]["minimax"] is finished["minimax"]
    assert finished["minimax"].samples.shape == (len(LABELS), 30)


def test_both_sweeps_pass_through_the_chosen_setting():
    found = numbers("budget", 0, pairs=50, width=2)
    for method, mse in found["mse"].items():
        assert found["features"][method].quantile(0.5)[1] == pytest.approx(mse)

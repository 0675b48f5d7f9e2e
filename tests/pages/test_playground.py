"""The playground: any setting gives true numbers, and each task's answer holds."""

import json
import random

import numpy as np
import pytest

from kit.exported import records
from mdreg_core import Population, World, fit, learning_curves
from mdreg_widgets.figures import Points, to_html
from mdreg_widgets.figures.words import as_plain, number
from mdreg_widgets.kit import Slider, Steps
from mdreg_widgets.lessons.playground import LESSON
from mdreg_widgets.lessons.playground.figures import DEPENDENCES, LABELS
from pages.browser import LAPTOP
from pages.notebook import at_task, load_page

DRAW, CURVES = LESSON.panels.values()


def opening(panel, **values):
    """The first scene whose table is filled in."""
    own = {name: value for name, value in values.items() if name in panel.controls}
    return next(s for s in panel.scenes(panel.settings(**own)) if "…" not in str(s.tables))


def population(**values):
    return opening(CURVES, **values).numbers["population"]


def random_settings(seed):
    """Even seeds give corners, where every slider is at one of its ends."""
    chooser = random.Random(seed)

    def options(control):
        if seed % 2 and isinstance(control, Steps):
            return control.values
        if seed % 2 and isinstance(control, Slider):
            return np.arange(control.low, control.high + 1e-9, control.step).round(2).tolist()
        return control.extremes()

    return {name: chooser.choice(options(control)) for name, control in LESSON.controls.items()}


def assert_sound(settings):
    scenes = [opening(panel, **settings) for panel in (DRAW, CURVES)]
    setup = DRAW.settings(**{name: settings[name] for name in DRAW.controls}).setup()
    if not any(setup.labels):
        assert all("labels" in scene.summary and not scene.items for scene in scenes)
        return
    for scene in scenes:
        json.dumps([to_html.chart(figure) for figure in scene.figures], allow_nan=False)
        assert "nan" not in scene.summary.split()
    estimated, exact = scenes[0].numbers, scenes[1].numbers["population"]
    worst = "worst mse" if setup.inputs == "both" else "worst regret"
    for risks in [*estimated.values(), *exact.values()]:
        slack = 2e-3 * max(1, risks["worst mse"])
        assert risks["regret"] == pytest.approx(risks["mse"] - exact["oracle"]["mse"], abs=slack)
        assert risks["mse"] <= risks["worst mse"] + slack
        assert risks["regret"] <= risks["worst regret"] + slack
        assert risks["worst regret"] <= risks["worst mse"] + slack
        # The two theorems: nothing has a better worst case than minimax.
        assert exact["minimax"][worst] <= risks[worst] + slack
    assert np.isfinite(list(scenes[1].numbers["draws"].values())).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(30))
def test_any_setting_gives_sound_numbers_or_a_sentence(seed):
    assert_sound(random_settings(seed))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "corner",
    [
        {"r": 1.0, "class1": "quadratic", "target": "interacting", "class2": "constant"},
        {"r": 1.0, "class1": "quadratic"},
        {"r": -1.0, "noise": 0.0},  # Y is zero
        {"labels1": 2, "labels2": 2, "pairs": 10, "class1": "nonparametric", "class2": "cubic"},
        {"shape": "many", "labels1": 0, "inputs": "x1", "r": 0.9},
        {"shape": "many", "labels1": 2, "labels2": 2, "pairs": 10, "class1": "spline"},
    ],
)
def test_awkward_corners(corner):
    assert_sound(LESSON.defaults | corner)


@pytest.mark.parametrize(
    ("labels1", "labels2", "inputs", "start", "methods"),
    [
        (5, 5, "both", "Fusion Both", "plug-in average weighted-average sum domain1 domain2"),
        (5, 0, "both", "Single-domain training X₂ is seen but has no", "plug-in domain1"),
        (0, 5, "both", "Single-domain training X₁ is seen but has no", "plug-in domain2"),
        (5, 5, "x1", "Side information X₂ is absent", "domain1 impute"),
        (5, 5, "x2", "Side information X₁ is absent", "domain2 impute"),
        (5, 0, "x1", "Cross-modality Only X₁ has labels, and only X₁", "domain1"),
        (0, 5, "x2", "Cross-modality Only X₂ has labels, and only X₂", "domain2"),
        (0, 5, "x1", "Shared representation Only X₂ has labels, and only X₁", "mean impute"),
        (5, 5, "cross-modality", "Cross-modality Only X₁ has labels, and only X₁", "domain1"),
        (5, 5, "shared-representation", "Shared representation Only X₂ has labels", "mean impute"),
        (5, 0, "x2", "Shared representation Only X₁ has labels, and only X₂", "mean impute"),
    ],
)
def test_the_scenario_is_named_and_has_its_rivals(labels1, labels2, inputs, start, methods):
    scene = DRAW.scene(labels1=labels1, labels2=labels2, inputs=inputs)
    assert as_plain(scene.summary).startswith(start)
    assert list(scene.numbers) == ["minimax", *methods.split()]


def test_the_population_table_has_the_exact_values():
    table = population(r=0.5)
    found = [table[method]["mse"] for method in ("domain1", "average", "sum", "minimax")]
    assert found == pytest.approx([1, 0.4375, 1, 0.25])


@pytest.mark.parametrize("inputs", ["x1", "x2"])
def test_the_estimated_table_scores_the_librarys_fits(inputs):
    world = World("curved", "wavy", 0.6)
    sets = world.sample(50, 50, 500, seed=1)
    x1, x2, y = (part.ravel() for part in world.draw(100_000))
    settings = {"shape": "curved", "target": "wavy", "r": 0.6, "class1": "cubic", "seed": 1}
    for method, risks in DRAW.scene(**settings, class2="spline", inputs=inputs).numbers.items():
        model = fit(sets, method, "cubic", "spline")
        errors = (model.predict(**{inputs: x1 if inputs == "x1" else x2}) - y) ** 2
        assert risks["mse"] == pytest.approx(errors.mean(), abs=4 * errors.std() / len(y) ** 0.5)


def test_the_adaptive_class_bends_and_has_all_functions_as_its_limit():
    settings = {"target": "curved", "labels1": 300, "labels2": 300, "class2": "auto"}
    drawn = DRAW.scene(**settings, class1="auto").numbers["minimax"]["mse"]
    world = World(target="curved", dependence=0.6)
    assert drawn == pytest.approx(Population(world).mse(fit(world.sample(300, 300, 500)).predict))
    scene = CURVES.scene(**settings, class1="auto")
    assert scene.numbers["population"]["minimax"]["mse"] == pytest.approx(0.25)
    assert np.median(scene.numbers["draws"]["minimax"]) < 0.5  # A line in x₁ has 2.25 at best.


def test_the_note_on_imputing_is_true():
    scene = DRAW.scene(shape="curved", r=0.8, inputs="x1")
    assert "As ℬ is linear, imputing gives ξ* itself" in scene.summary
    world = World("curved", dependence=0.8)
    imputed = fit(world.sample(50, 50, 500), "impute", "linear", "linear").predict
    assert scene.numbers["impute"]["mse"] == pytest.approx(Population(world).mse(imputed, "x1"))


@pytest.mark.parametrize("name", ["spline", "nonparametric", "auto"])
def test_with_equal_inputs_plug_in_suffers_from_bends_that_differ(name):
    world = World(dependence=1.0)
    population, mse = Population(world), {"drawn": [], "world's": [], "minimax": []}
    for seed in range(8):
        sets, bases = world.sample(1000, 1000, 2000, seed), [world.basis(name, k) for k in (0, 1)]
        assert np.array_equal(*(basis(sets.unlabeled[0]) for basis in bases))
        mse["drawn"].append(population.mse(fit(sets, "plug-in", name, name).predict))
        mse["world's"].append(population.mse(fit(sets, "plug-in", *bases).predict))
        mse["minimax"].append(population.mse(fit(sets, "minimax", name, name).predict))
    assert np.median(mse["drawn"]) > 100 * np.median(mse["world's"])
    assert max(mse["minimax"]) < 1.1 * world.noise


def test_the_wide_world_says_which_controls_it_overrules():
    plain, overruled = DRAW.scene(shape="many"), DRAW.scene(shape="many", class1="cubic")
    assert overruled.numbers == plain.numbers
    assert "held at linear" in overruled.summary
    assert "held at linear" not in plain.summary


def test_both_curves_pass_through_the_present_settings():
    scene = CURVES.scene(r=0.3, labels1=100, labels2=50)
    draws = scene.numbers["draws"]
    direct = learning_curves(World(dependence=0.3), [(100, 50)], pairs=500, repeats=8)
    for method, curve in direct.items():
        assert draws[method][:8] == pytest.approx(curve.samples[0])
        for chart, place in (("labels", LABELS.index(100)), ("dependence", DEPENDENCES.index(0.3))):
            regrets = scene.numbers[f"against {chart}"][method].samples[place]
            assert regrets == pytest.approx(draws[method] - 0.25)
    wins = (draws["minimax"] < draws["average"]).sum()
    assert f"beats average in {wins} " in as_plain(scene.summary)


def test_axes_and_draws_hold_still_under_a_drag():
    def points(scene):
        return next(mark for mark in scene.figures[0].marks if isinstance(mark, Points))

    assert np.array_equal(points(DRAW.scene(labels1=70)).y[:50], points(DRAW.scene()).y)
    for panel in (DRAW, CURVES):
        before = panel.scene()
        after = opening(panel, r=-0.85, noise=1.0, labels1=3, labels2=3, pairs=10)
        assert [(f.x, f.y) for f in before.figures] == [(f.x, f.y) for f in after.figures]
    # The curves against r do not depend on r, so they keep their finished draws.
    moved = next(
        s for s in CURVES.scenes(CURVES.settings(r=0.15)) if s.numbers["against dependence"]
    )
    kept, finished = (s.numbers["against dependence"]["minimax"].samples for s in (moved, before))
    assert np.array_equal(kept, finished)


def test_a_large_lead_is_drawn_and_exported_as_it_is():
    scene = CURVES.scene(noise=0.0, labels1=1000, labels2=1000, measure="mse")
    curves = scene.numbers["against labels"]
    minimax, average = (curves[key].quantile(0.5)[-1] for key in ("minimax", "average"))
    assert 20 * minimax < average
    assert scene.figures[0].y.placed([minimax, average]) == pytest.approx([minimax, average])
    assert any(row["y"] and float(row["y"]) == pytest.approx(minimax) for row in records(scene))


def test_long_work_starts_with_a_result_and_reports_progress():
    scenes = list(CURVES.scenes(CURVES.settings(inputs="x2", noise=0.35)))
    progress = [scene.progress for scene in scenes]
    assert 0 < progress[0] < progress[-1] == 1
    assert progress == sorted(progress)
    assert scenes[0].tables == scenes[-1].tables
    assert len(scenes[0].numbers["draws"]["minimax"]) < len(scenes[-1].numbers["draws"]["minimax"])


def task(title):
    scene, answer = at_task("playground", "curves", title)
    return scene.numbers, answer, load_page("playground").tasks[title].settings


def test_task_make_minimax_lose():
    numbers, _, settings = task("Make minimax lose")
    assert np.mean(numbers["draws"]["sum"] < numbers["draws"]["minimax"]) > 0.75
    draws = CURVES.scene(**settings | {"pairs": 2000}).numbers["draws"]
    assert np.median(draws["minimax"]) == pytest.approx(np.median(draws["sum"]), abs=0.01)


def test_task_guess_an_interaction():
    numbers, answer, settings = task("Guess an interaction")
    minimax, oracle = (numbers["population"][method] for method in ("minimax", "oracle"))
    assert (
        f"MSE {number(minimax['mse'])} or more against the oracle's {number(oracle['mse'])}"
        in answer
    )
    assert (
        f"{number(oracle['worst mse'])}, and minimax still has {number(minimax['worst mse'])}"
        in answer
    )
    richest = population(**settings, class1="nonparametric", class2="nonparametric")
    assert richest["minimax"]["mse"] == pytest.approx(1.25)


def test_task_use_a_sensor_that_is_switched_off():
    numbers, answer, settings = task("Use a sensor that is switched off")
    own = numbers["population"]["domain1"]["regret"]
    assert f"from {number(own)} to 0." in answer
    assert numbers["population"]["minimax"]["regret"] == pytest.approx(0, abs=1e-9)
    assert population(**settings, labels2=0)["minimax"]["regret"] == pytest.approx(own)


def test_task_do_worse_than_no_model_at_all():
    numbers, answer, settings = task("Do worse than no model at all")
    minimax, mean = (numbers["population"][method] for method in ("minimax", "mean"))
    assert f"{number(minimax['regret'])}, against the mean's {number(mean['regret'])}" in answer
    assert mean["worst mse"] < minimax["worst mse"]
    assert f"{number(minimax['worst regret'])} against {number(mean['worst regret'])}" in answer
    for r in (-0.95, -0.05, 0.05, 0.95):
        table = population(**settings | {"r": r})
        assert (table["minimax"]["regret"] > table["mean"]["regret"]) == (r < 0)


def test_everything_fits_on_one_screen(reader):
    def lowest():
        parts = reader.settle().tab.locator(".mdreg-side, .mdreg-summary").all()
        boxes = [part.bounding_box() for part in parts]
        return max(box["y"] + box["height"] for box in boxes)

    reader.open("playground")
    assert lowest() <= LAPTOP["height"]
    for name, value in (("inputs", "x1"), ("class2", "cubic"), ("labels1", 0)):
        reader.set(name, LESSON.controls[name], value)
    assert reader.summary("draw").startswith("Shared representation")
    assert lowest() <= LAPTOP["height"]


def test_heavy_settings_answer_at_once_and_a_drag_keeps_its_curves():
    finished = CURVES.scene(class1="spline").numbers["against dependence"]
    first = next(CURVES.scenes(CURVES.settings(class1="spline", r=0.1)))
    assert first.progress == 0
    kept = first.numbers["against dependence"]["minimax"]
    np.testing.assert_array_equal(kept.samples, finished["minimax"].samples)
    changed = next(CURVES.scenes(CURVES.settings(class1="spline", labels1=10)))
    assert changed.numbers["against dependence"] == {}

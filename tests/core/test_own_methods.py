"""A user's method and a user's world in the Monte Carlo curves."""

import traceback
from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from mdreg_core import (
    Population,
    ThreeSigns,
    World,
    dependence_curves,
    fit,
    learning_curves,
    train,
    worst_mse,
)
from mdreg_core.estimators import MinimaxRegressor

SIZES = [(30, 20), (0, 0), (0, 40), (60, 60)]
QUICK = {"repeats": 3, "pairs": 200}


def mine(sets):
    """Equation (8), with no help from the library."""
    pairs = np.hstack(sets.unlabeled)
    g = np.concatenate([(x - x.mean(0)).T @ y[:, 0] / len(y) for x, y in sets.labeled])
    weights = np.linalg.solve(np.cov(pairs.T, bias=True), g)
    mean = np.vstack([y for _, y in sets.labeled]).mean()
    return lambda x1, x2: mean + (np.hstack([x1, x2]) - pairs.mean(0)) @ weights


def zero(sets):
    return lambda x1, x2: np.zeros(len(x2 if x1 is None else x1))


def uneven(count, rng, dependence=0.5):
    """Var Y = 2 + 2·dependence + 1, and the linear minimax predictor has MSE 1."""
    x1, extra = rng.normal(size=(count, 3)), rng.normal(size=count)
    x2 = dependence * x1[:, 0] + np.sqrt(1 - dependence**2) * extra
    return x1, x2, x1[:, 0] + x2 + x1[:, 1] * rng.normal(size=count)


@pytest.mark.parametrize("world", [World("curved", "wavy"), World(features=3), uneven])
def test_a_function_is_scored_on_the_same_draws(world):
    curves = learning_curves(world, [(30, 20), (60, 60)], [mine, "plug-in"], seed=4, **QUICK)
    assert list(curves) == ["mine", "plug-in"]
    assert curves["mine"].samples == pytest.approx(curves["plug-in"].samples)
    assert len(np.unique(curves["mine"].samples)) == 6


@pytest.mark.parametrize("inputs", ["both", "x1", "x2"])
def test_a_model_is_a_predictor_whichever_labels_and_inputs_there_are(inputs):
    methods = {"library": "average", "own": lambda sets: fit(sets, "average", "linear", "linear")}
    curves = learning_curves(World(), SIZES, methods, inputs=inputs, **QUICK)
    np.testing.assert_allclose(curves["own"].samples, curves["library"].samples, rtol=1e-2)
    assert np.isnan(curves["own"].mean).tolist() == [False, True, False, False]


@pytest.mark.parametrize(("world", "spare", "tolerance"), [(World(), 0.25, 1e-6), (uneven, 1, 0.2)])
def test_predicting_zero_has_the_variance_of_y_at_each_dependence(world, spare, tolerance):
    curves = dependence_curves(world, [-0.5, 0.0, 0.8], (5, 5), [zero], **QUICK)
    assert curves["zero"].mean == pytest.approx(np.add([1, 2, 3.6], spare), abs=tolerance)


def test_minimax_nears_its_floor_in_a_drawn_world():
    curve = learning_curves(uneven, [(3000, 3000)], ["minimax"], repeats=4)["minimax"]
    assert curve.mean == pytest.approx([1], abs=0.06)


@pytest.mark.parametrize("spec", ["auto", lambda x: np.hstack([x, x**2])])
def test_a_batch_takes_the_classes_that_fit_takes(spec):
    methods = {"batch": "minimax", "singly": lambda sets: fit(sets, "minimax", spec, spec)}
    world, classes = World(target="curved"), {"class1": spec, "class2": spec}
    curves = learning_curves(world, [(200, 200)], methods, repeats=4, **classes)
    assert curves["batch"].mean == pytest.approx(curves["singly"].mean, rel=0.1)
    assert curves["batch"].mean < 0.5  # A line in x₁ has 2.25 at best.


def test_several_outputs_add_their_errors():
    def two_outputs(count, rng):
        x1, x2, y = uneven(count, rng)
        return x1, x2, np.column_stack([y, 2 * y])

    one, two = (learning_curves(w, [(50, 50)], ["plug-in"], **QUICK) for w in (uneven, two_outputs))
    assert two["plug-in"].samples == pytest.approx(5 * one["plug-in"].samples)


def test_an_imputer_sees_the_pairs_and_its_regressor_only_the_labels():
    def by_hand(sets):
        (x1, y1), (x2, y2) = sets.labeled
        m1, m2 = (np.vstack([sets.labeled[i][0], sets.unlabeled[i]]).mean() for i in (0, 1))
        rows = np.block([[x1, np.full_like(x1, m2)], [np.full_like(x2, m1), x2]])
        w = np.linalg.lstsq(np.column_stack([np.ones(len(rows)), rows]), np.vstack([y1, y2]))[0]
        return lambda x1, x2: w[0] + w[1] * x1 + w[2] * (m2 if x2 is None else x2)

    pipeline = make_pipeline(SimpleImputer(), LinearRegression())
    for inputs in ("both", "x1"):
        curves = learning_curves(World(), [(30, 20)], [pipeline, by_hand], inputs=inputs, **QUICK)
        assert curves["Pipeline"].samples == pytest.approx(curves["by_hand"].samples)
    assert not hasattr(pipeline[-1], "coef_")


def test_estimators_for_tables_with_gaps_enter():
    estimators = [HistGradientBoostingRegressor(max_iter=30), MinimaxRegressor()]
    curves = learning_curves(World(), [(200, 200)], estimators, repeats=2, pairs=500)
    boosting, minimax = (curve.mean[0] for curve in curves.values())
    assert 0.25 < minimax < 0.35 < boosting < 3.25  # the noise, and the variance of Y


def test_a_method_cannot_spoil_the_draws_of_the_next():
    def vandal(sets):
        def predict(x1, x2):
            x1 *= 0
            return x1

        return predict

    alone, after = (
        learning_curves(World(), [(9, 9)], methods, **QUICK) for methods in ([mine], [vandal, mine])
    )
    assert np.array_equal(alone["mine"].samples, after["mine"].samples)


def test_an_error_keeps_its_own_traceback():
    def broken(sets):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        learning_curves(World(), [(5, 7)], ["minimax", broken], **QUICK)
    assert traceback.extract_tb(caught.tb)[-1].line == "return 1 / 0"
    assert "'broken', with labels=(5, 7)" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("world", "methods", "words"),
    [
        (World(), mine, "must be a list"),
        (World(), "minimax", "must be a list"),
        (World(), [3], "a name, a function or an estimator"),
        (World(), [lambda sets: None], "must return a function"),
        (World(), [partial(mine), partial(mine)], "Two methods are called 'mine'"),
        (World(), [lambda sets: lambda x1, x2: np.hstack([x1, x2])], "one finite number for each"),
        (uneven, [lambda sets: lambda x1, x2: x1], "the prediction has 3, y has 1"),
        (uneven, [lambda sets: lambda x1, x2: x2 * np.nan], "the prediction holds NaN"),
        (lambda count, rng: uneven(count, rng)[:2], [mine], r"\(count, rng\) -> \(x1, x2, y\)"),
        (lambda count, rng: uneven(7, rng), [mine], "the count has 5, the world's x1 has 7"),
        (ThreeSigns(), [mine], "must be a World, or a function"),
    ],
)
def test_bad_input_names_its_cause(world, methods, words):
    with pytest.raises(ValueError, match=words):
        learning_curves(world, [(5, 5)], methods, **QUICK)


def test_what_needs_the_true_law_says_so():
    with pytest.raises(ValueError, match="need the true law"):
        Population(uneven)


def test_the_adversary_answers_a_trained_method():
    world = World(target="interacting", dependence=0.0)
    predict = train(lambda sets: lambda x1, x2: x1 + x2 + x1 * x2, world.sample(2, 2, 2))
    assert worst_mse(Population(world), predict).value == pytest.approx(4.486068, abs=1e-5)


@pytest.mark.parametrize("square", [lambda x: np.hstack([x, x**2]), PolynomialFeatures(2)])
def test_a_population_takes_the_classes_that_fit_takes(square):
    population = Population(World(target="curved"), square, "linear")
    assert population.minimax[1] == pytest.approx(0.25)
    assert population.mse(population.fused("average")) == pytest.approx(0.9375)
    assert Population(ThreeSigns(0.2), square, square).minimax[1] == pytest.approx(0.82)


def test_a_function_class_on_many_features_is_exact_or_refused():
    world = World(dependence=0.0, features=4)
    first_only = Population(world, "linear", lambda x: x[:, :1])
    assert first_only.minimax[1] == pytest.approx(0.25 + 3 / 4)
    assert first_only.regret(first_only.single()) == pytest.approx(0, abs=1e-9)
    with pytest.raises(ValueError, match="only for a linear f"):
        Population(world, "linear", np.tanh).single()

"""Statistical behaviour of fits, judged by exact population values."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

from mdreg_core import (
    Population,
    TrainingSets,
    World,
    dependence_curves,
    fit,
    fuse,
    learning_curves,
)
from mdreg_core.population.worlds import PAIRS


@pytest.mark.parametrize("pairs", PAIRS)
@pytest.mark.parametrize("dependence", [-1, 0, 0.9])
def test_samples_follow_the_law_that_the_grid_integrates(pairs, dependence):
    world = World(pairs, "interacting", dependence)
    population, (x1, _, y) = Population(world), world.draw(200_000)
    assert [world.grid.mean(x**2) for x in world.grid.nodes] == pytest.approx([1, 1], abs=1e-6)
    assert population.mse(lambda a, b: a) == pytest.approx(np.mean((y - x1) ** 2), rel=0.06)


def test_samples_are_seeded_and_nested():
    world = World("clustered")
    small, large = world.sample(5, 6, 7, seed=3), world.sample(6, 60, 70, seed=3)
    for name in ("labeled1", "labeled2", "unlabeled"):
        for few, many in zip(getattr(small, name), getattr(large, name), strict=True):
            assert np.array_equal(few, many[: len(few)])
    assert not np.array_equal(small.labeled1[0], world.sample(5, 6, 7, seed=4).labeled1[0])


@pytest.mark.parametrize("inputs", ["both", "x1", "x2"])
@pytest.mark.parametrize("method", ["minimax", "plug-in", "weighted-average", "impute"])
def test_a_sweep_is_a_loop_of_fits(method, inputs):
    world, sizes = World("curved", "curved-x2", 0.7), [(0, 0), (0, 20), (30, 40)]
    classes = {"class1": "linear", "class2": "quadratic"}
    curve = learning_curves(world, sizes, [method], pairs=500, inputs=inputs, repeats=2, **classes)
    (x1, _, y1), (_, x2, y2) = world.draw(30, 0, 0, 2), world.draw(40, 0, 1, 2)
    u1, u2 = world.draw_pairs(500, repeats=2)
    bases = world.basis("linear", 0), world.basis("quadratic", 1)
    assert np.isnan(curve[method].mean[0])
    for (n1, n2), found in zip(sizes[1:], curve[method].samples[1:, 1], strict=True):
        sets = TrainingSets((x1[1, :n1], y1[1, :n1]), (x2[1, :n2], y2[1, :n2]), (u1[1], u2[1]))
        model = fit(sets, method, *bases)
        predict = (lambda x, model=model: model.predict(x2=x)) if inputs == "x2" else model.predict
        # From one domain, a sweep learns the conditional means of all its sizes together.
        tolerance = 1e-8 if inputs == "both" else 0.02
        assert found == pytest.approx(Population(world).mse(predict, inputs), rel=tolerance)


def test_error_bands_describe_the_spread_between_seeds():
    curves = [
        learning_curves(World(), [(30, 30)], seed=seed, pairs=200)["average"] for seed in range(40)
    ]
    assert np.std([c.mean for c in curves]) == pytest.approx(
        np.mean([c.stderr for c in curves]), rel=0.3
    )


def test_regularising_rescues_the_formula_where_domains_are_alike():
    methods = ["minimax", "plug-in-ls", "plug-in"]
    curves = dependence_curves(World(features=10), [0.9], (100, 100), methods, repeats=30)
    minimax, kinder, plug_in = (curves[method].mean[0] - 0.25 for method in methods)
    assert 4 * minimax < kinder < plug_in


def test_unseen_extremes_are_not_extrapolated():
    x1, x2, y = (values[0] for values in World().draw(4_000))
    x1[2_000::200] *= 300
    sets = TrainingSets(
        (x1[:1000], y[:1000]), (x2[1000:2000], y[1000:2000]), (x1[2000:], x2[2000:])
    )
    assert np.mean((fit(sets).predict(x1, x2) - y)[2000:] ** 2) < y.var()


def test_conditional_mean_loses_nothing_where_the_truth_is_linear():
    world = World(features=3)
    sets = world.sample(0, 200, 30_000)
    model, (u1, u2) = fit(sets, classes=["linear"] * 2), sets.unlabeled
    expected = LinearRegression().fit(u1, model.predict(u1, u2)).predict(u1)
    assert model.predict(x1=u1) == pytest.approx(expected, abs=5e-3)


def test_conditional_mean_finds_a_product_of_features():
    rng = np.random.default_rng(0)
    u1 = rng.normal(size=(4000, 3))
    u2 = u1[:, 0] * u1[:, 1] + 0.5 * rng.normal(size=4000)
    model = fit(TrainingSets(None, (u2[:500], u2[:500]), (u1, u2)))
    test = rng.normal(size=(2000, 3))
    assert np.mean((model.predict(x1=test) - test[:, 0] * test[:, 1]) ** 2) < 0.05


def test_imputing_misses_the_spread_of_a_curved_class():
    # E[X₂² | x₁] = r²x₁² + 1 − r², and imputing leaves out the last term.
    world = World(target="curved-x2", dependence=0.5)
    population, sets = Population(world, "linear", "quadratic"), world.sample(5000, 5000, 10_000)
    assert population.regret(population.single("impute")) == pytest.approx(0.75**2)
    regrets = [
        population.regret(fit(sets, m, class2="quadratic").predict) for m in ("impute", "minimax")
    ]
    assert regrets == pytest.approx([0.75**2, 0], abs=0.08)


@pytest.mark.parametrize(("target", "most"), [("linear", 0.02), ("curved", 0.2), ("wavy", 0.3)])
def test_auto_finds_curves_and_costs_little_without_them(target, most):
    world = World(target=target)
    models = [
        fit(world.sample(300, 300, 2000, seed), "minimax", "auto", "auto") for seed in range(5)
    ]
    assert np.mean([Population(world).mse(model.predict) for model in models]) < 0.25 + most
    assert target == "linear" or all(model.class1 != "linear" for model in models)


@pytest.mark.parametrize(("dependence", "weight"), [(0, 1), (0.5, 2 / 3), (1, 0.5)])
def test_trained_models_fuse_to_the_minimax_weights(dependence, weight):
    sets = World(dependence=dependence).sample(20_000, 20_000, 20_000)
    first, second = (LinearRegression().fit(x, y[:, 0] + 10) for x, y in sets.labeled)
    fused = fuse(first, second, sets.unlabeled)
    assert fused.weights[:, 0] == pytest.approx([weight, weight], abs=0.08)
    u1, u2 = sets.unlabeled
    assert np.mean((fused.predict(u1, u2) - 10 - (u1 + u2)[:, 0]) ** 2) < 0.02


def test_fusing_class_labels_is_refused():
    x = np.arange(6.0)[:, None]
    classifier = LogisticRegression().fit(x, x[:, 0] > 2)
    with pytest.raises(ValueError, match="model1 is a classifier"):
        fuse(classifier, classifier, (x, x))
    fused = fuse(classifier.predict_proba, classifier.predict_proba, (x, x))
    assert fused.predict(x, x) == pytest.approx(classifier.predict_proba(x))


def test_a_sweep_follows_a_target_whose_variables_change():
    slope = [1.0]

    def target(x1, x2):
        return slope[0] * x1

    for slope[0] in (1.0, 3.0):
        curves = learning_curves(World(target=target), [(500, 500)], ["minimax"], repeats=4)
        assert curves["minimax"].mean[0] == pytest.approx(0.25, abs=0.05)


def test_a_sweep_refuses_too_many_pairs():
    with pytest.raises(ValueError, match="pairs"):
        learning_curves(World(), [(10, 10)], pairs=10**7 + 1, repeats=2)

"""The default estimator beside its plain twin, and its accuracy on seeded data."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.ensemble import ExtraTreesRegressor

from core.plain_default import Plain
from mdreg_core import Examples, Sets, TrainingSets, World, fit, fitting, learning_curves
from mdreg_core.classes import make_basis
from mdreg_core.few_labels.fences import Fences
from mdreg_core.few_labels.rows import wild_labels
from mdreg_core.numerics import products
from mdreg_core.numerics.columns import Kernels


def dealt(x, y, labels, pairs=1_000):
    """The first half of the columns is domain 1."""
    (x1, x2), ends = np.hsplit(x, 2), np.cumsum([*labels, pairs])
    first, second, third, _ = np.split(np.arange(len(y)), ends)
    return TrainingSets((x1[first], y[first]), (x2[second], y[second]), (x1[third], x2[third]))


def skewed_table(seed, rows=4_000, width=6):
    """Long-tailed, dependent features. Returns them, y, and E[y | x]."""
    rng = np.random.default_rng(seed)
    z = (rng.normal(size=(rows, width)) + 0.7 * rng.normal(size=(rows, 1))) / 1.22
    signal = z[:, 0] + np.sin(2 * z[:, 1]) + z[:, -1] * z[:, -2] / 2 - z[:, -3]
    return np.exp(1.5 * z), signal + 0.5 * rng.normal(size=rows), signal


def excess(model, x, signal):
    return np.mean((model.predict(*np.hsplit(x[-2_000:], 2)) - signal[-2_000:]) ** 2)


@pytest.mark.parametrize(
    ("name", "labels", "pairs", "width"),
    [
        ("linear", (40, 25), 300, 6),
        ("linear", (5, 12), 200, 30),  # fewer labels than columns
        ("linear", (60, 60), 20, 8),
        ("quadratic", (50, 50), 500, 4),
        ("auto", (30, 40), 500, 6),
        ("auto", (150, 150), 60, 4),
    ],
)
def test_it_equals_the_plain_implementation(name, labels, pairs, width):
    x, y, _ = skewed_table(0, 800, width)
    assert_plain(dealt(x, y, labels, pairs), name)


def test_it_equals_the_plain_implementation_where_the_domains_are_related_by_lines():
    assert_plain(World(features=2).sample(40, 40, 500), "auto")


def assert_plain(sets, name):
    model = fit(sets, class1=name, class2=name)
    a, b = model.span.bases
    (x1, y1), (x2, y2), (u1, u2) = *sets.labeled, sets.unlabeled
    plain = Plain([(a(x1), y1[:, 0]), (b(x2), y2[:, 0])], (a(u1), b(u2)), model.moments.kinds)
    assert model.predict(u1, u2) == pytest.approx(plain.predict(a(u1), b(u2)), abs=1e-5)


def test_on_skewed_tables_it_beats_forests_and_never_loses_to_the_mean():
    ours, forests = [], []
    for seed in range(6):
        x, y, signal = skewed_table(seed)
        sets = dealt(x, y, (100, 100))
        ours.append(excess(fit(sets), x, signal))
        trees = [
            ExtraTreesRegressor(30, min_samples_leaf=3, random_state=0)
            .fit(x, y[:, 0])
            .predict(test)
            for (x, y), test in zip(sets.labeled, np.hsplit(x[-2_000:], 2), strict=True)
        ]
        forests.append(np.mean((np.mean(trees, axis=0) - signal[-2_000:]) ** 2))
        assert ours[-1] < signal.var()
    assert np.mean(ours) < np.mean(forests) / 1.5


def test_in_a_linear_world_it_costs_little():
    world = World(features=3)
    linear, adaptive = (
        learning_curves(world, [(100, 100)], ["minimax"], class1=c, class2=c, repeats=30)["minimax"]
        for c in ("linear", "auto")
    )
    assert adaptive.mean - 0.25 < 1.1 * (linear.mean - 0.25)


def test_with_many_labels_a_straight_long_tail_is_followed():
    rng = np.random.default_rng(0)
    x = rng.exponential(size=(44_000, 2))
    y = x.sum(axis=1) + 0.5 * rng.normal(size=len(x))
    assert excess(fit(dealt(x, y, (10_000, 10_000), 20_000)), x, x.sum(axis=1)) < 0.005


def proportional_table(seed):
    """y follows one log-normal feature in a straight line. Returns x, y and E[y | x]."""
    rng = np.random.default_rng(seed)
    x = np.exp((rng.normal(size=(6_000, 6)) + 0.6 * rng.normal(size=(6_000, 1))) / 1.17)
    signal = x[:, 0] / x[:, 0].std()
    return x, signal + 0.3 * rng.normal(size=len(x)), signal


def test_labels_that_follow_a_long_tail_widen_its_fence():
    tables = map(proportional_table, range(6))
    errors = [excess(fit(dealt(x, y, (200, 200))), x, signal) for x, y, signal in tables]
    assert np.mean(errors) < 0.04  # Near fences alone leave a quarter of the signal.


def test_a_wide_fence_still_stops_a_wild_cell():
    x, y, _ = proportional_table(0)
    prediction = fit(dealt(x, y, (200, 200))).predict(np.full((1, 3), 1e9), x[:1, 3:])
    assert abs(prediction) < 3 * y.max()


def test_a_far_label_in_a_rare_category_is_not_taken_as_explained():
    ratios = []
    for seed in range(25):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(3_100, 6)) + 0.5 * rng.normal(size=(3_100, 1))
        x[:, 1], signal = x[:, 1] > 1.6, x[:, 0] + 0.3 * x[:, 3]
        y = signal + 0.3 * rng.normal(size=len(x))
        centre = np.median(y[:60])
        y[x[:30, 1].argmax()] = centre + 4.5 * abs(y[:60] - centre).max()
        ratios.append(excess(fit(dealt(x, y, (30, 30))), x, signal) / signal.var())
    assert np.mean(ratios) < 0.5


def test_far_labels_that_are_explained_equal_the_plain_implementation():
    x, y, _ = proportional_table(0)
    assert_plain(dealt(x, y, (100, 100)), "auto")


@pytest.mark.parametrize("dependence", [0, 0.5, 0.9])
def test_two_pairs_a_feature_are_no_worse_than_the_average(dependence):
    world = World(features=10, dependence=dependence)
    curves = learning_curves(world, [(100, 100)], pairs=20, repeats=60)
    assert curves["minimax"].mean < curves["average"].mean


@pytest.mark.parametrize("where", ["label", "labeled cell", "pair", "prediction"])
def test_one_wild_value_changes_little(where):
    x1, x2, y = (values[0] for values in World(features=3).draw(3_100))
    x, y = np.hstack([x1, x2]), y[:, 0]
    clean, test = fit(dealt(x, y, (50, 50))), x[-500:].copy()
    expected = clean.predict(*np.hsplit(test, 2))
    {"label": y[:1], "labeled cell": x[0], "pair": x[500], "prediction": test[0]}[where][0] = 999
    found = fit(dealt(x, y, (50, 50))).predict(*np.hsplit(test, 2))
    assert np.mean((found - expected) ** 2) < 0.1 * y[1:].var()


def test_fences_by_hand():
    # Median 0. The reaches are 3 and 4, and the furthest values are −4 and 100.
    column = np.array([-4.0, -3, -2, -1, 0, 1, 2, 4, 4, 4, 100, -1, -1])[:, None]
    fences = Fences.of(column)
    assert [*fences.low, *fences.high] == pytest.approx([-30, 5.2])
    moved = fences(np.array([[5.0], [10.4], [1e300], [-60]]))
    assert moved[:, 0] == pytest.approx([5, 7.8, 10.4, -45])


def test_honest_long_tails_are_not_wild():
    rng = np.random.default_rng(0)
    counts = rng.negative_binomial(1, 0.15, size=(200, 80, 1))
    rare = rng.random((200, 80, 1)) < 0.03
    assert np.mean([wild_labels(y).any() for y in counts]) < 0.02
    assert not any(wild_labels(1.0 * y).any() for y in rare)


def test_a_skewed_target_keeps_its_mean():
    biases = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(1_200, 2))
        y = rng.poisson(np.exp(0.3 * x[:, 0] + rng.normal(size=len(x))))
        biases.append(fit(dealt(x, y, (100, 100))).mean[0] / y[:200].mean())
    assert np.mean(biases) == pytest.approx(1, abs=0.04)


def test_a_sample_of_very_many_pairs_gives_nearly_the_same_fit(monkeypatch):
    x, y, signal = skewed_table(0, rows=62_400, width=4)
    sets = dealt(x, y, (200, 200), 60_000)
    sampled = fit(sets)
    monkeypatch.setattr(fitting, "LEAST_PAIRS", 60_000)
    whole = fit(sets)
    assert (sampled.moments.count, whole.moments.count) == (20_000, 60_000)
    assert excess(sampled, x, signal) == pytest.approx(excess(whole, x, signal), rel=0.03)


def test_a_wide_domain_bends_only_where_the_labels_ask():
    x = np.random.default_rng(0).normal(size=(3_000, 40))
    labels = x[:600], np.abs(x[:600, 7:8]) + x[:600, :1] + 0.3 * x[600:1_200, :1]
    assert make_basis("auto", [x], labels).curves[0].bent.tolist() == [7]
    assert not make_basis("auto", [x], (x[:600], x[600:1_200, :1])).curves


def test_equation_8_leaves_the_optional_curves_out():
    sets = World(features=2).sample(50, 50, 500)
    model = fit(sets, "plug-in")
    straight = [lambda x, basis=basis: basis.straight(x) for basis in model.span.bases]
    expected = fit(sets, "plug-in", *straight).predict(*sets.unlabeled)
    assert model.predict(*sets.unlabeled) == pytest.approx(expected)


@pytest.mark.parametrize("shift", [0, -3])
def test_probabilities_are_near_the_true_ones(shift):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(9_000, 2))
    chance = expit(shift + 1.5 * x.sum(axis=1))
    y = np.eye(2)[1 * (rng.random(len(x)) < chance)]
    model = fit(dealt(x, y, (2_000, 2_000), 3_000), loss="log")
    found = model.predict(*np.hsplit(x, 2))
    assert found.sum(axis=1) == pytest.approx(1)
    assert np.abs(found[:, 1] - chance).mean() < 0.04
    alone = expit(shift + 1.5 * (x[:200, :1] + x[:, 1])).mean(axis=1)
    assert np.abs(model.predict(x[:200, :1])[:, 1] - alone).mean() < 0.04
    assert (found[:, 1] > 0.5).any()


def test_a_class_without_labels_keeps_a_chance():
    x, y, _ = skewed_table(0)
    model = fit(dealt(x, np.eye(3)[1 * (y > 0)], (20, 20)), loss="log")
    assert 0 < model.predict(*np.hsplit(x, 2))[:, 2].min() < model.mean[2] < 0.02


@pytest.mark.parametrize("name", ["auto", "linear", "nonparametric"])
def test_a_pickled_model_holds_no_row(name):
    x, y, _ = skewed_table(0)
    model = fit(dealt(x, y, (50, 50), 3_000), class1=name, class2=name)
    stored = pickle.dumps(model)
    assert sum(cell.tobytes() in stored for cell in x[:3_100:10].ravel()) < 6
    for given in ({"x1": x[:, :3]}, {"x2": x[:, 3:]}):
        assert pickle.loads(stored).predict(**given) == pytest.approx(model.predict(**given))


def test_no_kernel_is_centred_on_a_row():
    z = np.random.default_rng(0).normal(size=(300, 3))
    assert np.abs(Kernels(z, 50).centres[:, None] - z).max(axis=-1).min() > 1e-3


def test_data_frames_are_matched_by_name():
    x, y, _ = skewed_table(0)
    table, sets = pd.DataFrame(x, columns=list("abcdef")), dealt(x, y, (50, 50))
    a, b, backwards = list("abc"), list("def"), list("cba")
    frames = TrainingSets(
        (table[a][:50], y[:50]),
        (table[b][50:100], y[50:100]),
        (table[backwards][100:1_100], table[b][100:1_100]),
    )
    model = fit(frames)
    assert model.predict(table[backwards], table[b]) == pytest.approx(
        fit(sets).predict(*np.hsplit(x, 2))
    )
    swapped = TrainingSets((table[backwards], y))
    expected = model.estimate_mse(TrainingSets((x[:, :3], y)), "x1")
    assert model.estimate_mse(swapped, "x1").value == pytest.approx(expected.value)
    with pytest.raises(ValueError, match=r"x1 has the columns \['d', 'e', 'f'\]"):
        model.predict(table[b], table[a])
    with pytest.raises(ValueError, match=r"columns \['b'\].*estimators"):
        model.predict(table[a].assign(b="red"))


@pytest.mark.parametrize("method", ["minimax", "plug-in", "average"])
def test_weights_say_which_rows_matter(method):
    rng = np.random.default_rng(0)
    x, flipped = rng.normal(size=(3_000, 2)), np.arange(3_000) % 2 == 0
    y = np.where(flipped, -x[:, 0], x[:, 0])

    def slope(weights):
        sets = Sets([Examples((x[:, 0], None), y, weights), Examples((x[:, 0], x[:, 1]))])
        return fit(sets, method, "linear", "linear").linear_form[1][0].item()

    assert slope(np.where(flipped, 1, 3)) == pytest.approx(0.5, abs=0.06)
    assert slope(np.where(flipped, 1e6, 3e6)) == pytest.approx(slope(np.where(flipped, 1, 3)))
    assert slope(1.0 * flipped) == pytest.approx(-1, abs=0.06)


def test_the_browser_s_products_are_the_same(monkeypatch):
    monkeypatch.setattr(products, "HAS_BLAS", False)
    a = np.random.default_rng(0).normal(size=(2, 50, 70))
    assert products.gram_of(a) == pytest.approx(a.mT @ a)
    assert products.product(a, a[0].T) == pytest.approx(a @ a[0].T)


def test_with_few_labels_of_a_rare_class_it_is_about_as_safe_as_the_prior():
    ratios = []
    for seed in range(15):
        x, y, _ = skewed_table(seed)
        y = np.eye(2)[1 * (y + 2 * np.random.default_rng(seed).normal(size=len(y)) > 3)]
        found = fit(dealt(x, y, (30, 30)), loss="log").predict(*np.hsplit(x, 2))
        ratios.append(np.sum(y * np.log(found)) / np.sum(y * np.log(y[:60].mean(axis=0))))
    assert np.mean(ratios) < 1
    assert max(ratios) < 1.15

"""Odd but ordinary input works, and bad input is refused by name."""

import pickle

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, KBinsDiscretizer, StandardScaler

from mdreg_core import CLASSES, METHODS, TrainingSets, World, fit

WORLD = World(features=2)
X1, X2, Y = (values[0] for values in WORLD.draw(400))
Y = Y[:, 0]
LINEAR = {"class1": "linear", "class2": "linear"}


def sets_of(x1=X1, x2=X2, y=Y, labels=60):
    second = slice(100, 100 + labels)
    return TrainingSets((x1[:labels], y[:labels]), (x2[second], y[second]), (x1[200:], x2[200:]))


def all_predictions(x1=X1, x2=X2, y=Y, labels=60, **options):
    model = fit(sets_of(x1, x2, y, labels), **options)
    return np.array([model.predict(x1, x2), model.predict(x1=x1), model.predict(x2=x2)])


@pytest.mark.parametrize("name", [*CLASSES, "auto"])
@pytest.mark.parametrize("method", ["minimax", "average", "impute"])
def test_units_and_offsets_do_not_matter(name, method):
    options = {"method": method, "class1": name, "class2": name}
    moved = all_predictions(X1 * [1e-170, -1e170], X2 + np.array([1e7, 0]), 1e3 * Y - 5, **options)
    assert (moved + 5) / 1e3 == pytest.approx(all_predictions(**options), abs=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_constant_and_duplicate_columns_change_little(method):
    padded = np.column_stack([X1, np.full(400, 0.1), 3 * X1[:, 0]])
    change = all_predictions(padded, method=method, **LINEAR) - all_predictions(
        method=method, **LINEAR
    )
    assert np.sqrt(np.mean(change**2)) < (1e-2 if "plug-in" in method else 0.1)


@pytest.mark.parametrize("method", ["minimax", "plug-in", "plug-in-ls"])
def test_two_identical_domains_count_once(method):
    y = X1 @ [1.0, -1.0]
    assert np.mean((all_predictions(X1, X1, y, labels=100, method=method, **LINEAR) - y) ** 2) < 0.1


@pytest.mark.parametrize("name", [*CLASSES, "auto"])
@pytest.mark.parametrize("method", METHODS)
def test_a_constant_target_and_two_labels(name, method):
    options = {"method": method, "class1": name, "class2": name}
    assert all_predictions(y=np.full(400, 0.7), **options) == pytest.approx(0.7)
    assert np.isfinite(all_predictions(labels=1 + (name == "linear"), **options)).all()


@pytest.mark.parametrize("name", ["linear", "spline", "nonparametric", "auto"])
def test_a_hundred_features_and_fewer_labels(name):
    x1, x2, y = (values[0] for values in World(features=100).draw(400))
    model = fit(sets_of(x1, x2, y, labels=30), class1=name)
    assert np.mean((model.predict(x1, x2) - y)[200:] ** 2) < 1.1 * y.var()


@pytest.mark.parametrize("name", ["linear", "auto"])
def test_a_signal_between_near_duplicate_columns_is_found_on_average(name):
    errors = []
    for seed in range(12):
        x, x2, _ = (values[0] for values in WORLD.draw(400, seed=seed))
        x1, y = np.column_stack([x[:, 0], x[:, 0] + 1e-2 * x[:, 1]]), x[:, 1]
        model = fit(sets_of(x1, x2, y, labels=100), class1=name, class2=name)
        errors.append(np.mean((model.predict(x1, x2) - y) ** 2))
    assert np.mean(errors) < 0.05


def test_lists_float32_and_shapes():
    expected = all_predictions()
    assert all_predictions(X1.tolist(), X2.tolist(), Y.tolist()) == pytest.approx(expected)
    single = all_predictions(*(x.astype("float32") for x in (X1, X2, Y)))
    assert single == pytest.approx(expected, abs=1e-4)
    assert all_predictions(X1[:, 0], X2[:, 0]).shape == (3, 400)
    assert all_predictions(y=Y[:, None]).shape == (3, 400, 1)
    assert all_predictions(y=np.column_stack([Y, 9 * Y]))[..., 1] == pytest.approx(
        9 * expected, abs=0.5
    )


@pytest.mark.parametrize("empty", [None, ([], []), (np.empty((0, 2)), np.empty(0))])
@pytest.mark.parametrize("method", METHODS)
def test_a_domain_without_labels_is_ignored(empty, method):
    model = fit(TrainingSets((X1[:50], Y[:50]), empty, (X1, X2)), method)
    assert model.predict(X1, X2[::-1]) == pytest.approx(model.predict(x1=X1))


def test_inputs_are_neither_changed_nor_kept():
    arrays = [x.copy() for x in (X1, X2, Y)]
    model = fit(sets_of(*arrays), class1=StandardScaler(copy=False), class2="spline")
    assert all(np.array_equal(x, before) for x, before in zip(arrays, (X1, X2, Y), strict=True))
    twin = pickle.loads(pickle.dumps(model))
    for x in arrays:
        x[:] = 0
    assert model.predict(x1=X1) == pytest.approx(twin.predict(x1=X1))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "transformer",
    [
        PCA(2),
        KBinsDiscretizer(4),
        make_pipeline(StandardScaler(), SelectKBest(f_regression, k=2)),
        PLSRegression(1),
    ],
)
def test_transformers_serve_as_classes(transformer):
    assert np.mean((all_predictions(class1=transformer)[0] - Y) ** 2) < 0.6


def test_a_transformer_s_output_keeps_its_scale():
    noise = np.random.default_rng(0).normal(size=(400, 60))
    x1 = np.hstack([X1, 0.01 * noise])
    kept, standardised = (
        np.mean((all_predictions(x1, labels=25, class1=spec)[1] - Y)[200:] ** 2)
        for spec in (FunctionTransformer(), "linear")
    )
    assert kept < 0.9 * standardised


def with_entry(x, value):
    x = x.copy()
    x[3] = value
    return x


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sets_of(x1=with_entry(X1, np.nan)), "x1 of labeled1 holds NaN at row 3"),
        (lambda: sets_of(y=with_entry(Y, -np.inf)), "y of labeled1 holds infinity"),
        (lambda: sets_of(y=["a"] * 400), "y of labeled1 must be .* numbers.*'a'"),
        (lambda: sets_of(x2=X2 * 1j), "x2 of labeled2.*complex"),
        (lambda: sets_of(x1=X1[..., None]), r"x1 of labeled1.*\(60, 2, 1\)"),
        (lambda: TrainingSets((X1, Y[:9])), "x1 of labeled1 has 400, y of labeled1 has 9"),
        (lambda: TrainingSets((X1, Y), None, (Y, X2)), "labeled1 has 2, x1 of unlabeled has 1"),
        (lambda: TrainingSets((X1, Y), (X2, X2)), "y of labeled1 has 1, y of labeled2 has 2"),
        (lambda: TrainingSets(X1), "labeled1 must be a tuple .* ndarray"),
        (lambda: TrainingSets(None, ([], []), (X1, X2)), "no labels"),
        (lambda: fit(TrainingSets((X1, Y), (X2, Y))), "unlabeled holds no pairs"),
        (lambda: fit(sets_of(), method="magic"), "method='magic'.*minimax"),
        (lambda: fit(sets_of(), class2="wiggly"), "class2='wiggly'.*spline"),
        (lambda: fit(sets_of(), class1=None), "class1=None"),
        (lambda: fit(sets_of(np.tile(X1, 50)), class1="cubic"), "class1='cubic'.*176,850 columns"),
        (lambda: fit(sets_of(), class1=lambda x: x * np.nan), "output of class1 holds NaN"),
        (lambda: fit(sets_of()).predict(), "x1, x2 or both"),
        (lambda: fit(sets_of()).predict(X1, X2[:5]), "x1 has 400, x2 has 5"),
        (lambda: fit(sets_of()).predict(x2=Y), "x2 has 1, the training x2 has 2"),
        (lambda: World(dependence=1.2), "dependence.*1.2"),
        (lambda: World("curved", features=3), "features=3 needs"),
        (lambda: WORLD.sample(-1, 5, 5), "whole number.*-1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

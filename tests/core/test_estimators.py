import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.metrics import log_loss, r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from mdreg_core import TrainingSets, World, fit
from mdreg_core.estimators import MinimaxClassifier, MinimaxRegressor, SetKFold

WORLD = World(target="curved-x2")


def complete(rows, world=WORLD, seed=1):
    x1, x2, y = (values[0] for values in world.draw(rows, seed))
    names = ["mic", "cam"] if world.features == 1 else None
    return pd.DataFrame(np.hstack([x1, x2]), columns=names), y[:, 0]


def stacked(labels=200, pairs=1000, world=WORLD):
    X, y = complete(2 * labels + pairs, world, seed=0)
    X.iloc[:labels, world.features :] = np.nan
    X.iloc[labels : 2 * labels, : world.features] = np.nan
    y[2 * labels :] = np.nan
    return X, y


def as_words(y):
    return [value if np.isnan(value) else "high" if value > 0 else "low" for value in y]


# Repeated rows would count as independent evidence of little noise, and a weight does not.
WEIGHTS = {"check_sample_weight_equivalence_on_dense_data": "only the weights' ratios matter"}


@parametrize_with_checks(
    [MinimaxRegressor(), MinimaxClassifier()], expected_failed_checks=lambda _: WEIGHTS
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("domain1", [["mic"], "mic", [0], [-2], None])
def test_each_row_gets_the_theorem_for_its_domains(domain1):
    X, y = stacked()
    mic, cam = X.to_numpy().T
    sets = TrainingSets((mic[:200], y[:200]), (cam[200:400], y[200:400]), (mic[400:], cam[400:]))
    model = fit(sets, class2="quadratic")
    estimator = MinimaxRegressor(domain1, class2="quadratic").fit(X, y)
    expected = [model.predict(x1=mic[:200]), model.predict(x2=cam[200:400])]
    expected.append(model.predict(mic[400:], cam[400:]))
    assert estimator.predict(X) == pytest.approx(np.concatenate(expected))
    assert estimator.predict(X[:1] * np.nan) == pytest.approx(model.mean)
    copy = pickle.loads(pickle.dumps(estimator))
    assert copy.predict(X) == pytest.approx(estimator.predict(X))


def test_labeled_pairs_are_used_and_counted_once():
    X, y = complete(300, World(features=3, dependence=0.9, weights=(2, -2)))
    estimator = MinimaxRegressor([0, 1, 2], class1="linear", class2="linear").fit(X, y)
    design = np.column_stack([np.ones(300), X])
    least_squares = design @ np.linalg.lstsq(design, y)[0]
    assert estimator.predict(X) == pytest.approx(least_squares, abs=0.1)
    assert estimator.score(X, y) == pytest.approx(r2_score(y, estimator.predict(X)))
    assert sum(estimator.row_counts_.values()) == estimator.row_counts_["labeled_pairs"] == 300


def test_part_of_a_domain_is_filled_from_the_rest():
    X, y = stacked(world=World(features=2))
    X[1] = 5 + 2 * X[0]
    holed = X.copy()
    holed.iloc[::5, 1] = np.nan
    estimator = MinimaxRegressor([0, 1]).fit(holed, y)
    assert estimator.row_counts_["unused"] == 0
    expected = MinimaxRegressor([0, 1]).fit(X, y).predict(X)
    assert estimator.predict(holed) == pytest.approx(expected, abs=0.05)


def test_score_without_labeled_pairs_agrees_with_complete_rows():
    estimator = MinimaxRegressor(["mic"], class2="quadratic").fit(*stacked())
    X, y = complete(20_000)
    truth = r2_score(y, estimator.predict(X))
    assert estimator.score(*stacked(20_000, 40_000)) == pytest.approx(truth, abs=0.06)


def test_grid_search_finds_the_curve():
    search = GridSearchCV(
        MinimaxRegressor(["mic"]), {"class2": ["linear", "quadratic"]}, cv=SetKFold()
    )
    assert search.fit(*stacked()).best_params_ == {"class2": "quadratic"}


def test_folds_partition_the_rows_and_hold_every_set():
    X, y = stacked(labels=7, pairs=11)
    tests = [test for _, test in SetKFold(5).split(X, y)]
    assert sorted(np.concatenate(tests)) == list(range(25))
    assert all(set(np.digitize(test, [7, 14])) == {0, 1, 2} for test in tests)


def test_default_folds_fail_with_the_splitter_s_name():
    with pytest.raises(ValueError, match="SetKFold"):
        GridSearchCV(MinimaxRegressor(), {"class1": ["linear", "auto"]}).fit(*stacked())


@pytest.mark.parametrize(
    "container", [list, pd.Series, pd.Categorical, lambda y: pd.Series(y, dtype="string")]
)
def test_text_labels(container):
    X, y = stacked()
    pipeline = make_pipeline(
        StandardScaler().set_output(transform="pandas"), MinimaxClassifier("mic")
    )
    grid = {"minimaxclassifier__class2": ["constant", "spline"]}
    search = GridSearchCV(pipeline, grid, cv=SetKFold(3)).fit(X, container(as_words(y)))
    X, y = complete(2000)
    assert list(search.classes_) == ["high", "low"]
    assert np.mean(search.predict(X) == as_words(y)) > 0.85
    loss = log_loss(y <= 0, search.predict_proba(X)[:, 1])
    assert search.score(X, as_words(y)) == pytest.approx(-loss)


def test_a_transformer_s_parameters_can_be_searched():
    estimator = MinimaxRegressor([0, 1, 2], class1=PCA(3), class2="linear")
    fewer = clone(estimator).set_params(class1__n_components=2)
    model = fewer.fit(*stacked(world=World(features=3))).model_
    assert len(model.canonical_correlations) == 2
    assert not hasattr(fewer.class1, "components_")


@pytest.mark.parametrize(
    ("domain1", "message"),
    [(["ear"], "'ear'.*'mic', 'cam'"), ([2], "lists 2"), ([0, 1], "leave some"), ([], "list some")],
)
def test_bad_domains_are_named(domain1, message):
    with pytest.raises(ValueError, match=message):
        MinimaxRegressor(domain1).fit(*stacked())

"""Tables as people hold them, through the estimators: any pattern of gaps, any kind of column."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence
from sklearn.metrics import log_loss, r2_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mdreg_core import UnidentifiedError
from mdreg_core.estimators import MinimaxClassifier, MinimaxRegressor, SetKFold
from mdreg_core.evaluation.effects import column_effects, domain_shares
from mdreg_core.tables.filling import GapFiller

LINEAR = {"class1": "linear", "class2": "linear"}
# Each set: the first letters of the columns that it has, y if it is labeled, and its rows.
TWO = {"abcy": 0, "ay": 300, "bcy": 300, "abc": 1000}
PATTERNS = {
    "two": TWO,
    "shared": {"acy": 300, "bcy": 300, "abc": 1000},
    "three": {"ay": 300, "by": 300, "cy": 300, "abc": 1000},
    "three in twos": {"ay": 300, "by": 300, "cy": 300, "ab": 500, "bc": 500, "ac": 500},
    "some complete": {"ay": 300, "by": 300, "cy": 300, "abc": 1000, "abcy": 10, "b": 20},
}


def complete(rows, seed=0):
    """Unit normals with every correlation 0.5; y has noise of variance 0.25."""
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=(rows, 6)) + rng.normal(size=(rows, 1))) / 2**0.5
    X = pd.DataFrame(x, columns=["a1", "a2", "b1", "b2", "c1", "c2"])
    return X, X["a1"] + X["b1"] - X["b2"] + X["c1"] + rng.normal(size=rows) / 2


def hidden(X, y, sets, scatter=0.0):
    names = pd.Series(np.repeat(list(sets), list(sets.values())))
    X = X.apply(lambda column: column.where(names.str.contains(column.name[0])))
    gaps = np.random.default_rng(1).random(X.shape) < scatter
    return X.mask(gaps), y.where(names.str.contains("y"))


def table(sets=TWO, scatter=0.0, seed=0):
    return hidden(*complete(sum(sets.values()), seed), sets, scatter)


def mse(estimator, change=lambda X: X):
    X, y = complete(3000, seed=9)
    return np.mean((estimator.predict(change(X)) - y) ** 2)


def classes_of(y):
    return (y > 0).astype(float).mask(y.isna())


@pytest.mark.parametrize("scatter", [0, 0.05])
@pytest.mark.parametrize("name", PATTERNS)
def test_every_pattern_is_found_fitted_and_scored(name, scatter):
    sets = PATTERNS[name]
    X, y = table(sets, scatter)
    estimator = MinimaxRegressor().fit(X, y)
    a, b, c = ["a1", "a2"], ["b1", "b2"], ["c1", "c2"]
    found = {"two": ([a, b + c], []), "shared": ([a, b], c)}.get(name, ([a, b, c], []))
    assert (estimator.blocks_, estimator.shared_) == found
    assert sum(estimator.row_counts_.values()) == len(X)
    assert mse(estimator) < 0.45

    held_out = table({each: 10 * rows for each, rows in sets.items()}, seed=2)
    estimate = estimator.estimate_mse(*held_out)
    assert abs(estimate.value - mse(estimator)) < 3 * estimate.stderr < 0.8
    assert cross_val_score(estimator, X, y, cv=SetKFold(3)).mean() > 0.65
    scores = cross_val_score(MinimaxClassifier(), X, classes_of(y), cv=SetKFold(3))
    # The classes' shares give 0.69. Where no row has every block, each label is scored on its own.
    assert -scores.mean() < (0.55 if name == "three in twos" else 0.45)


def test_a_row_is_predicted_from_whichever_blocks_it_has():
    estimator = MinimaxRegressor().fit(*table(PATTERNS["three"]))
    X, y = complete(3000, seed=9)
    for absent in ("a", "b", "ab", "bc"):
        gone = [name for name in X if name[0] in absent]
        rest = np.column_stack([np.ones(len(X)), X.drop(columns=gone)])
        best = np.mean((rest @ np.linalg.lstsq(rest, y)[0] - y) ** 2)
        assert mse(estimator, lambda X, gone=gone: X.assign(**dict.fromkeys(gone))) < best + 0.15


@pytest.mark.parametrize("domain1", [None, ["a1", "a2"], ["a1", "a2", "zage"]])
def test_a_noise_column_that_every_row_has_does_no_harm(domain1):
    def with_age(X):
        return X.assign(zage=np.random.default_rng(3).normal(size=len(X)))

    X, y = table()
    estimator = MinimaxRegressor(domain1).fit(with_age(X), y)
    assert (estimator.shared_, estimator.row_counts_["labeled_pairs"]) == (["zage"], 0)
    assert mse(estimator, with_age) < 1.15 * mse(MinimaxRegressor().fit(X, y))


def test_a_shared_column_may_interact_with_a_block():
    def draw(rows, seed):
        X, y = complete(rows, seed)
        return X, y + 2 * np.sign(X["c1"]) * X["a1"]

    estimator = MinimaxRegressor().fit(*hidden(*draw(1600, 0), PATTERNS["shared"]))
    X, y = draw(3000, 1)
    assert np.mean((estimator.predict(X) - y) ** 2) < 2  # no sum of curves gets under 2.5


def test_stated_blocks_overrule_the_gaps_and_must_list_each_column_once():
    X, y = table(PATTERNS["shared"])
    blocks = [["b1"], ["a1", "a2"], ["b2"]]
    estimator = MinimaxRegressor(blocks=blocks, shared=["c1", "c2"]).fit(X, y)
    assert (estimator.blocks_, estimator.shared_) == (blocks, ["c1", "c2"])
    assert mse(estimator) < 0.4
    with pytest.raises(ValueError, match="'c2' nowhere"):
        MinimaxRegressor(blocks=blocks, shared="c1").fit(X, y)
    with pytest.raises(ValueError, match="'b1' twice"):
        MinimaxRegressor(blocks=blocks, shared=["b1", "c1", "c2"]).fit(X, y)


def test_blocks_that_never_meet_or_have_no_label_are_named():
    with pytest.raises(UnidentifiedError, match="'a1', 'a2' and 'c1', 'c2'"):
        MinimaxRegressor().fit(*table({"ay": 99, "by": 99, "cy": 99, "ab": 99, "bc": 99}))
    estimator = MinimaxRegressor().fit(*table({"ay": 99, "by": 99, "abc": 300}))
    assert estimator.unlabeled_blocks_ == [["c1", "c2"]]


@pytest.mark.parametrize("nothing", [np.nan, None, [f"row {at}" for at in range(1600)]])
def test_a_column_with_no_value_or_only_identifiers_changes_nothing(nothing):
    X, y = table(scatter=0.03)
    estimator = MinimaxRegressor().fit(X.assign(extra=nothing)[["extra", *X]], y)
    expected = MinimaxRegressor().fit(X, y).predict(X)
    np.testing.assert_array_equal(estimator.predict(X.assign(extra="new")), expected)


def test_a_wild_cell_does_not_spread_through_the_filling():
    x = complete(500)[0].to_numpy(copy=True)
    x[::4, 0] = np.nan
    wild = x.copy()
    wild[[0, 1], 1], wild[2, 0] = 1e9, -1e9
    clean, filled = GapFiller.of(x)(x), GapFiller.of(wild)(wild)
    assert filled[4::4, 0] == pytest.approx(clean[4::4, 0], abs=0.25)
    assert abs(filled[0, 0]) < 3
    # The best guess from five others with correlation 0.5 is a sixth of their sum.
    assert np.std(clean[::4, 0] - x[::4, 1:].sum(axis=1) / 6) < 0.15


def test_a_table_past_the_limit_is_refused_before_any_gap_is_filled(monkeypatch):
    monkeypatch.setattr(GapFiller, "of", lambda x: pytest.fail("a gap was filled"))
    X = np.random.default_rng(0).normal(size=(60, 4100))
    X[X > 1.5] = np.nan
    with pytest.raises(ValueError, match="limit is 2,000"):
        MinimaxRegressor().fit(X, np.arange(60))


def test_single_precision_is_used_only_where_it_is_exact(monkeypatch):
    X, y = table({"ay": 50, "bcy": 50, "abc": 50_000})
    X = (10 * X).round()
    X.iloc[-1, 0] = 0.1  # in the last batch of rows
    schema = MinimaxRegressor(**LINEAR).fit(X[:200], y[:200]).schema_
    monkeypatch.setattr("mdreg_core.tables.schema.HUGE_CELLS", 0)
    first, second = schema.rows(schema.encoding(X)).domains(np.arange(100, len(X)))
    assert (first.dtype, second.dtype) == (np.float64, np.float32)
    np.testing.assert_array_equal(np.hstack([first, second]), X[100:])


def test_columns_are_matched_by_name():
    X, y = table()
    estimator = MinimaxRegressor().fit(X, y)
    other_order = X.iloc[:, ::-1].assign(more=1)
    np.testing.assert_array_equal(estimator.predict(other_order), estimator.predict(X))
    assert estimator.score(other_order, y) == estimator.score(X, y)
    with pytest.raises(ValueError, match="lacks the columns 'b2'"):
        estimator.predict(X.drop(columns="b2"))


def test_integer_names_are_names():
    X, y = table()
    X.columns = [5, 4, 3, 2, 1, 0]
    estimator = MinimaxRegressor([5, 4]).fit(X, y)
    assert estimator.blocks_ == [[5, 4], [3, 2, 1, 0]]
    np.testing.assert_array_equal(estimator.predict(X.iloc[:, ::-1]), estimator.predict(X))
    with pytest.raises(ValueError, match="domain1 lists 0"):
        MinimaxRegressor([0]).fit(X.rename(columns={0: 6}), y)


@pytest.mark.parametrize(
    "convert",
    [
        lambda flag: flag.map({True: "yes", False: "no"}),
        lambda flag: flag.map({True: "yes", False: "no"}).astype("string"),
        lambda flag: flag.map({True: 7, False: 3}).astype("category"),
        lambda flag: flag.astype("boolean"),
        lambda flag: flag.astype("Int64"),
        lambda flag: flag,
    ],
)
@pytest.mark.parametrize("container", [lambda X: X, lambda X: X.to_numpy().tolist()])
def test_every_kind_of_column_keeps_its_gaps(convert, container):
    X, y = complete(1600)
    X["a2"] = X["a2"] > 0
    y += 3 * X["a2"]
    gaps, labels = hidden(X, y, TWO)
    gaps["a2"] = convert(gaps["a2"])
    estimator = MinimaxRegressor().fit(container(gaps), labels)
    counts = {"labeled1": 300, "labeled2": 300, "unlabeled": 1000, "labeled_pairs": 0, "unused": 0}
    assert estimator.row_counts_ == counts
    assert np.mean((estimator.predict(container(gaps)) - y)[600:] ** 2) < 0.5


def test_an_unseen_category_gets_a_middling_prediction():
    X, y = complete(1600)
    kinds = np.random.default_rng(5).integers(3, size=1600)
    X, y = X.assign(a2=np.array(["low", "mid", "top"])[kinds]), y + 4 * kinds
    estimator = MinimaxRegressor().fit(*hidden(X, y, TWO))
    new, middle = (estimator.predict(X.assign(a2=kind)).mean() for kind in ("new", "mid"))
    assert new == pytest.approx(middle, abs=0.5)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (np.inf, "holds infinity"),
        (pd.Timestamp("2020-01-01"), "has the type datetime"),
        (["?", *map(str, range(1599))], r"must hold numbers.*'\?'"),
    ],
)
def test_a_bad_column_is_named(column, message):
    X, y = table()
    with pytest.raises(ValueError, match=f"The column 'b2' {message}"):
        MinimaxRegressor().fit(X.assign(b2=column), y)


@pytest.mark.parametrize("kind", [MinimaxRegressor, MinimaxClassifier])
def test_masks_are_gaps(kind):
    X, y = table()
    X, y = X.to_numpy(), classes_of(y).to_numpy()
    masked = (
        np.ma.array(np.nan_to_num(a, nan=99).astype(t), mask=np.isnan(a))
        for a, t in ((X, float), (y, int))
    )
    assert kind().fit(*masked).predict(X) == pytest.approx(kind().fit(X, y).predict(X))


@pytest.mark.parametrize("name", PATTERNS)
def test_minus_one_marks_unlabeled_rows(name):
    X, y = table(PATTERNS[name], scatter=0.03)
    y = classes_of(y)
    expected = MinimaxClassifier().fit(X, y)
    for marked in (y.fillna(-1).astype(int), y.map({0: "a", 1: "b"}).astype(object).fillna(-1)):
        found = MinimaxClassifier().fit(X, marked)
        assert found.predict_proba(X) == pytest.approx(expected.predict_proba(X))
        assert found.score(X, marked) == pytest.approx(expected.score(X, y))


def test_minus_one_is_a_class_where_the_table_says_so_and_an_error_where_it_cannot():
    X, y = table()
    assert list(MinimaxClassifier().fit(X, np.sign(y)).classes_) == [-1, 1]
    X, y = table({"ay": 300, "bcy": 300, "abcy": 300})
    assert list(MinimaxClassifier().fit(X, y.round().clip(-1, 1)).classes_) == [-1, 0, 1]
    X, y = complete(200)
    with pytest.raises(ValueError, match="unlabeled=-1"):
        MinimaxClassifier().fit(X, y.round().clip(-1, 1))
    assert len(MinimaxClassifier(unlabeled=None).fit(X, y.round().clip(-1, 1)).classes_) == 3


@pytest.mark.filterwarnings("ignore:Number of classes in training fold")
def test_cross_val_predict_never_learns_a_class_of_unlabeled_rows():
    X, y = table()
    options = {"cv": SetKFold(3), "method": "predict_proba"}
    with pytest.raises(ValueError, match=r"cross_val_predict.*unlabeled=2"):
        cross_val_predict(MinimaxClassifier(), X, classes_of(y), **options)
    chances = cross_val_predict(MinimaxClassifier(unlabeled=2), X, classes_of(y), **options)
    assert chances[:, :2].sum(axis=1) == pytest.approx(1)
    assert log_loss(classes_of(complete(1600)[1])[600:], chances[600:, :2]) < 0.3


def test_a_rare_class_is_predicted_and_never_gets_probability_zero():
    X, y = complete(1600)
    gaps, labels = hidden(X, y, TWO)
    estimator = MinimaxClassifier().fit(gaps, classes_of(labels - 3))
    chances, rare = estimator.predict_proba(X), y > 3
    assert 0.03 < rare.mean() < 0.08
    assert chances.min() > 0
    assert estimator.predict(X)[rare].mean() > 0.4
    assert log_loss(rare, chances) < 0.5 * log_loss(rare, np.full(1600, rare.mean()))


def test_a_class_with_one_label_can_be_cross_validated():
    X, y = table()
    y = classes_of(y)
    y[0] = 2
    assert (cross_val_score(MinimaxClassifier(), X, y, cv=SetKFold(3)) > -0.5).all()


def test_folds_spread_each_set_and_class_despite_scattered_gaps():
    X, y = table({"ay": 20, "by": 20, "cy": 20, "abc": 500}, scatter=0.1)
    y = classes_of(y)
    sets = np.digitize(np.arange(560), [20, 40, 60])
    counts = np.array([np.bincount(sets[test]) for _, test in SetKFold().split(X, y)])
    assert np.ptp(counts, axis=0).max() <= 2
    ones = [y[test].sum() for _, test in SetKFold().split(X, y)]
    assert np.ptp(ones) <= 3


@pytest.mark.parametrize(("scoring", "jobs"), [("r2", None), (["r2", "explained_variance"], 2)])
def test_a_scorer_that_needs_every_label_fails_the_search(scoring, jobs):
    pipeline = make_pipeline(StandardScaler(), MinimaxRegressor())
    grid = {"minimaxregressor__class1": ["constant", "linear"]}
    search = GridSearchCV(pipeline, grid, scoring=scoring, refit="r2", cv=SetKFold(2), n_jobs=jobs)
    with pytest.raises(ValueError, match="r2_score needs a label in every test row"):
        search.fit(*table())
    assert search.fit(*complete(200)).best_index_ == 1


def test_weights_correct_a_biased_sample_and_weigh_the_score():
    X, y = complete(4000)
    flipped = np.arange(4000) % 2 == 0
    y = y.mask(flipped, -y)
    weights = np.where(flipped, 0.01, 1.0)
    sets = {"ay": 1500, "bcy": 1500, "abc": 1000}
    estimator = MinimaxRegressor().fit(*hidden(X, y, sets), sample_weight=weights)
    assert mse(estimator) < 0.35 < 3 < mse(MinimaxRegressor().fit(*hidden(X, y, sets)))
    some = [each[~flipped] for each in hidden(X, y, sets)]
    without = MinimaxRegressor().fit(*hidden(X, y, sets), sample_weight=3.0 * ~flipped)
    assert without.predict(X) == pytest.approx(MinimaxRegressor().fit(*some).predict(X))
    expected = r2_score(y, estimator.predict(X), sample_weight=weights)
    assert estimator.score(X, y, weights) == pytest.approx(expected)
    classifier = MinimaxClassifier().fit(*hidden(X, classes_of(y), sets), sample_weight=weights)
    expected = log_loss(y > 0, classifier.predict_proba(X), sample_weight=weights)
    assert classifier.score(X, classes_of(y), weights) == pytest.approx(-expected)


@pytest.mark.parametrize("name", ["two", "shared", "three"])
def test_a_linear_fit_has_coefficients_in_the_users_units(name):
    units = np.array([1000, 1, 0.01, 1, 1, 1])
    X, y = table(PATTERNS[name])
    X, new = (each.iloc[:, [0, 2, 4, 1, 3, 5]] * units + 7 for each in (X, complete(50)[0]))
    estimator = MinimaxRegressor(**LINEAR).fit(X, y)
    assert estimator.coef_ * units == pytest.approx([1, 1, 1, 0, -1, 0], abs=0.3)
    assert estimator.coef_names_ == list(X)
    assert estimator.predict(new) == pytest.approx(new @ estimator.coef_ + estimator.intercept_)
    classifier = MinimaxClassifier(**LINEAR).fit(X, classes_of(y))
    logits = np.diff(np.log(classifier.predict_proba(new)))
    assert logits == pytest.approx(new.to_numpy() @ classifier.coef_.T + classifier.intercept_)
    assert not hasattr(MinimaxRegressor().fit(X, y), "coef_")


def test_partial_dependence_and_the_effects_show_a_curve():
    X, y = complete(6000)
    X, y = hidden(X, y + 4 * np.cos(X["a2"]), {"ay": 2000, "bcy": 2000, "abc": 2000})
    estimator = MinimaxRegressor().fit(X, y)
    found = partial_dependence(estimator, X[-100:], ["a2"], grid_resolution=9)
    assert np.std(found["average"][0] - 4 * np.cos(found["grid_values"][0])) < 0.25
    assert np.isfinite(partial_dependence(estimator, X, ["a2"], grid_resolution=5)["average"]).all()
    rows = estimator.schema_.rows(estimator.schema_.encoding(X))
    effects = list(column_effects(estimator.model_, rows))
    assert np.std(effects[1].changes[:, 0] - 4 * np.cos(effects[1].values)) < 0.3
    assert effects[5].sizes[0] < 0.2 < 0.8 < effects[0].sizes[0]
    # Var(a1 + 4 cos a2) = 4.2 and Var(b1 − b2 + c1) = 2.
    shares = domain_shares(estimator.model_, rows)
    assert shares == pytest.approx([4.2 / 6.2, 2 / 6.2], abs=0.06)


@pytest.mark.parametrize("name", ["two", "shared", "three"])
@pytest.mark.parametrize("kind", [MinimaxRegressor, MinimaxClassifier])
def test_a_pickle_holds_no_row(name, kind):
    X, y = table(PATTERNS[name])
    estimator = kind().fit(X, classes_of(y))
    saved = pickle.dumps(estimator)
    assert max(sum(cell.tobytes() in saved for cell in row) for row in X.to_numpy()[-1000:]) < 3
    np.testing.assert_array_equal(pickle.loads(saved).predict(X), estimator.predict(X))


def test_tables_need_numpy_alone():
    others = {"pandas", "scipy", "sklearn"}
    code = f"import sys, mdreg_core.tables; sys.exit(bool({others} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

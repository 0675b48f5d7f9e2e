"""Real tables with shared columns or three sources: `MinimaxRegressor()` beside four rivals.

python benchmarks/accuracy/patterns.py [--tables NAME ...] [--splits 6] [--cache FOLDER]

An excess is the test MSE less the floor, with Var Y = 1. A figure is the geometric mean, over
cells, of a rival's mean excess divided by ours.
"""

import argparse
import warnings
from itertools import product

import numpy as np
import pandas as pd
from joblib import Memory
from public_tables import CLASSES, DATA, NUMBERS, UNSEEN
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import IterativeImputer
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from mdreg_core.estimators import MinimaxRegressor

TABLES = [
    "air_quality",
    "california",
    "parkinsons",
    "power_plant",
    "abalone",
    "wine_white",
    *NUMBERS,
]
PATTERNS = ("two blocks and shared columns", "three sources")
LABELS = (30, 100, 300)  # in each labeled set
UNLABELED, TEST_ROWS, LEAST_EXCESS = 1_500, 3_000, 0.005


def public_table(name):
    """The columns, the target, and how many of the columns are the first domain."""
    if (path := DATA / "tabular" / f"{name}.npz").exists():
        data = np.load(path)
        table = pd.DataFrame(np.column_stack([data["x1"], data["x2"]])).add_prefix("x")
        return table, pd.Series(data["y"]), data["x1"].shape[1]
    table = pd.read_csv(DATA / "mixed" / f"{name}.csv")
    return table.iloc[:, :-1], table.iloc[:, -1], (NUMBERS | CLASSES)[name]


def views(columns, pattern):
    """The columns of each labeled set. The first and the last are the shared ones."""
    if pattern == "three sources":
        return [list(each) for each in np.array_split(columns, 3)]
    return [[columns[0], *each, columns[-1]] for each in np.array_split(columns[1:-1], 2)]


def cut(X, y, seen, labels, rng):
    """A training table in which each labeled set shows its own columns, and the test rows."""
    order = rng.permutation(len(y))
    labeled, rest = np.split(order, [sum(labels)])
    unlabeled, test = np.split(rest, [min(UNLABELED, 2 * len(rest) // 3)])
    sets = np.split(labeled, np.cumsum(labels)[:-1])
    parts = [X.iloc[rows][columns] for rows, columns in zip(sets, seen, strict=True)]
    table = pd.concat([*parts, X.iloc[unlabeled]])[list(X)]
    return table, y.iloc[labeled].reindex(table.index), test[:TEST_ROWS]


def dummies(table, like):
    """Text as columns of 0 and 1 that keep their gaps, and each new column's source."""
    parts = {
        name: pd.get_dummies(like[name], dtype=float)
        .loc[table.index]
        .mask(table[name].isna(), axis=0)
        if like[name].dtype.kind not in "if"
        else table[[name]]
        for name in table
    }
    joined = pd.concat(parts, axis=1)
    return joined.to_numpy(float), joined.columns.get_level_values(0)


def ridge():
    return make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 4, 15)))


def floor_errors(name, pattern):
    """Each row's cross-validated error, by the better of a line and boosting within the sets."""
    X, y, _ = public_table(name)
    y = (y - y.mean()) / y.std()
    x, source = dummies(X, X)
    groups = [np.flatnonzero(source.isin(each)).tolist() for each in views(list(X), pattern)]
    folds = KFold(5, shuffle=True, random_state=0)
    models = ridge(), HistGradientBoostingRegressor(interaction_cst=groups, random_state=0)
    errors = [(cross_val_predict(model, x, y, cv=folds) - y).to_numpy() ** 2 for model in models]
    return min(errors, key=np.mean)


def trial(name, pattern, labels, split):
    X, y, _ = public_table(name)
    y, seen = (y - y.mean()) / y.std(), views(list(X), pattern)
    rng = np.random.default_rng([labels, split])
    return X, y, seen, *cut(X, y, seen, [labels] * len(seen), rng)


def rival_errors(name, pattern, labels, split):
    """The fits of each labeled set are averaged by their inverse out-of-sample errors."""
    X, y, seen, table, target, test = trial(name, pattern, labels, split)
    (x, source), (new, _), target = dummies(table, X), dummies(X.iloc[test], X), target.to_numpy()
    forests, ridges = [], []
    for at, names in enumerate(seen):
        rows, columns = slice(at * labels, (at + 1) * labels), source.isin(names)
        forest = ExtraTreesRegressor(
            100, min_samples_leaf=2, bootstrap=True, oob_score=True, random_state=0
        ).fit(x[rows, columns], target[rows])
        error = np.mean((forest.oob_prediction_ - target[rows]) ** 2)
        forests.append((forest.predict(new[:, columns]), 1 / error))
        line = ridge().fit(x[rows, columns], target[rows])
        ridges.append((line.predict(new[:, columns]), -1 / line[-1].best_score_))
    known = ~np.isnan(target)
    boosting = HistGradientBoostingRegressor(min_samples_leaf=min(20, labels // 5), random_state=0)
    usable = ~np.isnan(x[known]).all(axis=0)
    scaler = StandardScaler().fit(x)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        imputer = IterativeImputer(skip_complete=True)
        filled = scaler.inverse_transform(imputer.fit_transform(scaler.transform(x)))
    predictions = {
        name: np.average([p for p, _ in fits], axis=0, weights=[w for _, w in fits])
        for name, fits in (("forests", forests), ("ridges", ridges))
    }
    predictions["boosting"] = boosting.fit(x[known][:, usable], target[known]).predict(
        new[:, usable]
    )
    predictions["IterativeImputer"] = ridge().fit(filled[known], target[known]).predict(new)
    return {rival: np.mean((p - y.iloc[test]) ** 2) for rival, p in predictions.items()}


def cell(name, pattern, labels, splits, memory):
    floor, results = memory.cache(floor_errors)(name, pattern), []
    for split in range(splits):
        X, y, _, table, target, test = trial(name, pattern, labels, split)
        ours = MinimaxRegressor().fit(table, target).predict(X.iloc[test])
        errors = {"ours": np.mean((ours - y.iloc[test]) ** 2)}
        errors |= memory.cache(rival_errors)(name, pattern, labels, split)
        excesses = pd.Series(errors) - floor[test].mean()
        results.append({**excesses, "worst": errors["ours"] / np.var(y.iloc[test])})
    results = pd.DataFrame(results)
    worst, excess = results.pop("worst").max(), results.mean().clip(lower=LEAST_EXCESS)
    ours = excess.pop("ours")
    return {"our excess": ours, **excess / ours, "worst": worst}


def cells(tables):
    for pattern, name, labels in product(PATTERNS, tables, LABELS):
        if 5 * labels < len(public_table(name)[1]):
            yield name, pattern, labels


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="*", default=TABLES)
    parser.add_argument("--splits", type=int, default=6)
    parser.add_argument("--cache", help="a folder that keeps the rivals' results")
    arguments = parser.parse_args()
    memory = Memory(arguments.cache, verbose=0)
    with threadpool_limits(1):
        rows = {key: cell(*key, arguments.splits, memory) for key in cells(arguments.tables)}
    results = pd.DataFrame(rows).T.rename_axis(["table", "pattern", "labels"])
    print(results.round(3).to_string())
    print(f"\nThe worst single fit, over the mean's MSE: {results.pop('worst').max():.2f}")
    logs = np.log(results.drop(columns="our excess"))
    held_out = pd.Index(results.index.get_level_values("table").isin(UNSEEN), name="held out")
    for keys in (["pattern"], ["pattern", held_out], ["pattern", "labels"]):
        print(f"\n{np.exp(logs.groupby(keys).mean()).round(2).to_string()}")
    print(f"\nCells lost, of {len(logs)}:\n{(logs < 0).sum().to_string()}")

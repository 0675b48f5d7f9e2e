"""The benchmark's cells. A cell is a list of trials: three sets, and a way to score a predictor."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from public_tables import binned_tables, public_tables, rearranged_tables
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SIMULATED_LABELS = [(20, 20), (100, 100), (1000, 1000), (500, 30)]
REAL_LABELS = [(30, 30), (100, 100), (500, 500), (500, 30)]
TEST_ROWS = 5_000
LEAST_EXCESS = 0.005  # On a real table, the floor is known no better than this.
# For every method alike, so that a forest's probability of 0 costs it a finite loss.
LEAST_PROBABILITY = 1e-3


def losses(predictions: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each row's squared error, or its log loss if the predictions are probabilities."""
    if predictions.ndim == 1:
        return (predictions - y) ** 2
    return -np.log(predictions[np.arange(len(y)), y].clip(LEAST_PROBABILITY))


@dataclass
class Trial:
    labeled1: tuple
    labeled2: tuple
    unlabeled: tuple
    test: tuple  # x1, x2, and what predictions are compared with
    floor: float  # the loss of a fit to many complete rows, against the same

    def excess(self, predict: Callable) -> float:
        x1, x2, y = self.test
        return float(losses(predict(x1, x2), y).mean() - self.floor)


Cells = Iterator[tuple[str, list[Trial]]]


def deal(x1, x2, y, labels, pairs, test, floor) -> Trial:
    first, second, third = np.split(np.arange(sum(labels) + pairs), np.cumsum(labels))
    return Trial(
        (x1[first], y[first]), (x2[second], y[second]), (x1[third], x2[third]), test, floor
    )


def linear_trial(rng, features, width1, slopes, labels, noise=0.25, units=1.0) -> Trial:
    """Y is linear, with signal variance 1, so the excess is the distance from the signal."""
    x, test = features(sum(labels) + 3_000), features(TEST_ROWS)
    slopes = slopes / np.std(test @ slopes)
    y = x @ slopes + np.sqrt(noise) * rng.standard_normal(len(x))
    test = (*np.hsplit(test * units, [width1]), test @ slopes)
    return deal(*np.hsplit(x * units, [width1]), y, labels, 3_000, test, 0.0)


def simulated(repeats: int, seed: int) -> Cells:
    rng = np.random.default_rng(seed)
    kinds = ("independent", "equal", "lopsided")
    for d, r, kind, labels in product((3, 10), (0, 0.5, 0.9), kinds, SIMULATED_LABELS):

        def features(rows, d=d, r=r):
            x1, noise = rng.standard_normal((2, rows, d))
            return np.hstack([x1, r * x1 + np.sqrt(1 - r**2) * noise])

        trials = []
        for a, b in rng.standard_normal((repeats, 2, d)):
            slopes = {"independent": (a, b), "equal": (a, a), "lopsided": (5 * a, b)}[kind]
            trials.append(linear_trial(rng, features, d, np.concatenate(slopes), labels))
        yield f"{d} features, r={r}, {kind}, labels {labels}", trials


def other_worlds(repeats: int, seed: int) -> Cells:
    """Latent factors, unequal widths, heavy tails, sparse signals and mixed units."""
    rng = np.random.default_rng(seed)
    kinds = ("latent", "mixed", "heavy-tailed", "sparse")
    for kind, widths, noise, labels in product(
        kinds, ((2, 12), (6, 6), (25, 5)), (0.1, 1.0), SIMULATED_LABELS
    ):
        trials = [_other_trial(rng, kind, widths, noise, labels) for _ in range(repeats)]
        yield f"{kind}, widths {widths}, noise {noise}, labels {labels}", trials


def _other_trial(rng, kind, widths, noise, labels) -> Trial:
    width = sum(widths)
    loadings = rng.standard_normal((3 if kind == "latent" else width // 2, width))
    own = rng.uniform(0.3, 1, width) * np.sqrt(len(loadings))

    def features(rows):
        x = rng.standard_normal((rows, len(loadings))) @ loadings
        x += own * rng.standard_normal((rows, width))
        return x / np.sqrt(rng.chisquare(4, (rows, 1))) if kind == "heavy-tailed" else x

    slopes = rng.standard_normal(width)
    if kind == "latent":  # The best linear predictor of a mix of the factors.
        slopes = np.linalg.solve(loadings.T @ loadings + np.diag(own**2), slopes[:3] @ loadings)
    if kind == "sparse":
        slopes[rng.permutation(width)[3:]] = 0
    units = 10 ** rng.uniform(-3, 3, width)
    return linear_trial(rng, features, widths[0], slopes, labels, noise, units)


def table_cells(tables: dict, splits: int, seed: int, classify: bool = False) -> Cells:
    for name, (x1, x2, y) in tables.items():
        y = np.unique(y, return_inverse=True)[1] if classify else (y - y.mean()) / y.std()
        errors = floor_errors(x1, x2, y, classify)
        for labels in REAL_LABELS:
            pairs = min(1_500, (len(y) - sum(labels)) * 2 // 3)
            if pairs < sum(labels) / 2:
                continue
            rng, trials = np.random.default_rng([seed, len(y), *labels]), []
            for _ in range(splits):
                train, test = np.split(rng.permutation(len(y)), [sum(labels) + pairs])
                held, floor = (x1[test], x2[test], y[test]), errors[test].mean()
                trials.append(deal(x1[train], x2[train], y[train], labels, pairs, held, floor))
            yield f"{name}, labels {labels}", trials


def floor_errors(x1, x2, y, classify: bool) -> np.ndarray:
    """Each row's cross-validated loss, under the better of a line and additive boosting."""
    x = np.hstack([x1, x2])
    apart = [range(x1.shape[1]), range(x1.shape[1], x.shape[1])]
    line = LogisticRegression(max_iter=1_000) if classify else RidgeCV(np.logspace(-3, 4, 15))
    boosting = HistGradientBoostingClassifier if classify else HistGradientBoostingRegressor
    models = make_pipeline(StandardScaler(), line), boosting(interaction_cst=apart, random_state=0)
    folds, method = KFold(5, shuffle=True, random_state=0), "predict" + "_proba" * classify
    predictions = (cross_val_predict(model, x, y, cv=folds, method=method) for model in models)
    return min((losses(prediction, y) for prediction in predictions), key=np.mean)


def real(splits: int, seed: int) -> Cells:
    return table_cells(public_tables(classify=False), splits, seed)


def real_classes(splits: int, seed: int) -> Cells:
    return table_cells(public_tables(classify=True), splits, seed, classify=True)


def other_tables(splits: int, seed: int) -> Cells:
    return table_cells(rearranged_tables(), splits, seed)


def other_classes(splits: int, seed: int) -> Cells:
    return table_cells(binned_tables(), splits, seed, classify=True)


WORLDS = {"simulated": simulated, "other-worlds": other_worlds}
TABLES = {"real": real, "other-tables": other_tables}
CLASSES = {"classes": real_classes, "other-classes": other_classes}
SUITES = WORLDS | TABLES | CLASSES


def summarise(suite: str, excesses: np.ndarray) -> float:
    """A cell's figure: the mean over repeats, which a rare disaster moves."""
    return max(float(np.mean(excesses)), 0 if suite in WORLDS else LEAST_EXCESS)

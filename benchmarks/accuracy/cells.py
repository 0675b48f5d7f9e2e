"""The benchmark's cells. A cell is a list of trials: three sets, and a way to score a predictor."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from sklearn import datasets

TABLES = Path(__file__).resolve().parents[3] / "shared" / "data" / "tabular"
SIMULATED_LABELS = [(20, 20), (100, 100), (1000, 1000), (500, 30)]
REAL_LABELS = [(30, 30), (100, 100), (500, 500), (500, 30)]
TEST_ROWS = 5_000


@dataclass
class Trial:
    labeled1: tuple
    labeled2: tuple
    unlabeled: tuple
    test: tuple  # x1, x2, and what predictions are compared with
    floor: float  # the best linear predictor's error against the same

    def excess(self, predict: Callable) -> float:
        x1, x2, y = self.test
        return float(np.mean((predict(x1, x2) - y) ** 2) - self.floor)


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


def table_cells(tables, sizes, splits: int, seed: int) -> Cells:
    rng = np.random.default_rng(seed)
    for (name, (x1, x2, y)), labels in product(tables.items(), sizes):
        pairs = min(2_000, (len(y) - sum(labels)) * 2 // 3)
        if pairs < sum(labels) / 2:
            continue
        y = (y - y.mean()) / y.std()
        design = np.column_stack([np.ones(len(y)), x1, x2])
        errors = (y - design @ np.linalg.lstsq(design, y)[0]) ** 2
        trials = []
        for _ in range(splits):
            train, test = np.split(rng.permutation(len(y)), [sum(labels) + pairs])
            held = x1[test], x2[test], y[test]
            trials.append(
                deal(x1[train], x2[train], y[train], labels, pairs, held, errors[test].mean())
            )
        yield f"{name}, labels {labels}", trials


def _public_tables() -> dict:
    files = {path.stem: np.load(path) for path in sorted(TABLES.glob("*.npz"))}
    return {
        name: (*(f[x].reshape(len(f["y"]), -1).astype(float) for x in ("x1", "x2")), f["y"])
        for name, f in files.items()
    }


def real(splits: int, seed: int) -> Cells:
    return table_cells(_public_tables(), REAL_LABELS, splits, seed)


def other_tables(splits: int, seed: int) -> Cells:
    """scikit-learn's tables, and the six above with another target and other domains."""
    tables = {}
    for name, width1 in (("diabetes", 4), ("breast_cancer", 10), ("digits", 32)):
        x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        tables[name] = *np.hsplit(x, [width1]), y.astype(float)
    for name, (x1, x2, y) in _public_tables().items():
        x = np.column_stack([x1[:, 1:], x2, y])
        tables[f"{name} rearranged"] = x[:, ::2], x[:, 1::2], x1[:, 0]
    return table_cells(tables, REAL_LABELS, splits, seed)


SUITES = {
    "simulated": simulated,
    "real": real,
    "other-worlds": other_worlds,
    "other-tables": other_tables,
}


def summarise(suite: str, excesses: np.ndarray) -> float:
    """A cell's figure: the mean over repeats, or on real data the floored median over splits."""
    if suite in ("real", "other-tables"):
        return max(float(np.median(excesses)), 0.002)
    return float(np.mean(excesses))

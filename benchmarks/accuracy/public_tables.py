"""The real tables, each as (x1, x2, y). They are read from a folder beside the repository."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
# The number of columns in domain 1. The last column is the target.
NUMBERS = {"concrete": 4, "ames": 6, "visits": 7, "wages": 3}
CLASSES = {"credit": 5, "jobs": 2, "churn": 4}
UNSEEN = ("abalone", "wine_white", "jobs")  # No constant was chosen on these.


def _tabular() -> dict:
    files = {path.stem: np.load(path) for path in sorted((DATA / "tabular").glob("*.npz"))}
    return {
        name: (*(f[x].reshape(len(f["y"]), -1).astype(float) for x in ("x1", "x2")), f["y"])
        for name, f in files.items()
    }


def _mixed(name: str, width1: int) -> tuple:
    table = pd.read_csv(DATA / "mixed" / f"{name}.csv")
    table = table.fillna(table.median(numeric_only=True))
    domains = table.iloc[:, :width1], table.iloc[:, width1:-1]
    return *(pd.get_dummies(x).to_numpy(float) for x in domains), table.iloc[:, -1].to_numpy()


def public_tables(classify: bool) -> dict:
    widths = CLASSES if classify else NUMBERS
    mixed = {name: _mixed(name, width) for name, width in widths.items()}
    return mixed if classify else _tabular() | mixed


def rearranged_tables() -> dict:
    """scikit-learn's tables, and the numeric ones with another target and other domains."""
    tables = {}
    for name, width1 in (("diabetes", 4), ("breast_cancer", 10), ("digits", 32)):
        x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        tables[name] = *np.hsplit(x, [width1]), y.astype(float)
    for name, (x1, x2, y) in _tabular().items():
        x = np.column_stack([x1[:, 1:], x2, y])
        tables[f"{name} rearranged"] = x[:, ::2], x[:, 1::2], x1[:, 0]
    return tables


def binned_tables() -> dict:
    """The numeric tables, with the target cut into three classes at its quantiles."""
    return {
        f"{name} binned": (x1, x2, np.digitize(y, np.quantile(y, [0.4, 0.8]), right=True))
        for name, (x1, x2, y) in _tabular().items()
    }

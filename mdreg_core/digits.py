"""The experiment of the paper's Section 5, and two-view handwritten digits to run it on.

Digits are classified by regression: the target is one-hot, and the largest output wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdreg_core.classes import ClassSpec
from mdreg_core.fitting import fit_each
from mdreg_core.model import Model
from mdreg_core.numerics.arrays import Array
from mdreg_core.sets import TrainingSets

Integers = NDArray[np.integer[Any]]

VIEWS = ("pixels", "fourier", "profiles", "karhunen-loeve", "zernike", "morphology")
# Rows for labeled set 1, labeled set 2, the pairs and the test.
HANDWRITING_SHARES = (300, 300, 900, 500)
PAPER_SHARES = (8, 8, 10, 6)


def load_view(name: str) -> tuple[Array, Integers]:
    """One view of UCI Multiple Features (R. Duin, CC BY 4.0), and the digits. Rows are sorted."""
    if name not in VIEWS:
        raise ValueError(f"name must be one of {', '.join(VIEWS)}; got {name!r}")
    bundle = files("mdreg_core") / "data" / "multiple_features.npz"
    with bundle.open("rb") as file, np.load(file) as arrays:
        return np.ascontiguousarray(arrays[name], float), arrays["digit"].astype(int)


@dataclass(frozen=True)
class Split:
    """Row numbers of the three training sets and the test set. No row is in two of them."""

    labeled1: Integers
    labeled2: Integers
    unlabeled: Integers
    test: Integers

    def first(self, labels1: int, labels2: int, pairs: int | None = None) -> Split:
        """Smaller training sets. They are nested: one more label keeps the earlier ones."""
        sizes = {"labeled1": labels1, "labeled2": labels2, "unlabeled": pairs}
        for name, size in sizes.items():
            if size is not None and not 0 <= size <= len(getattr(self, name)):
                raise ValueError(f"{name} has {len(getattr(self, name))} rows; asked for {size}")
        return replace(self, **{name: getattr(self, name)[:size] for name, size in sizes.items()})


def split_rows(
    digit: Integers, shares: Sequence[int], seed: int = 0, groups: NDArray[Any] | None = None
) -> Split:
    """Divide the rows, or whole groups such as speakers, in proportion to four shares.

    Each set is dealt like cards, a digit at a time, so its first ten rows hold each digit once.
    """
    rng = np.random.default_rng(seed)

    def deal(rows: Integers) -> Integers:
        rows = rng.permutation(rows)
        turn = (np.cumsum(np.eye(10)[digit[rows]], axis=0))[np.arange(len(rows)), digit[rows]]
        return rows[np.argsort(turn, kind="stable")]

    units = deal(np.arange(len(digit))) if groups is None else rng.permutation(np.unique(groups))
    cuts = np.floor(np.cumsum(shares)[:-1] / sum(shares) * len(units) + 0.5).astype(int)
    parts = np.split(units, cuts)
    if not all(map(len, parts)):
        raise ValueError(f"{len(units)} rows or groups are too few to divide as {tuple(shares)}")
    return Split(
        *(deal(p if groups is None else np.flatnonzero(np.isin(groups, p))) for p in parts)
    )


class Row(NamedTuple):
    """A row of the table: the domains that have labels, those given at the test, and the method."""

    labels: tuple[int, ...]
    inputs: tuple[int, ...]
    method: str = "minimax"

    def domain_names(self, names: tuple[str, str]) -> tuple[str, str]:
        """The table's "Training" and "Testing" cells, given the two domains' names."""
        words = {(1,): names[0], (2,): names[1], BOTH: "both"}
        return words[self.labels], words[self.inputs]


BOTH = (1, 2)
# In the paper's order: equation (14) twice, then equation (15) twice.
TABLE_1 = (Row((1,), (1,)), Row((2,), (2,)), Row((2,), (1,)), Row((1,), (2,)))
SIDE_INFORMATION = (Row(BOTH, (1,)), Row(BOTH, (2,)))  # equation (13)
FUSION = tuple(
    Row(BOTH, BOTH, method)
    for method in ("minimax", "plug-in", "plug-in-ls", "average", "weighted-average", "sum")
)
ROWS = TABLE_1 + SIDE_INFORMATION + FUSION


@dataclass(frozen=True)
class Outcome:
    """What one row's classifier said about each test example."""

    truth: Integers
    predicted: Integers

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.truth == self.predicted))

    @property
    def stderr(self) -> float:
        """Of the accuracy over independent test examples; Agresti and Coull's, so never zero."""
        count = len(self.truth) + 4
        share = (self.accuracy * len(self.truth) + 2) / count
        return float(np.sqrt(share * (1 - share) / count))

    @property
    def confusion(self) -> Integers:
        """Counts by true digit (rows) and predicted digit (columns)."""
        return np.bincount(10 * self.truth + self.predicted, minlength=100).reshape(10, 10)


@dataclass(frozen=True, eq=False)
class Classifiers:
    """The fits behind the rows, for one split. Each is made once, when a row first needs it."""

    x: tuple[Array, Array]
    digit: Integers
    split: Split
    classes: tuple[ClassSpec, ClassSpec]
    _models: dict[tuple[tuple[int, ...], str], Model] = field(default_factory=dict, repr=False)

    def outcomes(self, rows: Sequence[Row]) -> Iterator[tuple[Row, Outcome]]:
        """Methods with the same labels share one pass over the pairs."""
        split = self.split
        for row in rows:
            if not all(len((split.labeled1, split.labeled2)[d - 1]) for d in row.labels):
                continue
            if (row.labels, row.method) not in self._models:
                self._fit(row.labels, {each.method for each in rows if each.labels == row.labels})
            test = (self.x[d - 1][split.test] if d in row.inputs else None for d in BOTH)
            scores = self._models[row.labels, row.method].predict(*test)
            yield row, Outcome(self.digit[split.test], scores.argmax(axis=1))

    def _fit(self, labels: tuple[int, ...], methods: set[str]) -> None:
        (x1, x2), split = self.x, self.split
        set1, set2 = (
            (x[rows], np.eye(10)[self.digit[rows]]) if domain in labels else None
            for domain, x, rows in ((1, x1, split.labeled1), (2, x2, split.labeled2))
        )
        sets = TrainingSets(set1, set2, (x1[split.unlabeled], x2[split.unlabeled]))
        missing = sorted(method for method in methods if (labels, method) not in self._models)
        for method, model in fit_each(sets, missing, *self.classes).items():
            self._models[labels, method] = model


def run_experiment(
    x1: Array,
    x2: Array,
    digit: Integers,
    split: Split,
    class1: ClassSpec = "linear",
    class2: ClassSpec = "linear",
    rows: Sequence[Row] = ROWS,
) -> Iterator[tuple[Row, Outcome]]:
    """Yield each row's outcome as soon as it is known, leaving out rows that lack their labels."""
    return Classifiers((x1, x2), digit, split, (class1, class2)).outcomes(rows)

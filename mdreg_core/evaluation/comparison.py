"""Which method to use on a data set, and whether its sets look like one population."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from mdreg_core.classes import ClassSpec
from mdreg_core.evaluation.holdout import Estimate, Terms, loss_terms
from mdreg_core.fitting import fit_each
from mdreg_core.numerics.arrays import Array
from mdreg_core.sets import TrainingSets

COMPARED = ("minimax", "plug-in", "average", "weighted-average", "sum", "domain1", "domain2")
MEAN = "mean"  # the yardstick: always predict the mean of the labels
FALSE_ALARMS = 0.01
LEAST_SHIFT = 0.1


@dataclass(frozen=True)
class Comparison:
    """Several methods' held-out errors on the same rows. The first method is the default."""

    terms: Mapping[str, Terms]
    crossed: bool  # the labels held out of one fold are trained on in the others

    def mse(self, method: str) -> Estimate:
        return self.terms[method].estimate()

    def excess(self, method: str, over: str) -> Estimate:
        """One MSE minus another. Pairing the rows cancels the noise that the two share.

        In cross-validation any two labels meet twice, each once as the one held out. Between
        similar methods that doubles the variance which the rows show, so allow for it.
        """
        paired = (self.terms[method] - self.terms[over]).estimate()
        return Estimate(paired.value, paired.stderr * (2**0.5 if self.crossed else 1))

    def beats(self, method: str, rival: str, stderrs: float = 2) -> bool:
        """Whether `method` is better by more than so many standard errors."""
        gain = self.excess(rival, method)
        return gain.value > stderrs * gain.stderr + 1e-9 * abs(self.mse(MEAN).value)

    @property
    def choice(self) -> str:
        """The default, unless a rival beats it by three standard errors.

        With few labels the lowest MSE is often luck, and every rival has a chance of it.
        """
        default, *rivals = (method for method in self.terms if method != MEAN)
        better = [rival for rival in rivals if self.beats(rival, default, stderrs=3)]
        return min(better, key=lambda rival: self.mse(rival).value, default=default)


def compare(
    folds: Iterable[tuple[TrainingSets, TrainingSets]],
    methods: Sequence[str] = COMPARED,
    class1: ClassSpec = "linear",
    class2: ClassSpec = "linear",
    *,
    crossed: bool = True,
) -> Iterator[Comparison]:
    """Fit and score every method on each (training, held-out) fold, and yield the result so far.

    No row may be held out twice. Where the held-out sets are labeled pairs, the estimate is the
    plain mean of squared errors; otherwise it is the one that needs no labeled pair. Pass
    `crossed=False` if the held-out labels are in no fold's training sets.
    """
    scored: dict[str, list[Terms]] = {method: [] for method in (*methods, MEAN)}
    for training, held_out in folds:
        for method, model in fit_each(training, methods, class1, class2).items():
            scored[method].append(loss_terms(model, held_out))
        scored[MEAN].append(_terms_of_mean(training, held_out))
        yield Comparison({method: _pooled(terms) for method, terms in scored.items()}, crossed)


def _terms_of_mean(training: TrainingSets, held_out: TrainingSets) -> Terms:
    mean = np.vstack(training.targets).mean(axis=0)
    count = sum(len(y) for y in held_out.targets)
    set1, set2, pairs = (((y - mean) ** 2).sum(axis=1) / count for y in held_out.targets)
    return Terms((set1, set2, np.zeros(len(held_out.unlabeled[0])), pairs))


def _pooled(folds: Sequence[Terms]) -> Terms:
    """The mean over folds, as shares of all their rows."""
    by_set = zip(*(fold.shares for fold in folds), strict=True)
    return Terms(tuple(np.concatenate(shares) / len(folds) for shares in by_set))


@dataclass(frozen=True)
class Shift:
    """A column that is distributed differently in two groups of rows."""

    column: int
    groups: tuple[int, int]
    means: tuple[float, float]
    distance: float  # the largest gap between the two distribution functions


def find_shifts(values: Array, groups: NDArray[np.intp]) -> list[Shift]:
    """Compare each column (NaN for a gap) across the groups that have it; the largest shift first.

    These are Kolmogorov–Smirnov tests that share a false-alarm rate of `FALSE_ALARMS`. In a large
    table any trifle is significant, so a shift must also reach `LEAST_SHIFT`.
    """
    members = {int(group): groups == group for group in np.unique(groups)}
    tests = []
    for index, column in enumerate(values.T):
        samples = {group: np.sort(column[rows]) for group, rows in members.items()}
        samples = {group: sample[~np.isnan(sample)] for group, sample in samples.items()}
        for (first, a), (second, b) in combinations(samples.items(), 2):
            if len(a) and len(b):
                both = np.concatenate([a, b])
                below = [np.searchsorted(s, both, "right") / len(s) for s in (a, b)]
                distance = float(np.abs(below[0] - below[1]).max())
                chance = 2 * np.exp(-2 * distance**2 * len(a) * len(b) / len(both))
                means = float(a.mean()), float(b.mean())
                tests.append((chance, Shift(index, (first, second), means, distance)))
    shifts = [
        shift
        for chance, shift in tests
        if chance * len(tests) < FALSE_ALARMS and shift.distance >= LEAST_SHIFT
    ]
    return sorted(shifts, key=lambda shift: -shift.distance)

"""The adaptive class's guard against extreme cells."""

from dataclasses import dataclass

import numpy as np

from mdreg_core.numerics.arrays import Array, reciprocal, seeded_rows
from mdreg_core.numerics.ridge import ridge
from mdreg_core.numerics.scaling import Scaler

REACH_LEVEL, FAR_LEVEL = 0.8, 0.998
MIRROR, FENCE_RANGE = 1.3, (0.85, 10.0)
MANY_LABELS = 500
WIDE = 1.5
CLEAR_GAIN = 1.15  # Wide fences have even odds when they divide the error by this.
JUDGED_ROWS, FEWEST_JUDGED = 2_000, 8


@dataclass(frozen=True)
class Fences:
    """Draws in extreme cells, so that none decides a slope or a prediction.

    A value at distance d from the median, beyond a fence at distance f, moves to f(2 − f/d) < 2f.
    """

    low: Array
    median: Array
    high: Array

    @classmethod
    def of(cls, x: Array, labels: tuple[Array, Array] | None = None) -> Fences:
        """Near fences, moved towards wide ones as far as the labeled (x, y) support that.

        A near fence is MIRROR times as far out as the FAR_LEVEL quantile of the other side, so a
        symmetric feature is left alone and a one-sided tail is not. It stays within FENCE_RANGE ×
        its own side's reach, which is the REACH_LEVEL quantile of the distances on that side.
        Beyond MANY_LABELS that range grows with √labels. A wide fence is WIDE times as far out as
        its own side's FAR_LEVEL quantile, where that is more than twice the near one.
        """
        ordered, rows, count = np.sort(x.T), len(x), len(labels[1]) if labels else 0
        median = ordered[:, (rows - 1) // 2] / 2 + ordered[:, rows // 2] / 2
        counts = np.stack([side(x, median).sum(axis=0) for side in (np.less, np.greater)])
        inwards, far = (counts * (1 - REACH_LEVEL)).astype(int), int(rows * (1 - FAR_LEVEL))
        reach = abs(ordered[np.arange(len(median)), [inwards[0], -1 - inwards[1]]] - median)
        ends = abs(ordered[:, [far, -1 - far]].T - median)
        least, most = np.multiply(FENCE_RANGE, max(count / MANY_LABELS, 1) ** 0.5)
        near = (MIRROR * ends[::-1]).clip(least * reach, most * reach)
        growth = WIDE * ends * reciprocal(near)
        growth[growth <= 2] = 1

        def at(share: float) -> Fences:
            left, right = near * growth**share
            return cls(median - left, median, median + right)

        if labels is None or (growth == 1).all():
            return at(0)
        return at(_chance_of_wide(at(0), at(1), labels))

    def __call__(self, x: Array) -> Array:
        fenced = np.array(x, dtype=float, order="F" if x.shape[1] < 16 else "K")
        outside = (fenced < self.low) | (fenced > self.high)
        rows, columns = np.divmod(np.flatnonzero(outside), x.shape[1])
        values, median = fenced[rows, columns], self.median[columns]
        fence = values.clip(self.low[columns], self.high[columns]) - median
        fenced[rows, columns] = median + fence * (2 - fence / (values - median))
        return fenced


def _chance_of_wide(near: Fences, wide: Fences, labels: tuple[Array, Array]) -> float:
    """Whether y follows the long tails in a straight line, as a total price follows a quantity.

    The odds are (e_near / (CLEAR_GAIN × e_wide))^(L/2), for a line's leave-one-out errors e.
    """
    x, y = (values[seeded_rows(len(values), JUDGED_ROWS)] for values in labels)
    if len(y) < FEWEST_JUDGED or len(np.unique(y[:, 0])) <= 2:  # A class has no tail.
        return 0.0
    inputs = near(x), wide(x)
    e_near, e_wide = (ridge(Scaler.of([z])(z), y).errors.mean() + 1e-12 for z in inputs)
    log_odds = len(y) / 2 * np.log(e_near / (CLEAR_GAIN * e_wide))
    return float(1 + np.tanh(log_odds / 2)) / 2

"""Whether the sets of a table look like one population."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array

FALSE_ALARMS = 0.01
LEAST_SHIFT = 0.1


@dataclass(frozen=True)
class Shift:
    """A column that is distributed differently in two groups of rows."""

    column: int
    groups: tuple[int, int]
    means: tuple[float, float]
    distance: float  # the largest gap between the two distribution functions


def find_shifts(columns: Iterable[Array], groups: Sequence[NDArray[np.intp]]) -> list[Shift]:
    """Compare each column (NaN for a gap) in each group of rows with the group that has it most.

    These are Kolmogorov–Smirnov tests that share a false-alarm rate of `FALSE_ALARMS`. In a large
    table any trifle is significant, so a shift must also reach `LEAST_SHIFT`. The largest is first.
    """
    from scipy.stats import ks_2samp  # which doubles the memory of a kernel

    tests = []
    for index, column in enumerate(columns):
        samples = [each[~np.isnan(each)] for each in (column[rows] for rows in groups)]
        most = int(np.argmax([len(each) for each in samples]))
        for group, sample in enumerate(samples):
            if group != most and len(sample) > 1:
                test = ks_2samp(sample, samples[most], method="asymp")
                means = float(sample.mean()), float(samples[most].mean())
                shift = Shift(index, (group, most), means, float(test.statistic))
                tests.append((test.pvalue, shift))
    shifts = [
        shift
        for chance, shift in tests
        if chance * len(tests) < FALSE_ALARMS and shift.distance >= LEAST_SHIFT
    ]
    return sorted(shifts, key=lambda shift: -shift.distance)

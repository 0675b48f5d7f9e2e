"""Exercise 5: the label count at which fusion overtakes averaging, with error bars."""

from collections.abc import Iterator

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_widgets.homework.marking import Case, compare
from mdreg_widgets.homework.planting import exact_sample

_TOLERANCE = 0.01  # wide enough for either divisor of a variance, n or n − 1


def cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _case(rng, "a steady rise", [-9, -5, -3, 1, 4, 8, 12], 4)
    yield _case(rng, "an early lead that is lost again", [-6, 3, -4, -1, 1.5, 5, 9, 11], 5)
    yield _case(rng, "fusion ahead from the start", [3, 6, 9, 12, 15], 0)
    yield _case(rng, "fusion never clearly ahead", [-9, -7, -4, -3, -1, 1], None)


def _case(rng: np.random.Generator, about: str, leads: list[float], first: int | None) -> Case:
    """`leads` are the gains in standard errors, and `first` is the place of the answer."""
    sizes, repeats = len(leads), int(rng.integers(300, 500))
    labels = 10 * np.cumsum(rng.integers(1, 9, sizes))
    spread = rng.uniform(0.05, 0.1, sizes)
    errors = spread / np.sqrt(repeats)
    gains = errors * leads
    # A draw that is hard for one method is hard for the other, as in a real experiment.
    draws = exact_sample(rng, repeats, np.zeros(2), np.eye(2))
    fusion = 2 + np.outer(3 * spread, draws[:, 0])
    average = fusion + gains[:, None] + np.outer(spread, draws[:, 1])
    place = np.inf if first is None else first
    counts = {
        "This is a position in labels. Return the label count there.": place,
        "Fusion's mean is ahead at that count, but by less than two standard errors.": (
            labels[np.flatnonzero(gains < 0).max(initial=-1) + 1]
        ),
        "Fusion leads there, but falls behind again at a larger count.": labels[
            np.argmax(gains > 0)
        ],
    }
    unpaired = np.hypot(fusion.std(axis=1), average.std(axis=1)) / np.sqrt(repeats)
    wrong_errors = {
        "This is the spread of single repeats. The mean of many is more precise.": spread,
        "Precision grows with the square root of the number of repeats.": spread / repeats,
        "This treats the two methods as independent, but they saw the same draws.": unpaired,
        "Return one standard error, not two.": 2 * errors,
    }

    def judge(gain: Array, stderr: Array, count: Array) -> None:
        flipped = {"The sign is flipped: a gain is positive when fusion has the lower MSE.": -gains}
        compare("gain", gain, gains, _TOLERANCE, flipped, "Take the mean over the repeats.")
        compare("stderr", stderr, errors, _TOLERANCE, wrong_errors, "Use each repeat's own gain.")
        if first is None:
            compare("count", count, np.inf, 0, {}, "No count qualifies here, so return np.inf.")
        else:
            rule = "Fusion must lead by two standard errors there, and at every larger count."
            compare("count", count, labels[first], 0, counts, rule)

    returns = {"gain": (sizes,), "stderr": (sizes,), "count": ()}
    return Case(about, (labels, fusion, average), returns, judge)

"""The playground's Monte Carlo, in small parts that are cached separately.

A slider restarts only the parts that depend on it, so the other curves do not change.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from mdreg_core import Curve, learning_curves
from mdreg_widgets.lessons.playground.contenders import Contender
from mdreg_widgets.lessons.playground.figures import DEPENDENCES, LABELS
from mdreg_widgets.lessons.playground.setup import Setup
from mdreg_widgets.lessons.rounds import Rounds, together

type Results = dict[Contender, Curve]
type _Sizes = tuple[tuple[int, int], ...]

# The draws in each round, by (both inputs, many columns): fewer where each costs more, since a
# class shares one machine. From one input, a draw needs a nonparametric regression on its pairs.
_REPEATS: dict[tuple[bool, bool], tuple[int, ...]] = {
    (True, False): (8, 32),
    (True, True): (2, 5, 5),
    (False, False): (2, 4, 6),
    (False, True): (2, 2, 2),
}
# A student's method may be slow, so its rounds are short.
_OWN_ROUND, _MOST_OWN_DRAWS = 2, 20


@dataclass(frozen=True)
class Sweeps:
    """Each draw's MSE. A part that has no draw yet is empty."""

    now: Results
    against_labels: Results
    against_dependence: Results
    progress: float


# The latest curves against dependence, under their setup at r = 0.
_against_dependence: dict[Setup, Results] = {}


def at_once(setup: Setup) -> Sweeps:
    """What needs no new draw: a drag along the curves against dependence keeps them."""
    return Sweeps({}, {}, _against_dependence.get(replace(setup, r=0.0), {}), 0.0)


def sweeps(setup: Setup) -> Iterator[Sweeps]:
    parts = [
        (setup, (setup.labels,)),
        (setup, _in_proportion(setup.labels)),
        *((replace(setup, r=r), (setup.labels,)) for r in DEPENDENCES),
    ]
    runs = [_rounds(each.without_sizes(), setup.pairs, sizes) for each, sizes in parts]
    for (now, by_labels, *by_dependence), progress in together(runs, allow_empty=True):
        _against_dependence.clear()
        along = _against_dependence[replace(setup, r=0.0)] = _stacked(by_dependence)
        yield Sweeps(now, by_labels, along, progress)


def _in_proportion(labels: tuple[int, int]) -> _Sizes:
    first, second = (
        [count and max(2, round(most * count / max(labels))) for most in LABELS] for count in labels
    )
    return tuple(zip(first, second, strict=True))


@lru_cache(maxsize=128)
def _rounds(setup: Setup, pairs: int, sizes: _Sizes) -> Rounds[Contender]:
    repeats = _REPEATS[setup.inputs == "both", setup.is_wide]
    if setup.own:
        repeats = (_OWN_ROUND,) * (min(sum(repeats), _MOST_OWN_DRAWS) // _OWN_ROUND)
    return Rounds(partial(_simulate, setup, pairs, sizes), repeats)


def _simulate(setup: Setup, pairs: int, sizes: _Sizes, repeats: int, seed: int) -> Results:
    run = partial(
        learning_curves, setup.world, pairs=pairs, inputs=setup.inputs, repeats=repeats, seed=seed
    )
    found: dict[str, Curve] = {}
    ours = [c for c in setup.drawn if c not in setup.own]
    for constant in {c.constant for c in ours}:
        class1, class2 = setup.classes_of(constant)
        methods = {c.key: c.method for c in ours if c.constant == constant}
        found |= run(sizes, methods, class1=class1, class2=class2)
    for own in setup.own:
        found[own.key] = Curve(np.full((len(sizes), repeats), np.nan))
        # Samples are nested, so one size at a time gives the same draws, and fails on its own.
        for place, (labels1, labels2) in enumerate(sizes):
            with own.attempt(replace(setup, labels1=labels1, labels2=labels2).where()):
                (curve,) = run([sizes[place]], [own.function]).values()
                found[own.key].samples[place] = curve.samples[0]
    return {c: found[c.key] for c in setup.drawn}


def _stacked(points: Sequence[Results]) -> Results:
    """One curve through the points, from the draws that they all have so far."""
    if not all(points):
        return {}
    draws = min(curve.samples.shape[1] for point in points for curve in point.values())
    return {p: Curve(np.vstack([at[p].samples[:, :draws] for at in points])) for p in points[0]}

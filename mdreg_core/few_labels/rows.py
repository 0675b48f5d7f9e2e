"""Which rows a fit uses, and how much each counts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array
from mdreg_core.sets import Examples, UnidentifiedError

WILD_GAP = 5.0
WILD_SHARE = 0.1


def usable_rows(examples: Sequence[Examples], drop_wild: bool) -> list[Examples]:
    """The sets without empty ones, rows of weight zero or, if asked, wild labels.

    Only the ratios of the weights matter. The labeled rows' weights are scaled to add up to their
    effective number, (Σw)² / Σw², and so are the unlabeled rows'.
    """
    kept = [e if e.weights is None else e.take(e.weights[:, 0] > 0) for e in examples]
    labeled, unlabeled = (
        [each for each in kept if len(each) and (each.y is None) == none] for none in (False, True)
    )
    if not labeled:
        raise UnidentifiedError("There are no labels: every labeled row has a weight of zero")
    if drop_wild and (wild := wild_labels(np.vstack([each.y for each in labeled]))).any():
        parts = np.split(~wild, np.cumsum([len(each) for each in labeled[:-1]], dtype=int))
        labeled = [e.take(rows) for e, rows in zip(labeled, parts, strict=True) if rows.any()]
    return _rescaled(labeled) + _rescaled(unlabeled)


def _rescaled(sets: list[Examples]) -> list[Examples]:
    if all(each.weights is None for each in sets):
        return sets
    weights = [each.row_weights.astype(float) for each in sets]
    every = np.vstack(weights)
    scale = every.sum() / np.vdot(every, every)
    return [replace(e, weights=scale * w) for e, w in zip(sets, weights, strict=True)]


def wild_labels(y: Array) -> NDArray[np.bool_]:
    """Which rows hold a label that stands apart, such as a code 999 among values near 2.

    With the labels ordered by distance from their median, those beyond a WILD_GAP-fold jump are
    wild, if they are at most WILD_SHARE of them. An honest long tail, as of counts, has no such
    jump.
    """
    wild = np.zeros(len(y), dtype=bool)
    for distance in np.abs(y - np.median(y, axis=0)).T:
        ordered = -np.sort(-distance[distance > 0])
        top = ordered[: int(WILD_SHARE * len(ordered)) + 1]
        jumps = np.flatnonzero(top[:-1] > WILD_GAP * top[1:])
        if len(jumps):
            wild |= distance >= top[jumps[-1]]
    return wild

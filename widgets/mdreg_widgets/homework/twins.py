"""Exercise 2: two worlds that the three data sets cannot tell apart."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_widgets.homework.marking import Case, Mistake

_LEAST_CHANGE = 0.1
_TOLERANCE = 1e-6
_SET_WITHOUT_AXIS = ("labeled set 2", "labeled set 1", "the unlabeled pairs")


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for _ in range(6):
        # Two neighbouring cells are scarce, which limits how far a twin can lie.
        scarce, others = rng.uniform(0.02, 0.03, 2), rng.uniform(1, 4, 6)
        cells = np.concatenate([scarce, others * (1 - scarce.sum()) / others.sum()])
        p = np.roll(cells, 2 * rng.integers(4)).reshape(2, 2, 2).transpose(*rng.permutation(3))
        yield Case("a random world p", [p.copy()], {"q": p.shape}, partial(_judge, p))


def _judge(p: Array, q: Array) -> None:
    if not abs(q.sum() - 1) <= _TOLERANCE:
        raise Mistake(f"q sums to {q.sum():.4g}.", "Mass added to one cell must leave another.")
    moved = [name for axis, name in enumerate(_SET_WITHOUT_AXIS) if _differ(p, q, axis)]
    if moved:
        raise Mistake(f"{' and '.join(moved)} would tell q from p.", _why_visible(p, q, moved))
    if q.min() < -_TOLERANCE:
        raise Mistake(
            "q has a negative probability.",
            "The direction is right, but the step is too long for this p.",
        )
    change = np.abs(q - p).sum()
    if change <= _TOLERANCE:
        raise Mistake(
            "q is p itself.",
            "Eight cells obey seven independent constraints, which leaves one direction free.",
        )
    if change < _LEAST_CHANGE - _TOLERANCE:
        raise Mistake(
            f"q differs from p by only {change:.3g} in total.",
            "The direction is right. Take a longer step.",
        )


def _differ(p: Array, q: Array, summed: int | tuple[int, int]) -> bool:
    return bool(np.abs((q - p).sum(axis=summed)).max() > _TOLERANCE)


def _why_visible(p: Array, q: Array, moved: list[str]) -> str:
    if moved == ["the unlabeled pairs"]:
        return (
            "Both labeled sets match, but the law of (X₁, X₂) is observed too. "
            "You are not free to make the domains independent given Y."
        )
    if not any(_differ(p, q, axes) for axes in ((0, 1), (0, 2), (1, 2))):
        return "Each variable keeps its own law, but the sets show the variables in pairs."
    return "Summing q − p over any one axis must give zeros."

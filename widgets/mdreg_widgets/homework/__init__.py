"""The checkers of the homework notebook.

They hold no solution: each plants an answer, or scores the student's with `mdreg_core`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from mdreg_widgets.homework import (
    absent_domain,
    any_pattern,
    fusion,
    harm,
    innovation,
    log_loss,
    overtaking,
    twins,
    worst_case,
)
from mdreg_widgets.homework.marking import mark
from mdreg_widgets.homework.report import Report

__all__ = ["Report", "check"]

_EXERCISES = {
    1: fusion,
    2: twins,
    3: innovation,
    4: worst_case,
    5: overtaking,
    6: harm,
    7: absent_domain,
    8: any_pattern,
    9: log_loss,
}


def check(exercise: int, function: Callable[..., Any], *, seed: int | None = None) -> Report:
    """Run `function` on fresh inputs. A `seed` repeats the same inputs, for debugging."""
    if exercise not in _EXERCISES:
        raise ValueError(f"exercise must be a number from 1 to {len(_EXERCISES)}, not {exercise!r}")
    if not callable(function):
        raise ValueError(
            f"check needs the function itself, without brackets, not a {type(function).__name__}"
        )
    return mark(exercise, function, _EXERCISES[exercise].cases(np.random.default_rng(seed)))

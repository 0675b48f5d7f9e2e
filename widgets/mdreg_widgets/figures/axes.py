"""An axis with a fixed range: where a value falls on it, and where its ticks go."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_FAR_OUTSIDE = 20.0  # axis lengths; stands in for infinity and for the logarithm of zero
_LONGEST_TICK = 24  # characters


@dataclass(frozen=True)
class Axis:
    """Runs from ``low`` at the left or bottom to ``high``. What lies outside is cut off.

    Data beyond the two values in ``pinned`` are drawn at those values instead, and ∞ is drawn at
    ``infinity``. The marks keep their true values.
    """

    title: str = ""
    low: float = 0.0
    high: float = 1.0
    log: bool = False
    ticks: Sequence[float] | Mapping[float, str] | None = None
    grid: bool = True
    hidden: bool = False
    pinned: tuple[float, float] = (-math.inf, math.inf)
    infinity: float = math.inf

    def __post_init__(self) -> None:
        usable = math.isfinite(self.low) and math.isfinite(self.high) and self.low != self.high
        if not usable or (self.log and min(self.low, self.high) <= 0):
            raise ValueError(f"The axis {self.title!r} cannot run from {self.low} to {self.high}.")

    @classmethod
    def categories(cls, names: Sequence[str], title: str = "", *, downward: bool = False) -> Axis:
        """Names at positions 0, 1, 2, …; ``downward`` puts the first at the top of a y axis."""
        ends = (-0.5, len(names) - 0.5)
        low, high = ends[::-1] if downward else ends
        return cls(title, low, high, ticks={float(i): n for i, n in enumerate(names)}, grid=False)

    @property
    def names(self) -> Mapping[float, str]:
        """The categories by position; empty on an axis of numbers."""
        return self.ticks if isinstance(self.ticks, Mapping) and not self.grid else {}

    def placed(self, values: ArrayLike) -> Floats:
        """Where data are drawn, in the axis's own units. NaN stays NaN, and the rest is finite."""
        true = np.atleast_1d(np.asarray(values, dtype=float))
        shown: Floats = np.where(true == math.inf, self.infinity, true).clip(*self.pinned)
        low, high = sorted((self.low, self.high))
        if self.log:
            reach = min(high / low, 1e10) ** _FAR_OUTSIDE
            return shown.clip(low / reach, high * reach)
        return shown.clip(low - _FAR_OUTSIDE * (high - low), high + _FAR_OUTSIDE * (high - low))

    def fraction(self, values: ArrayLike) -> Floats:
        """Positions along the axis, 0 at ``low`` and 1 at ``high``."""
        position = np.atleast_1d(np.asarray(values, dtype=float))
        low, high = self.low, self.high
        if self.log:
            position = np.log(np.maximum(position, np.finfo(float).tiny))
            low, high = math.log(low), math.log(high)
        along: Floats = (position - low) / (high - low)
        return along.clip(-_FAR_OUTSIDE, _FAR_OUTSIDE)

    def visible_ticks(self) -> dict[float, str]:
        """The ticks in range, with long names shortened."""
        ticks = self.labelled_ticks()
        return {
            value: text if len(text) <= _LONGEST_TICK else text[: _LONGEST_TICK - 1] + "…"
            for (value, text), at in zip(ticks.items(), self.fraction(list(ticks)), strict=True)
            if -0.001 <= at <= 1.001
        }

    def labelled_ticks(self) -> dict[float, str]:
        if self.hidden:
            return {}
        if isinstance(self.ticks, Mapping):
            return dict(self.ticks)
        low, high = sorted((self.low, self.high))
        automatic = _log_ticks if self.log else _linear_ticks
        values = automatic(low, high) if self.ticks is None else self.ticks
        return {value: f"{value + 0.0:,g}".replace("-", "−") for value in values}


def _linear_ticks(low: float, high: float) -> list[float]:
    least_step = (high - low) / 6.5
    decade = 10.0 ** math.floor(math.log10(least_step))
    step = next(m * decade for m in (1, 2, 5, 10) if m * decade >= least_step)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [index * step for index in range(first, last + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    # Few enough that their numbers do not touch on a phone.
    decades = math.log10(high / low)
    multiples = (1, 2, 5) if decades <= 1.5 else (1, 3) if decades <= 2.4 else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = (m * 10.0**power for power in powers for m in multiples)
    return [value for value in values if low * 0.999 <= value <= high * 1.001]

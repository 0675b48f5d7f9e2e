"""Numbers and axes in the user's units, whatever their scale."""

import math

from mdreg_widgets.figures import Axis
from mdreg_widgets.figures.words import number


def amount(value: float, digits: int = 3) -> str:
    """A number in the user's units, whatever their scale, to a few significant digits."""
    for size, name in ((1e9, "billion"), (1e6, "million")):
        if size <= abs(value) < 1000 * size:
            return f"{amount(value / size, digits)} {name}"
    if value and not 1e-4 <= abs(value) < 1e6:
        return f"{value:.{digits - 1}e}".replace("e+", "e").replace("-", "−")
    places = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
    return number(round(value, places), max(places, 0))


def axis(title: str, low: float, high: float, letters: int = 24) -> Axis:
    """An axis in the user's units, whose ticks have about so many letters in all."""
    pad = 0.5 * max(abs(low), 1.0) * (high - low <= 1e-12 * abs(low))
    low, high = low - pad, high + pad
    # A number at the very end would be cut off.
    values = [at for at in Axis("", low, high).labelled_ticks() if at < high - 0.04 * (high - low)]
    zero = values.index(0) if 0 in values else 0
    for step in (1, 2, 3):
        ticks = {value: _tick(value, max(-low, high)) for value in values[zero % step :: step]}
        if sum(len(text) + 1 for text in ticks.values()) <= letters or len(ticks) < 3:
            break
    return Axis(title, low, high, ticks=ticks)


def _tick(value: float, reach: float) -> str:
    for size, letter, least in ((1e9, "B", 1e9), (1e6, "M", 1e6), (1e3, "k", 1e4)):
        if value and least <= reach < 1000 * size:
            return _tick(value / size, 0) + letter
    return f"{value + 0.0:,.10g}".replace("-", "−")

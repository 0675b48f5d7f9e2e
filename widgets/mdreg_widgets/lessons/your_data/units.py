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


def axis(title: str, low: float, high: float, most: int = 7) -> Axis:
    """An axis in the user's units, with few enough ticks for long numbers."""
    pad = 0.5 * max(abs(low), 1.0) * (high - low <= 1e-12 * abs(low))
    values = Axis("", low - pad, high + pad).labelled_ticks()
    ticks = [(value, _tick(value)) for value in values]
    if len(ticks) > most or (max(len(text) for _, text in ticks) > 4 and len(ticks) > 3):
        zero = next((at for at, (value, _) in enumerate(ticks) if value == 0), 0)
        ticks = ticks[zero % 2 :: 2]
    return Axis(title, low - pad, high + pad, ticks=dict(ticks))


def _tick(value: float) -> str:
    for size, letter in ((1e9, "B"), (1e6, "M")):
        if size <= abs(value) < 1000 * size:
            return _tick(value / size) + letter
    return f"{value + 0.0:,.10g}".replace("-", "−")

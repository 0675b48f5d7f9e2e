"""A heatmap's values as colours."""

import numpy as np
from numpy.typing import NDArray

from mdreg_widgets import theme
from mdreg_widgets.figures.marks import Heatmap


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour.removeprefix("#")))


def tint(colour: str, strength: float) -> str:
    return "#" + bytes(round(255 - strength * (255 - part)) for part in rgb(colour)).hex()


def scale_colours(heatmap: Heatmap) -> tuple[str, ...]:
    if isinstance(heatmap.scale, str):
        return theme.SCALES[heatmap.scale]
    low, high = (tint(theme.style(key).colour, 0.7) for key in heatmap.scale)
    return low, "#fafafa", high


def cell_colours(heatmap: Heatmap) -> NDArray[np.uint8]:
    """RGBA for each cell, transparent where the value is NaN."""
    shade = heatmap.values if heatmap.shade is None else heatmap.shade
    values = np.atleast_2d(np.asarray(shade, dtype=float))
    colours = np.array([rgb(colour) for colour in scale_colours(heatmap)])
    low, high = heatmap.limits
    stops = np.linspace(low, high, len(colours))
    channels = [np.interp(np.nan_to_num(values), stops, channel) for channel in colours.T]
    # Rounding twice gives a tie the same colour in a browser's Python, whose last digits differ.
    return np.dstack([*channels, 255 * ~np.isnan(values)]).round(6).round().astype(np.uint8)


def ink_on(rgba: NDArray[np.uint8]) -> str:
    """Black or white, whichever has more contrast with a cell."""
    luminance = (rgba[:3] / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)
    return "#ffffff" if rgba[3] and luminance < 0.18 else "#000000"

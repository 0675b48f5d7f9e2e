"""Places direct labels where they cover neither each other nor the curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.shapes import CHARACTER_WIDTH, FONT_SIZE, Dots, Drawing, Label, Stroke

_LINE_HEIGHT = FONT_SIZE + 3
_DIRECTIONS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])


@dataclass(frozen=True)
class Wish:
    """A label that may sit beside any of ``spots``, preferably ``along`` of the way through."""

    label: Label
    spots: Floats  # shape (n, 2)
    along: float = 0.0
    optional: bool = False  # centred on its spot, and left out where there is no room


def visible_spots(x: Floats, y: Floats) -> Floats:
    inside = np.maximum(np.abs(x - 0.5), np.abs(y - 0.5)) <= 0.5 + 1e-9
    return np.column_stack([x[inside], y[inside]])


def spots_along(x: Floats, y: Floats, count: int) -> Floats:
    """About ``count`` evenly spaced points on the visible part of a curve."""
    if len(x) < 2:
        return visible_spots(x, y)
    lengths = np.hypot(np.diff(np.clip(x, 0, 1)), np.diff(np.clip(y, 0, 1)))
    travelled = np.concatenate([[0.0], np.cumsum(np.nan_to_num(lengths) + 1e-12)])
    steps = np.linspace(0, travelled[-1], count)
    return visible_spots(np.interp(steps, travelled, x), np.interp(steps, travelled, y))


def place_beside(drawing: Drawing, wishes: Sequence[Wish], width: float, height: float) -> None:
    """Give each wish in turn its cheapest place. An area wider than ``width`` only adds room."""
    if not wishes:
        return
    area = np.array([width, height])
    obstacles = _obstacles(drawing) * area
    taken = [
        _boxes(text, np.array([[text.x, text.y]]) * area, np.array([[text.dx, text.dy]], float))[0]
        for text in drawing.labels
    ]
    for spot in _markers(drawing) * area:
        taken.append(np.concatenate([spot - 5, spot + 5]))
    for wish in sorted(wishes, key=lambda wish: wish.optional):
        if len(wish.spots) == 0:
            continue
        choices = np.zeros((1, 2), dtype=int) if wish.optional else _DIRECTIONS
        spots = np.repeat(wish.spots, len(choices), axis=0)
        directions = np.tile(choices, (len(wish.spots), 1))
        boxes = _boxes(wish.label, spots * area, directions)
        clash = _clash(boxes, np.reshape(taken, (-1, 4)), obstacles, area)
        cost = clash + np.abs(np.linspace(0, 1, len(spots)) - wish.along) * (
            0.9 if len(wish.spots) > 1 else 0.1
        )
        best = int(np.argmin(cost))
        if wish.optional and clash[best] > 0:
            continue
        (x, y), (dx, dy) = spots[best].tolist(), directions[best].tolist()
        drawing.labels.append(replace(wish.label, x=x, y=y, dx=dx, dy=dy))
        taken.append(boxes[best])


def place_at_ends(drawing: Drawing, wishes: Sequence[Wish], height: float) -> None:
    """Stack labels in the right margin, each as near as possible to the end of its curve."""
    ends = sorted(
        ((float(wish.spots[-1, 1]), wish.label) for wish in wishes if len(wish.spots)),
        key=lambda end: end[0],
    )
    spacing = _LINE_HEIGHT / height
    offsets = spacing * np.arange(len(ends))
    wanted = np.array([y for y, _ in ends]) - offsets
    # The mean of pushing every label up and pushing every label down keeps the spacing.
    spread = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    heights = np.clip(spread, 0, 1 - spacing * (len(ends) - 1)) + offsets
    for y, (_, label) in zip(heights.tolist(), ends, strict=True):
        drawing.labels.append(replace(label, x=1.0, y=y, dx=1, dy=0, gap=6.0))
    longest = max((len(wish.label.text) for wish in wishes), default=0)
    drawing.end_label_width = CHARACTER_WIDTH * longest + 6


def _obstacles(drawing: Drawing) -> Floats:
    strokes = [s for s in drawing.shapes if isinstance(s, Stroke) and not s.style.pale]
    spots = (spots_along(*drawing.fractions(stroke), 60) for stroke in strokes)
    return np.vstack([np.empty((0, 2)), *spots])


def _markers(drawing: Drawing) -> Floats:
    lone = [s for s in drawing.shapes if isinstance(s, Dots) and len(s.x) == 1]
    spots = [(x[0], y[0]) for x, y in map(drawing.fractions, lone)]
    spots += [(grip.x, grip.y) for grip in drawing.grips if grip.y is not None]
    return np.reshape(np.array(spots, dtype=float), (-1, 2))


def _boxes(label: Label, spots: Floats, directions: Floats) -> Floats:
    """Left, bottom, right and top of the label at each spot, in pixels."""
    half = np.array([CHARACTER_WIDTH * len(label.text), _LINE_HEIGHT]) / 2
    centres = spots + directions * (half + label.gap)
    return np.hstack([centres - half, centres + half])


def _clash(boxes: Floats, taken: Floats, obstacles: Floats, area: Floats) -> Floats:
    left, bottom, right, top = boxes.T[:, :, None]
    x, y = obstacles.T
    crossed = ((left < x) & (x < right) & (bottom < y) & (y < top)).sum(axis=1)
    across = np.minimum(right, taken[:, 2]) - np.maximum(left, taken[:, 0])
    down = np.minimum(top, taken[:, 3]) - np.maximum(bottom, taken[:, 1])
    covered = (across.clip(0) * down.clip(0)).sum(axis=1)
    outside = (-boxes[:, :2]).clip(0).sum(axis=1) + (boxes[:, 2:] - area).clip(0).sum(axis=1)
    return np.asarray(crossed + covered / 4 + outside * 2, dtype=float)

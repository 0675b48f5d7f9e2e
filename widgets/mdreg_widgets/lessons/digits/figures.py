"""The digits page: accuracy by row of Table 1, examples in two domains, confusion matrices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.digits import Outcome
from mdreg_widgets.figures import Axis, Bars, Figure, Heatmap, Image, Mark, Points, Rule, Text

CHANCE = 10


@dataclass(frozen=True)
class Bar:
    """The mean accuracy of some outcomes. A stale one is pale and has no number."""

    name: str
    style: str
    outcomes: Sequence[Outcome]
    stale: bool = False


def accuracy_bars(
    title: str, bars: Sequence[Bar], paper: Mapping[int, float] | None = None, height: int = 270
) -> Figure:
    """One outcome gets an error bar, several get a dot each. `paper` marks bars by position."""
    marks: list[Mark] = []
    dots: list[tuple[float, int]] = []
    for position, bar in enumerate(bars):
        scores = [100 * outcome.accuracy for outcome in bar.outcomes]
        if not scores:
            marks.append(Text(CHANCE, position, "…" if bar.stale else "no labels", side="e"))
            continue
        mean = float(np.mean(scores))
        error = [100 * bar.outcomes[0].stderr] if len(scores) == 1 else None
        opacity = 0.35 if bar.stale else 0.85
        marks += [
            Bars(
                [position],
                [mean],
                bar.style,
                horizontal=True,
                error=error,
                opacity=opacity,
                series=None if bar.stale else "",
            ),
            Text(101, position, "…" if bar.stale else f"{mean:.1f}", bar.style, "e"),
        ]
        dots += [(score, position) for score in scores if len(scores) > 1]
    if dots:
        x, y = np.transpose(dots)
        marks.append(Points(x, y, "you", size=4, opacity=0.7, series="one split"))
    if paper:
        marks.append(Points(list(paper.values()), list(paper), "oracle", "the paper", size=11))
    return Figure(
        title,
        Axis("accuracy, %", 0, 128, ticks=(0, 25, 50, 75, 100)),
        Axis.categories([bar.name for bar in bars], downward=True),
        [*marks, Rule(x=CHANCE, style="you", width=1, dash=(2, 3), series="guessing")],
        basis="estimated",
        height=height,
        share=1.5,
        min_width=330,
    )


@dataclass(frozen=True)
class Column:
    """Examples in one domain, as ink from 0 to 1, and the digit that a classifier reads in each."""

    name: str
    pictures: Sequence[ArrayLike]
    width: float  # of a picture, in row heights
    read_as: Sequence[int] = ()


def examples(
    title: str, truth: Sequence[int], columns: Sequence[Column], height: int = 270
) -> Figure:
    """A row for each example: its true digit, then each domain's picture and reading."""
    marks: list[Mark] = []
    ticks = {}
    left, gap = 0.1, 1 + sum(column.width for column in columns) / 14  # room for a reading
    for column in columns:
        right = left + column.width
        ticks[(left + right) / 2] = column.name
        for row, picture in enumerate(column.pictures):
            marks.append(Image(picture, (left, right), (row + 0.43, row - 0.43)))
        for row, (true, read) in enumerate(zip(truth, column.read_as, strict=False)):
            verdict, style = ("✓", "you") if read == true else ("✗", "impute")
            text = f"{read} {verdict}"
            marks.append(Text(right, row, text, style, "e", series="digit read", value=read))
        left = right + gap
    return Figure(
        title,
        Axis("", 0, left, ticks=ticks, grid=False),
        Axis.categories([str(digit) for digit in truth], "true digit", downward=True),
        marks,
        height=height,
        aspect=left / len(truth),
        share=left / len(truth),
    )


def confusion(title: str, outcome: Outcome | None) -> Figure:
    """Counts, shaded by their share of the true digit's examples."""
    counts = outcome.confusion if outcome else np.zeros((10, 10), int)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    text = [[str(count or "") for count in row] for row in counts]
    digits = [str(digit) for digit in range(10)]
    return Figure(
        title,
        Axis.categories(digits, "read as"),
        Axis.categories(digits, "true digit", downward=True),
        [Heatmap(counts, shade=shares, text=text, series="count" if outcome else None)],
        basis="estimated",
        aspect=1,
    )

"""The figures of the lesson on the three data sets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mdreg_core import Curve
from mdreg_widgets import theme
from mdreg_widgets.figures import Axis, Figure, Handle, Line, Mark, Points, Rule, Span, Text
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.common import banded, cloud
from mdreg_widgets.figures.words import as_plain, number, word


class Block(NamedTuple):
    """One of the three sets, as a block of rows in a table of (x₁, x₂, y)."""

    name: str
    symbol: str
    style: str
    columns: tuple[int, int]


COLUMNS = ("x₁", "x₂", "y")
BLOCKS = (
    Block("Labeled set 1", "L₁", "domain1", (0, 2)),
    Block("Labeled set 2", "L₂", "domain2", (1, 2)),
    Block("Unlabeled pairs", "U", "unlabeled", (0, 1)),
)
FIT_GRID = np.linspace(-3.0, 3.0, 151)

_HIGHEST_DOT = 9.0  # a worse fit is off the chart, and a dot at this height points to it
_LABEL_AT = {"linear": 0.9, "quadratic": 0.9, "spline": 0.2}  # away from where the curves cross
_ROWS_SHOWN = 3
_BLOCK_HEIGHT = _ROWS_SHOWN + 1.5  # in rows: then a row for the count, and a gap


def table_with_gaps(tables: Sequence[Floats]) -> Figure:
    """``tables`` holds each block's rows, with all three columns."""
    marks: list[Mark] = [Text(i, -1.1, name, "you") for i, name in enumerate(COLUMNS)]
    for index, (block, rows) in enumerate(zip(BLOCKS, tables, strict=True)):
        top = index * _BLOCK_HEIGHT
        for column in block.columns if len(rows) else ():
            edges = column - 0.48, column + 0.48
            ends = top - 0.55, top + _ROWS_SHOWN - 0.45
            marks.append(Span(x=edges, y=ends, style=block.style, opacity=0.13))
        marks += [
            Text(
                column + 0.36,
                top + row,
                number(value, 1),
                side="w",
                series=f"{block.name}, row {row + 1}, {COLUMNS[column]}",
                value=value,
            )
            if column in block.columns
            else Text(column, top + row, "?")
            for (row, column), value in np.ndenumerate(rows[:_ROWS_SHOWN])
        ]
        count = f"{block.symbol} = {len(rows):,} rows"
        marks.append(Text(1, top + _ROWS_SHOWN + 0.05, count, block.style))
    return Figure(
        "As one table",
        Axis("", -0.5, 2.5, hidden=True),
        Axis("", 3 * _BLOCK_HEIGHT - 0.9, -1.7, hidden=True),
        marks,
        height=288,
        min_width=160,
    )


def set_scatter(block: Block, rows: Floats) -> Figure:
    across, up = block.columns
    empty = [] if len(rows) else [Text(0, 0, "no examples")]
    return Figure(
        word(block.style, block.name),
        Axis(COLUMNS[across], -3.5, 3.5, ticks=(-2, 0, 2)),
        Axis(COLUMNS[up], -5.5, 5.5),
        [cloud(rows[:, across], rows[:, up], block.style, series=block.name), *empty],
        height=250,
        share=1.15,
        min_width=160,
    )


def compared_scatter(title: str, block: Block, rows: Floats, style: str) -> Figure:
    """The columns of ``block``, from the real set or from the joined table."""
    across, up = block.columns
    return Figure(
        title,
        Axis(COLUMNS[across], -3.5, 3.5, ticks=(-2, 0, 2)),
        Axis(COLUMNS[up], *((-5.0, 5.0) if COLUMNS[up] == "y" else (-3.5, 3.5))),
        [cloud(rows[:, across], rows[:, up], style, series=as_plain(title))],
        basis="estimated",
        height=240,
        min_width=160,
    )


def correlation_against_dependence(
    block: Block, grid: Floats, real: Sequence[float], joined: Sequence[float], now: float
) -> Figure:
    pair = " and ".join(COLUMNS[column] for column in block.columns)
    marks: list[Mark] = [
        Line(grid, real, "neutral", "real", label_at=0.3, width=2.5),
        Line(grid, joined, "impute", "joined", label_at=0.25, width=2.5),
        Handle(now, x_control="join_r"),
    ]
    return Figure(
        "With infinitely many rows",
        Axis("dependence, r", -1.0, 1.0),
        Axis(f"correlation of {pair}", -1.0, 1.0),
        marks,
        basis="population",
        height=240,
        share=1.1,
        min_width=240,
    )


def one_fit(x: Floats, y: Floats, oracle: Floats, best: Floats, fitted: Floats) -> Figure:
    """The three curves are given on FIT_GRID."""
    marks: list[Mark] = [
        cloud(x, y, "neutral", series="labeled set 1"),
        Line(FIT_GRID, oracle, "oracle", "oracle"),
        Line(FIT_GRID, best, "domain1", "φ*, the best in 𝒜", width=1.6),
        Line(FIT_GRID, fitted, "domain1", "the fit", width=3.0, dash=theme.SOLID),
    ]
    return Figure(
        "One fit",
        Axis("x₁", FIT_GRID[0], FIT_GRID[-1]),
        Axis("y", -4.0, 6.0),
        marks,
        basis="estimated",
        labels="legend",
        height=280,
    )


def error_against_labels(
    counts: Sequence[int],
    curves: Mapping[str, Curve],
    chosen: str,
    *,
    best: float,
    oracle: float,
    now: tuple[int, float],
) -> Figure:
    """``best`` is the MSE of the chosen class's φ*, and ``now`` is the one fit's (L₁, MSE)."""
    dots = [Points(*now, "you", "this fit", size=9)]
    if now[1] > _HIGHEST_DOT:
        dots = [
            Points(*now, "you", size=0, series="this fit"),
            Points(now[0], _HIGHEST_DOT, "you", "this fit ↑", size=9, series=None),
        ]
    marks: list[Mark] = [
        Rule(x=now[0]),
        Rule(y=oracle, style="oracle", label="oracle", label_at=0.05),
        Rule(y=best, style="domain1", label="φ*", label_at=0.3, width=1.6),
        *(
            Line(counts, curve.quantile(0.5), "neutral", name, label_at=_LABEL_AT[name], width=1.6)
            for name, curve in curves.items()
            if name != chosen
        ),
        banded(counts, curves[chosen], "domain1", band="quartiles", series=chosen)[0],
        Line(
            counts,
            curves[chosen].quantile(0.5),
            "domain1",
            chosen,
            label_at=_LABEL_AT[chosen],
            width=3.0,
            dash=theme.SOLID,
        ),
        *dots,
    ]
    return Figure(
        "Median MSE of each class",
        Axis("labels in domain 1, L₁", counts[0], counts[-1], log=True),
        Axis("median MSE", 0.2, 10.0, log=True, ticks=(0.2, 0.5, 1, 2, 5, 10)),
        marks,
        basis="estimated",
        height=280,
        share=1.1,
    )

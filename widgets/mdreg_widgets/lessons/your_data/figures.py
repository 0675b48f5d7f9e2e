"""The figures of "Your data": the pattern of gaps, the comparison and the predictions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdreg_core import Estimate
from mdreg_core.evaluation.comparison import MEAN, Comparison
from mdreg_core.numerics.arrays import Array, seeded_rows
from mdreg_widgets import theme
from mdreg_widgets.figures import Axis, Bars, Figure, Heatmap, Line, Mark, Points, Rule, Table, Text
from mdreg_widgets.figures.words import number

# Left and right edge, and style, of the blocks for domain 1, domain 2 and the target.
_BLOCKS = (((0.0, 0.37), "domain1"), ((0.39, 0.76), "domain2"), ((0.78, 1.0), "neutral"))
_SET_STYLES = {"Labeled 1": "domain1", "Labeled 2": "domain2", "Complete": "neutral"}
_ROW_HEIGHT = 40
_MOST_POINTS = 400
_MOST_CLASSES = 10


def amount(value: float, digits: int = 3) -> str:
    """A number in the user's units, whatever their scale, to a few significant digits."""
    for size, name in ((1e9, "billion"), (1e6, "million")):
        if size <= abs(value) < 1000 * size:
            return f"{amount(value / size, digits)} {name}"
    if value and not 1e-4 <= abs(value) < 1e6:
        return f"{value:.{digits - 1}e}".replace("e+", "e").replace("-", "−")
    places = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
    return number(round(value, places), max(places, 0))


def pattern(
    names: Sequence[str], shares: Sequence[Sequence[Array] | None], widths: tuple[int, int]
) -> Figure:
    """A row for each set and a tile for each column, as dark as that column is full there."""
    marks: list[Mark] = []
    for block, (((left, right), style), width) in enumerate(
        zip(_BLOCKS, (*widths, 1), strict=True)
    ):
        full = np.array([np.zeros(width) if row is None else row[block] for row in shares])
        # Tiles are ten pixels wide and high, the last of them a seam.
        tiles = np.kron(0.08 + 0.92 * full, np.ones((10, 10)))
        tiles[9::10] = np.nan
        if width <= 30:
            tiles[:, 9::10] = np.nan
        marks.append(
            Heatmap(
                tiles,
                x=(left, right),
                y=(-0.45, len(names) - 0.45),
                limits=(-1, 1),
                scale=(style, style),
            )
        )
    titles = "Domain 1", "Domain 2", "Target"
    ticks = {sum(edges) / 2: title for (edges, _), title in zip(_BLOCKS, titles, strict=True)}
    return Figure(
        "Which columns each set has",
        Axis(ticks=ticks, grid=False),
        Axis.categories(names, downward=True),
        marks,
        height=_ROW_HEIGHT * len(names),
        share=1.5,
    )


def sizes(names: Sequence[str], counts: Sequence[int]) -> Figure:
    styles = [_SET_STYLES.get(name, "unlabeled") for name in names]
    texts = [f"{count:,}" for count in counts]
    return Figure(
        "Rows in each set",
        Axis("", 0, 1.35 * max(counts), hidden=True),
        Axis.categories(names, downward=True),
        [Bars(range(len(names)), counts, styles, "", horizontal=True, text=texts)],
        height=_ROW_HEIGHT * len(names),
    )


def comparison(result: Comparison, *, against_truth: bool) -> list[Figure]:
    """Each method's MSE, and its paired difference from the recommended one."""
    methods = [method for method in result.terms if method != MEAN]
    choice, yardstick = result.choice, result.mse(MEAN).value
    errors = {method: result.mse(method) for method in methods}
    # The axis serves the methods that matter: one that has blown up runs off its end.
    reach = 1.5 * max(yardstick, errors[choice].value) or 1.0
    low = max(min(0.0, *(each.value for each in errors.values())) * 1.1, -reach)
    title = "Against the hidden labels" if against_truth else "On held-out rows"
    rule = Rule(x=yardstick, style="neutral", label="mean only", dash=theme.DASHED, label_at=0.0)
    figures = [_intervals(title, "mean squared error (MSE)", errors, low, reach, rule)]
    if len(methods) > 1:
        extra = {method: result.excess(method, choice) for method in methods}
        ends = sorted(each.value + 2 * each.stderr for each in extra.values())
        high = min(1.15 * ends[-1], 2.5 * ends[-3], reach)
        high = high if high > 1e-9 * reach else reach
        low = min(-0.2 * high, 1.1 * min(each.value - 2 * each.stderr for each in extra.values()))
        title = f"Compared with {theme.style(choice).name}, row by row"
        rule = Rule(x=0.0, style="neutral")
        figures.append(_intervals(title, "extra MSE", extra, max(low, -high), high, rule))
    return figures


def _intervals(
    title: str, axis: str, estimates: dict[str, Estimate], low: float, high: float, rule: Rule
) -> Figure:
    marks: list[Mark] = [rule]
    for row, (method, each) in enumerate(estimates.items()):
        marks.append(Points([each.value], [row], method, size=9, x_error=[2 * each.stderr]))
        if each.value > high:
            marks.append(Text(high, row, f"{amount(each.value)} →", method, "w"))
        elif each.value < low:
            marks.append(Text(low, row, f"← {amount(each.value)}", method, "e"))
    names = [theme.style(method).name for method in estimates]
    return Figure(
        title,
        _axis(axis, low, high),
        Axis.categories(names, downward=True),
        marks,
        basis="estimated",
        height=max(34 * len(names), 90),
        min_width=330,
    )


def _axis(title: str, low: float, high: float) -> Axis:
    """An axis in the user's units, with few enough ticks for long numbers."""
    pad = 0.5 * max(abs(low), 1.0) * (high - low <= 1e-12 * abs(low))
    values = Axis("", low - pad, high + pad).labelled_ticks()
    ticks = [(value, _tick(value)) for value in values]
    if max(len(text) for _, text in ticks) > 4 and len(ticks) > 3:
        zero = next((at for at, (value, _) in enumerate(ticks) if value == 0), 0)
        ticks = ticks[zero % 2 :: 2]
    return Axis(title, low - pad, high + pad, ticks=dict(ticks))


def _tick(value: float) -> str:
    for size, letter in ((1e9, "B"), (1e6, "M")):
        if size <= abs(value) < 1000 * size:
            return _tick(value / size) + letter
    return f"{value + 0.0:,.10g}".replace("-", "−")


def against_truth(
    truth: NDArray[Any], predicted: NDArray[Any], style: str, classify: bool
) -> Figure:
    """Predictions for the rows whose label was hidden."""
    if classify:
        classes = _commonest(truth)
        right = [float(np.mean(predicted[truth == each] == each)) for each in classes]
        title = f"Hidden labels found: {np.mean(truth == predicted):.0%}"
        return _class_bars(title, "share of the class", classes, right, style)
    rows = seeded_rows(len(truth), _MOST_POINTS)
    truth, predicted = truth[rows].astype(float), predicted[rows]
    margin = 0.1 * np.ptp(truth)
    ends = float(truth.min() - margin), float(truth.max() + margin)
    return Figure(
        "Predicted against hidden label",
        _axis("hidden label", *ends),
        _axis("prediction", *ends),
        [
            Line(ends, ends, "oracle"),
            Points(truth, predicted, style, size=5, opacity=0.5, marker="circle"),
        ],
        basis="estimated",
        height=215,
    )


def spread(predicted: NDArray[Any], style: str, classify: bool) -> Figure:
    """How the predictions are distributed."""
    if classify:
        classes = _commonest(predicted)
        shares = [float(np.mean(predicted == each)) for each in classes]
        return _class_bars("Predicted classes", "share of the rows", classes, shares, style)
    axis = _axis("prediction", *np.quantile(predicted, [0.002, 0.998]).tolist())
    counts, edges = np.histogram(predicted, 24, (axis.low, axis.high))
    step = float(edges[1] - edges[0])
    return Figure(
        "The predictions",
        axis,
        Axis("rows", 0, 1.1 * max(int(counts.max()), 5)),
        [Bars(edges[:-1] + step / 2, counts, style, thickness=0.88 * step)],
        basis="estimated",
        height=215,
    )


def _commonest(labels: NDArray[Any]) -> NDArray[Any]:
    classes, counts = np.unique(labels, return_counts=True)
    return classes[np.sort(np.argsort(-counts, kind="stable")[:_MOST_CLASSES])]


def _class_bars(
    title: str, axis: str, classes: NDArray[Any], shares: list[float], style: str
) -> Figure:
    texts = [f"{share:.0%}" for share in shares]
    return Figure(
        title,
        Axis(axis, 0, 1.2, ticks={0.0: "0%", 0.5: "50%", 1.0: "100%"}),
        Axis.categories([_cell(each) for each in classes], downward=True),
        [Bars(range(len(shares)), shares, style, horizontal=True, text=texts)],
        basis="estimated",
        height=215,
    )


def preview(given: NDArray[Any], predicted: NDArray[Any], sources: NDArray[Any]) -> Table:
    rows = [
        [str(row), _cell(label), _cell(value), source]
        for row, (label, value, source) in enumerate(zip(given, predicted, sources, strict=True), 1)
    ]
    return Table("The first rows", ["Row", "Label", "Predicted", "From"], rows)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value if len(value) <= 16 else f"{value[:15]}…"
    if not isinstance(value, int | float | np.number) or not np.isfinite(value):
        return ""
    size = float(value)
    return number(size, 0) if 1e3 <= abs(size) < 1e12 else f"{size:z.4g}".replace("-", "−")

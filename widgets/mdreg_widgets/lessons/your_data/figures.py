"""The figures of "Your data": the blocks, the comparison, the effects and the predictions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdreg_core import Estimate
from mdreg_core.evaluation.comparison import MEAN, Comparison
from mdreg_core.evaluation.effects import Effect
from mdreg_core.numerics.arrays import Array, seeded_rows
from mdreg_core.tables import Encoding
from mdreg_widgets import theme
from mdreg_widgets.figures import Axis, Bars, Figure, Heatmap, Line, Mark, Points, Rule, Table, Text
from mdreg_widgets.figures.words import number
from mdreg_widgets.files.roles import Roles
from mdreg_widgets.files.wording import shortened
from mdreg_widgets.lessons.your_data.units import amount, axis

_BLOCK_STYLES = ("domain1", "domain2", "plug-in-ls")
_ROW_HEIGHT = 40
_MOST_POINTS = 400
_MOST_CLASSES = 10
_MOST_CATEGORIES = 6
_NAME_WIDTH = 18


def block_style(block: int) -> str:
    return _BLOCK_STYLES[block % len(_BLOCK_STYLES)]


def domains(roles: Roles) -> list[tuple[str, str, tuple[str, ...]]]:
    """Each domain's title, style and columns."""
    blocks = [(f"Domain {at + 1}", block_style(at), names) for at, names in enumerate(roles.blocks)]
    return blocks + [("Shared", "you", roles.shared)] * bool(roles.shared)


def pattern(names: Sequence[str], shares: Array, roles: Roles) -> Figure:
    """A row for each set and a tile for each column, as dark as that column is full there."""
    groups = [*domains(roles), ("Target", "neutral", (roles.target,))]
    marks: list[Mark] = []
    ticks, start = {}, 0
    for at, (title, style, columns) in enumerate(groups):
        full, start = shares[:, start : start + len(columns)], start + len(columns)
        # Tiles are ten pixels wide and high, the last of them a seam.
        tiles = np.kron(0.08 + 0.92 * full, np.ones((10, 10)))
        tiles[9::10] = np.nan
        if len(columns) <= 30:
            tiles[:, 9::10] = np.nan
            marks += [
                Text(at + (k + 0.5) / len(columns), row, "", series=f"filled: {name}", value=share)
                for k, name in enumerate(columns)
                for row, share in enumerate(full[:, k].tolist())
            ]
        x, y = (at + 0.02, at + 0.98), (-0.45, len(names) - 0.45)
        marks.append(Heatmap(tiles, x=x, y=y, limits=(-1, 1), scale=(style, style), series=None))
        ticks[at + 0.5] = title if len(groups) < 4 else title.removeprefix("Domain ")
    return Figure(
        "Which columns each set has",
        Axis("", 0, len(groups), ticks=ticks, grid=False),
        Axis.categories(names, downward=True),
        marks,
        height=_height(names),
        share=1.5,
    )


def sizes(names: Sequence[str], counts: Sequence[int], styles: Sequence[str]) -> Figure:
    texts = [f"{count:,}" for count in counts]
    return Figure(
        "Rows in each set",
        Axis("", 0, 1.35 * max(counts), hidden=True),
        Axis.categories(names, downward=True),
        [Bars(range(len(names)), counts, styles, "", horizontal=True, text=texts)],
        height=_height(names),
    )


def _height(rows: Sequence[object]) -> int:
    return min(_ROW_HEIGHT * len(rows), 100 + 20 * len(rows))


def comparison(result: Comparison, *, against_truth: bool, classify: bool) -> list[Figure]:
    """Each method's loss, and its paired difference from the recommended one."""
    methods = [method for method in result.terms if method != MEAN]
    choice, yardstick = result.choice, result.loss(MEAN).value
    losses = {method: result.loss(method) for method in methods}
    name, short = ("log loss", "log loss") if classify else ("mean squared error (MSE)", "MSE")
    # The axis serves the methods that matter: one that has blown up runs off its end.
    reach = 1.5 * max(yardstick, losses[choice].value) or 1.0
    title = "Against the hidden labels" if against_truth else "On held-out rows"
    label = "shares only" if classify else "mean only"
    rule = Rule(x=yardstick, style="neutral", label=label, dash=theme.DASHED, label_at=0.0)
    figures = [_intervals(title, axis(name, 0.0, reach), losses, rule)]
    if len(methods) > 1:
        extra = {method: result.excess(method, choice) for method in methods}
        ends = sorted(each.value + 2 * each.stderr for each in extra.values())
        high = min(1.15 * ends[-1], 2.5 * ends[-3], reach)
        high = high if high > 1e-9 * reach else reach
        low = min(-0.2 * high, 1.1 * min(each.value - 2 * each.stderr for each in extra.values()))
        title = f"Compared with {theme.style(choice).name}, row by row"
        x = axis(f"extra {short}", max(low, -high), high)
        figures.append(_intervals(title, x, extra, Rule(x=0.0, style="neutral")))
    return figures


def _intervals(title: str, x: Axis, estimates: dict[str, Estimate], rule: Rule) -> Figure:
    marks: list[Mark] = [rule]
    for row, (method, each) in enumerate(estimates.items()):
        name, value = theme.style(method).name, each.value
        if 2 * each.stderr > x.high - x.low and 2 * each.stderr > abs(value):
            marks.append(Text(x.high, row, "too uncertain to show", method, "w"))
        elif value > x.high:
            text = f"{amount(value)} →"
            marks.append(Text(x.high, row, text, method, "w", series=name, value=value))
        elif value < x.low:
            text = f"← {amount(value)}"
            marks.append(Text(x.low, row, text, method, "e", series=name, value=value))
        else:
            marks.append(Points([value], [row], method, size=9, x_error=[2 * each.stderr]))
    names = [theme.style(method).name for method in estimates]
    y, height = Axis.categories(names, downward=True), max(34 * len(names), 90)
    return Figure(title, x, y, marks, basis="estimated", height=height, min_width=330)


def effects(
    roles: Roles,
    shares: Array,
    drawn: Sequence[Effect],
    encoding: Encoding,
    classes: NDArray[Any] | None,
) -> list[Figure]:
    """The domains' shares, then a small chart for each column, all on one scale."""
    titles, styles, columns = zip(*domains(roles)[: len(shares)], strict=True)
    style_of = {name: style for style, names in zip(styles, columns, strict=True) for name in names}
    x = Axis("share of the fit", 0, 1.4, ticks={0.0: "0%", 1.0: "100%"})
    bars = Bars(range(len(shares)), shares, styles, horizontal=True, text=_percents(shares))
    size: dict[str, Any] = {"height": max(110, 16 * len(shares)), "min_width": 200}
    figures = [Figure("Domains", x, Axis.categories(titles, downward=True), [bars], **size)]
    reach = 1.1 * max((float(np.abs(each.changes).max()) for each in drawn), default=1.0)
    names = [str(encoding.names[each.column]) for each in drawn]
    for effect, name, title in zip(drawn, names, shortened(names, 24), strict=True):
        # Of two classes show the second, and of more the one that the column moves most.
        output = 1 if len(effect.sizes) == 2 else int(effect.sizes.argmax())
        what = "effect" if classes is None else f"Δ P({_labels(classes, 12)[output]})"
        change, scale = effect.changes[:, output], axis(what, -reach, reach, letters=12)
        mark: Mark
        if categories := encoding.categories.get(effect.column):
            kept = np.sort(
                np.argsort(-effect.weights * change**2, kind="stable")[:_MOST_CATEGORIES]
            )
            words = shortened(
                [str([*categories, "other"][int(at)]) for at in effect.values[kept]], 12
            )
            x, y = scale, Axis.categories(words, downward=True)
            mark = Bars(range(len(kept)), change[kept], style_of[name], horizontal=True)
        else:
            x, y = axis("", effect.values[0], effect.values[-1], letters=15), scale
            mark = Line(effect.values, change, style_of[name], dash=theme.SOLID, series=name)
        figures.append(Figure(title, x, y, [mark], **size))
    return figures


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
    points = Points(
        truth, predicted, style, size=5, opacity=0.5, marker="circle", series="predictions"
    )
    return Figure(
        "Predicted against hidden label",
        axis("hidden label", *ends),
        axis("prediction", *ends),
        [Line(ends, ends, "oracle", series=None), points],
        basis="estimated",
        height=215,
    )


def spread(predicted: NDArray[Any], style: str, classify: bool) -> Figure:
    """How the predictions are distributed."""
    if classify:
        classes = _commonest(predicted)
        shares = [float(np.mean(predicted == each)) for each in classes]
        return _class_bars("Predicted classes", "share of the rows", classes, shares, style)
    x = axis("prediction", *np.quantile(predicted, [0.002, 0.998]).tolist())
    counts, edges = np.histogram(predicted, 24, (x.low, x.high))
    step = float(edges[1] - edges[0])
    return Figure(
        "The predictions",
        x,
        Axis("rows", 0, 1.1 * max(int(counts.max()), 5)),
        [Bars(edges[:-1] + step / 2, counts, style, thickness=0.88 * step, series="predictions")],
        basis="estimated",
        height=215,
    )


def _commonest(labels: NDArray[Any]) -> NDArray[Any]:
    classes, counts = np.unique(labels, return_counts=True)
    return np.asarray(classes[np.sort(np.argsort(-counts, kind="stable")[:_MOST_CLASSES])])


def _class_bars(
    title: str, what: str, classes: NDArray[Any], shares: list[float], style: str
) -> Figure:
    return Figure(
        title,
        Axis(what, 0, 1.2, ticks={0.0: "0%", 0.5: "50%", 1.0: "100%"}),
        Axis.categories(_labels(classes), downward=True),
        [Bars(range(len(shares)), shares, style, horizontal=True, text=_percents(shares))],
        basis="estimated",
        height=215,
    )


def preview(
    given: NDArray[Any], predicted: NDArray[Any], sources: Sequence[str], classes: Sequence[Any]
) -> Table:
    short = dict(zip(classes, _labels(classes), strict=True))
    rows = [
        [str(row), *(short.get(each) or _cell(each) for each in (label, value)), source]
        for row, (label, value, source) in enumerate(zip(given, predicted, sources, strict=True), 1)
    ]
    values = [] if classes else np.column_stack([given, predicted, predicted * np.nan]).tolist()
    return Table("The first rows", ["Row", "Label", "Predicted", "From"], rows, values=values)


def _percents(shares: Sequence[float] | Array) -> list[str]:
    return [f"{share:.0%}" for share in shares]


def _labels(classes: Sequence[Any] | NDArray[Any], width: int = _NAME_WIDTH) -> list[str]:
    """Short names that can still be told apart."""
    return shortened([each if isinstance(each, str) else _cell(each) for each in classes], width)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return shortened([value], _NAME_WIDTH)[0]
    if not isinstance(value, int | float | np.number) or not np.isfinite(value):
        return ""
    size = float(value)
    return number(size, 0) if 1e3 <= abs(size) < 1e12 else f"{size:z.4g}".replace("-", "−")

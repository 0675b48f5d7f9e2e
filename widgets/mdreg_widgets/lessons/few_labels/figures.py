"""The figures of the lesson on few labels."""

from collections.abc import Mapping, Sequence

import numpy as np

from mdreg_core import Curve
from mdreg_widgets import theme
from mdreg_widgets.figures import Axis, Bars, Figure, Handle, Heatmap, Mark, Rule, Text
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.figures.common import banded
from mdreg_widgets.figures.words import number, word

LABELS = (10, 20, 50, 100, 200, 500, 1000)
DEPENDENCES = (0.0, 0.25, 0.5, 0.75, 0.95)
PAIRS = (20, 50, 100, 300, 1000)
FEATURES = (1, 2, 5, 10, 20)

_MSE = Axis("MSE", 0.16, 12.0, log=True, ticks=(0.25, 0.5, 1, 2, 4, 8))
_HEIGHT = 290


def name(method: str) -> str:
    """Here three methods estimate the minimax predictor, so the default is named for how."""
    return "regularised" if method == "minimax" else theme.style(method).name


def learning(
    curves: Mapping[str, Curve], limits: Mapping[str, float], rival: str, now: int, target: str
) -> Figure:
    shown = {method: curves[method] for method in ("plug-in", "plug-in-ls", "minimax", rival)}
    marks = [*_curves(LABELS, shown, limits, rival), Handle(now, x_control="labels")]
    x = _counts("labels in each domain, L", LABELS)
    title = f"Learning curves, for Y = {target}"
    return Figure(
        title, x, _MSE, marks, basis="estimated", labels="legend", height=_HEIGHT, share=1.15
    )


def population_and_estimation(
    mse: Mapping[str, float], limits: Mapping[str, float], labels: int
) -> Figure:
    """A pale bar up to each method's population MSE, and a solid one for what estimation adds."""
    methods, totals, rows = list(mse), list(mse.values()), range(len(mse))
    # Shrinking can take a naive rule below its population MSE, and then it has no solid part.
    bases = [min(limits[method], mse[method]) for method in methods]
    text = [number(total) for total in totals]
    marks: list[Mark] = [
        Bars(rows, bases, methods, horizontal=True, thickness=0.5, opacity=0.3, series=None),
        *(
            Text(
                base / 2, row, "", series="population MSE", value=limits[method], basis="population"
            )
            for row, base, method in zip(rows, bases, methods, strict=True)
        ),
        Bars(rows, totals, methods, horizontal=True, thickness=0.5, base=bases, text=text),
    ]
    return Figure(
        f"At L = {labels:,}",
        Axis("MSE (pale: population MSE)", 0.0, 4.0),
        Axis.categories([name(method) for method in methods], downward=True),
        marks,
        basis="estimated",
        height=_HEIGHT,
    )


def who_wins(leads: Floats, method: str, rival: str) -> Figure:
    """``leads[dependence, labels]`` is log(rival's MSE / method's MSE), or 0 for a tie."""
    savings = 100 * np.sign(leads) * (1 - np.exp(-np.abs(leads)))
    text = [[_percent(saving) for saving in row] for row in savings]
    return Figure(
        f"{word(method, name(method))} (+) or {word(rival)} (−)",
        Axis.categories([f"{count:,}" for count in LABELS], "labels in each domain, L"),
        Axis.categories([f"{r:g}" for r in DEPENDENCES], "dependence, r"),
        [
            Heatmap(
                savings,
                limits=(-90.0, 90.0),
                scale=(rival, method),
                text=text,
                series="MSE saved, % (0 is a tie)",
            )
        ],
        basis="estimated",
        height=_HEIGHT,
    )


def against_pairs(
    curves: Mapping[str, Curve], limits: Mapping[str, float], pairs: int, features: int
) -> Figure:
    marks = [*_curves(PAIRS, curves, limits, "average"), Handle(pairs, x_control="pairs")]
    x, title = _counts("unlabeled pairs, U", PAIRS), f"Fewer pairs, with d = {features}"
    return Figure(title, x, _MSE, marks, basis="estimated", labels="legend", height=_HEIGHT)


def against_features(
    curves: Mapping[str, Curve], limits: Mapping[str, float], pairs: int, features: int
) -> Figure:
    marks = [
        *_curves(FEATURES, curves, limits, "average"),
        Handle(features, x_control="width"),
    ]
    x, title = _counts("features in each domain, d", FEATURES), f"More features, with U = {pairs:,}"
    return Figure(title, x, _MSE, marks, basis="estimated", labels="legend", height=_HEIGHT)


def _curves(
    x: Sequence[int], curves: Mapping[str, Curve], limits: Mapping[str, float], rival: str
) -> list[Mark]:
    marks: list[Mark] = [
        Rule(
            y=limits[method],
            style=method,
            dash=theme.DOTTED,
            series=f"population MSE of {name(method)}",
            basis="population",
        )
        for method in (rival, "minimax")
    ]
    marks.append(Text(x[-1], 0.97 * limits["minimax"], "population MSE", side="sw"))
    for method, curve in curves.items():
        marks += banded(x, curve, method, name(method), band="quartiles")
    return marks


def _counts(title: str, counts: Sequence[int]) -> Axis:
    return Axis(title, counts[0] / 1.08, counts[-1] * 1.08, log=True, ticks=counts)


def _percent(saving: float) -> str:
    if not saving:
        return "tie"
    return number(saving, 0 if abs(saving) >= 1 else 1, signed=True)

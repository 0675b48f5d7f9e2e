"""A lesson that uses every mark and every control."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from mdreg_widgets.figures import (
    Axis,
    Band,
    Bars,
    Contours,
    Figure,
    Handle,
    Heatmap,
    Image,
    Line,
    Points,
    Rule,
    Span,
    Table,
    Text,
)
from mdreg_widgets.kit import (
    Choice,
    Lesson,
    Panel,
    Scene,
    Seed,
    Slider,
    Steps,
    Toggle,
    word,
)

HOSTILE = '=1+1 <a href="x">$a_$</a><img src=x onerror="window.injected=1">'
COLUMNS = {"a": "a", HOSTILE: HOSTILE}


@dataclass(frozen=True)
class Slow:
    slope: Annotated[float, Slider("Slope", "a", -1.0, 1.0, 0.1)] = 0.5
    rounds: Annotated[int, Steps("Rounds", "n", (1, 3, 100_000), names={1: "one"})] = 3


@dataclass(frozen=True)
class Marks:
    slope: Annotated[float, Slider("Slope", "a", -1.0, 1.0, 0.1)] = 0.5
    knot: Annotated[float, Slider("Knot", "k", -2.0, 2.0, 0.5)] = 0.0
    mood: Annotated[str, Choice("Mood", {"fine": "Fine", "bare": "Bare", "fail": "Fail"})] = "fine"
    column: Annotated[str, Choice("Column", COLUMNS)] = "a"
    band: Annotated[bool, Toggle("Show the band")] = True
    seed: Annotated[int, Seed()] = 0


def slow(settings):
    for done in range(1, settings.rounds + 1):
        line = Line([0, 1], [0, settings.slope], "minimax")
        figure = Figure("Slow", Axis(), Axis("", -1, 1), [line], height=100)
        yield Scene(
            [figure], f"slope {settings.slope} round {done}", progress=done / settings.rounds
        )


def marks(settings):
    if settings.mood == "fail":
        raise ValueError("The <b>moments</b> are missing")
    if settings.mood == "bare":
        return Scene(summary="There is nothing to fit.")
    name, rng = settings.column, np.random.default_rng(settings.seed)
    x, sizes = np.linspace(-2, 2, 21), np.geomspace(5, 500, 9)
    surface = settings.slope * x[None, :] + x[:, None] ** 2 / 4
    plane = Axis(name, -2, 2), Axis("y", -2, 2)
    methods = ("minimax", "plug-in", "plug-in-ls", "average", "weighted-average", "sum")
    curves = {method: 0.3 + (i + 1) / sizes for i, method in enumerate(methods)}
    names = Axis.categories([name, "b"])
    scatter = [
        Span(x=(1.5, 2)),
        Points(*rng.normal(size=(2, 80)), "unlabeled", "pairs", opacity=0.6),
        Points([-1, 1], [1, -1], "domain1", "labeled", y_error=0.3, hollow=True),
        Line(x, settings.slope * x, "oracle", name),
        Text(-1, -1.7, name),
        Handle(-1, settings.knot, y_control="knot"),
        Handle(settings.slope, x_control="slope"),
    ]
    learning = [
        *(Band(sizes, y * 0.9, y * 1.1, m) for m, y in curves.items() if settings.band),
        *(Line(sizes, y, method, method) for method, y in curves.items()),
        Rule(y=0.25, style="oracle", label="oracle"),
    ]
    heat = Heatmap(surface, x=(-2, 2), y=(-2, 2), limits=(-2, 2), scale="diverging", label="Y")
    cells = Heatmap([[0.9, 0.1], [0.3, np.nan]], text=[["90", "10"], ["30", ""]])
    bars = Bars([0, 1], [1, -0.5], ["average", "sum"], error=[0.2, 0.1], text=["1", "−0.5"])
    hidden = Axis(hidden=True)
    figures = [
        Figure(name, *plane, scatter, basis="estimated", height=200),
        Figure("Curves", Axis("L", 5, 500, log=True), Axis("MSE", 0, 1.5), learning, labels="end"),
        Figure("Surface", *plane, [heat, Contours(x, x, surface, [0, 1])], aspect=1, height=200),
        Figure("Cells", names, Axis.categories(["a", "b"], downward=True), [cells], height=120),
        Figure("Bars", names, Axis("", -1, 2), [bars], height=120),
        Figure("Digit", hidden, hidden, [Image(np.tri(8))], aspect=1, height=120),
    ]
    table = Table(
        name,
        ["Method", name],
        [[word("minimax"), "−0.5"], [name, "2"]],
        values=[[-0.4996], [np.nan]],
    )
    return Scene(figures, f"{word('sum')} of {name}.", tables=[table])


LESSON = Lesson("playground", Panel("slow", Slow, slow), Panel("marks", Marks, marks))
TWIN = Lesson("playground", Panel("twin", Marks, lambda s: Scene(summary=f"knot {s.knot}")))

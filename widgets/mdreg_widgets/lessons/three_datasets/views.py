"""The settings of each panel, and its view."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated

import numpy as np

from mdreg_core import Curve, Population, World
from mdreg_core.population.worlds import Predictor
from mdreg_widgets.figures.common import MAX_POINTS
from mdreg_widgets.kit import Choice, Lesson, Panel, Scene, Steps, Toggle, number, word
from mdreg_widgets.lessons import common
from mdreg_widgets.lessons.rounds import Rounds
from mdreg_widgets.lessons.three_datasets import figures
from mdreg_widgets.lessons.three_datasets.joining import correlations, join
from mdreg_widgets.lessons.three_datasets.one_set import fit_one_set, one_set_curve

_JOINS = {"y": "The nearest y in labeled set 2", "x1": "The nearest x₁ among the pairs"}
_DEPENDENCES = np.linspace(-1.0, 1.0, 41)

_COUNTS = (5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000)
_CLASSES = {name: common.CLASSES[name] for name in ("linear", "quadratic", "spline")}
_TRUTHS: dict[str, Predictor] = {
    "rippled": lambda x1, _: x1 + 0.35 * (x1**2 - 1) + 0.6 * np.sin(3 * x1),
    "straight": lambda x1, _: x1,
}


@dataclass(frozen=True)
class SetSizes:
    labels1: common.Labels1 = 30
    labels2: common.Labels2 = 50
    pairs: common.Pairs = 1000
    r: common.Dependence = 0.5
    noise: common.Noise = 0.25
    shape: common.Shape = "gaussian"
    seed: common.Draw = 0


@dataclass(frozen=True)
class Join:
    on: Annotated[str, Choice("Borrow x₂ from", _JOINS)] = "y"
    join_r: common.Dependence = 0.0
    rows: Annotated[int, Steps("Rows in each set", "", (20, 50, 100, 300, 1000, 10_000))] = 1000
    seed: common.Draw = 0


@dataclass(frozen=True)
class Classes:
    fit_labels: Annotated[int, Steps("Labels in domain 1", "L₁", _COUNTS)] = 30
    class1: Annotated[str, Choice("Class 𝒜", _CLASSES)] = "spline"
    ridge: Annotated[bool, Toggle("Ridge penalty")] = False
    truth: Annotated[str, Choice("Truth", {name: name.title() for name in _TRUTHS})] = "rippled"
    seed: common.Draw = 0


def sets_view(settings: SetSizes) -> Scene:
    world = World(settings.shape, dependence=settings.r, noise=settings.noise)
    counts = settings.labels1, settings.labels2, settings.pairs
    tables = [
        np.hstack([part[0] for part in world.draw(count, settings.seed, stream)])
        for stream, count in enumerate(counts)
    ]
    best = {inputs: Population(world).best_mse(inputs) for inputs in ("x1", "x2", "both")}

    if settings.labels1 or settings.labels2:
        outlook = (
            f"The lowest possible MSE (population) is {number(best['x1'])} from "
            f"{word('domain1', 'X₁')} alone, {number(best['x2'])} from {word('domain2', 'X₂')} "
            f"alone, and {number(best['both'])} from both together."
        )
    else:
        outlook = "No row holds a label, so there is nothing to fit: the pairs hold no Y."
    thinned = f" A plot shows {MAX_POINTS} rows at most." if max(counts) > MAX_POINTS else ""
    return Scene(
        [
            figures.table_with_gaps(tables),
            *map(figures.set_scatter, figures.BLOCKS, tables, strict=True),
        ],
        f"None of these {sum(counts):,} rows is complete. {outlook}{thinned}",
        numbers={"best": best, "tables": tables},
    )


def join_view(settings: Join) -> Scene:
    world = World(dependence=settings.join_r)
    sets = world.sample(settings.rows, settings.rows, settings.rows, settings.seed)
    # The set that took no part in the join can check it.
    stream = 2 if settings.on == "y" else 1
    witness = figures.BLOCKS[stream]
    tables = {
        "real": np.hstack([part[0] for part in world.draw(settings.rows, settings.seed, stream)]),
        "joined": np.hstack(join(sets, settings.on)),
    }
    found = {name: np.corrcoef(rows.T)[witness.columns] for name, rows in tables.items()}
    real, joined = _limits(settings.on)
    limit = {
        name: np.interp(settings.join_r, _DEPENDENCES, curve)
        for name, curve in (("real", real), ("joined", joined))
    }

    pair = " and ".join(figures.COLUMNS[column] for column in witness.columns)
    summary = (
        f"The correlation of {pair} is {number(found['real'])} in the "
        f"{word(witness.style, 'real')} rows and {number(found['joined'])} in the "
        f"{word('impute', 'joined')} table. With infinitely many rows, they are "
        f"{number(limit['real'])} and {number(limit['joined'])}."
    )
    return Scene(
        [
            figures.compared_scatter(
                word(witness.style, "Real rows"), witness, tables["real"], witness.style
            ),
            figures.compared_scatter(
                word("impute", "Joined rows"), witness, tables["joined"], "impute"
            ),
            figures.correlation_against_dependence(
                witness, _DEPENDENCES, real, joined, settings.join_r
            ),
        ],
        summary,
        numbers={"found": found, "limit": limit},
    )


@cache
def _limits(on: str) -> tuple[list[float], list[float]]:
    """The real and the joined value, at each dependence, of the correlation that a join invents."""
    invented = "dependence" if on == "y" else "r2"
    real, joined = (
        [getattr(correlations(World(dependence=r), key), invented) for r in _DEPENDENCES]
        for key in (None, on)
    )
    return real, joined


def classes_view(settings: Classes) -> Iterator[Scene]:
    population = _population(settings.truth, settings.class1)
    world, count = _world(settings.truth), settings.fit_labels
    x1, _, y = (part[0] for part in world.draw(count, settings.seed, stream=0))
    fitted = fit_one_set(world, settings.class1, x1, y, settings.ridge)
    best = population.project(world.regression, "x1").phi
    mse = {
        "fit": population.mse(fitted, "x1"),
        "best": population.mse(best, "x1"),
        "oracle": world.noise,
    }
    x = figures.FIT_GRID
    picture = figures.one_fit(x1, y, world.regression(x, x), best(x), fitted(x))

    for curves, progress in _simulation(settings.truth, settings.ridge):
        typical = {name: c.quantile(0.5)[_COUNTS.index(count)] for name, c in curves.items()}
        winner = min(typical, key=typical.__getitem__)
        own = f"; the {settings.class1} class has {number(typical[settings.class1])}"
        beside_it = "" if winner == settings.class1 else own
        summary = (
            f"This one {word('domain1', f'{settings.class1} fit')} has MSE {number(mse['fit'])}, "
            f"while the best member of its class, φ*, has {number(mse['best'])}. "
            f"Over {curves[winner].samples.shape[1]} draws of {count:,} labels, the {winner} class "
            f"has the lowest median MSE, {number(typical[winner])}{beside_it}."
        )
        errors = figures.error_against_labels(
            _COUNTS,
            curves,
            settings.class1,
            best=mse["best"],
            oracle=mse["oracle"],
            now=(count, mse["fit"]),
        )
        numbers = {"mse": mse, "typical": typical, "winner": winner, "curves": curves}
        yield Scene([picture, errors], summary, progress=progress, numbers=numbers)


def _world(truth: str) -> World:
    return World(target=_TRUTHS[truth], dependence=0.0)


@cache
def _population(truth: str, class1: str) -> Population:
    return Population(_world(truth), class1, None)


@cache
def _simulation(truth: str, ridge: bool) -> Rounds[str]:
    def simulate(repeats: int, seed: int) -> dict[str, Curve]:
        return {
            name: one_set_curve(_world(truth), name, _COUNTS, ridge, repeats=repeats, seed=seed)
            for name in _CLASSES
        }

    return Rounds(simulate, (20, 30, 50, 50, 50, 50, 50))


LESSON = Lesson(
    "01_three_datasets",
    Panel("sets", SetSizes, sets_view, heaviest={"labels1": 1000, "labels2": 1000, "pairs": 5000}),
    Panel("join", Join, join_view, heaviest={"rows": 10_000}),
    Panel("classes", Classes, classes_view, heaviest={"fit_labels": 1000, "ridge": True}),
)

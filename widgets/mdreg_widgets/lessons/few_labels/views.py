"""The settings of each panel, and its view."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

from mdreg_core import Curve, Population, World, learning_curves
from mdreg_widgets.figures.axes import Floats
from mdreg_widgets.kit import Choice, Lesson, Panel, Scene, Slider, Steps, number, word
from mdreg_widgets.lessons.common import Draw
from mdreg_widgets.lessons.few_labels import figures
from mdreg_widgets.lessons.few_labels.figures import DEPENDENCES, FEATURES, LABELS, PAIRS
from mdreg_widgets.lessons.rounds import Rounds, together

_READINGS = ("plug-in", "plug-in-ls")
_RIVALS = ("average", "weighted-average", "sum", "domain1")
_COMPARED = (*_READINGS, "minimax", "average")
_WEIGHTS = {"shared": (1.0, 1.0), "domain1": (1.0, 0.0), "difference": (1.0, -1.0)}
_TARGETS = {"shared": "X₁ + X₂", "domain1": "X₁", "difference": "X₁ − X₂"}
_ROUNDS = (4, 12, 14)
_SWEEP_ROUNDS = (2, 14, 14)  # ten settings share the time for a first result
_MANY_PAIRS = 2_000


def _names(methods: Sequence[str]) -> dict[str, str]:
    return {method: figures.name(method).capitalize() for method in methods}


Dependence = Annotated[float, Slider("Dependence", "r", 0.0, 0.95, 0.05)]
Features = Annotated[int, Steps("Features in each domain", "d", (1, 2, 3, 5, 10))]
Rival = Annotated[str, Choice("Naive rival", _names(_RIVALS))]
Signal = Annotated[str, Choice("Target, before noise", _TARGETS)]


def _simulate(
    world: World,
    labels: Sequence[int],
    methods: Sequence[str],
    pairs: int,
    repeats: int,
    draw: tuple[int, int],
) -> dict[str, Curve]:
    """``draw`` is the reader's seed and the round."""
    sizes, seed = [(count, count) for count in labels], draw[0] * len(_ROUNDS) + draw[1]
    return learning_curves(
        world,
        sizes,
        methods,
        class1="linear",
        class2="linear",
        pairs=pairs,
        repeats=repeats,
        seed=seed,
    )


def _world(r: float, features: int, signal: str = "shared") -> World:
    return World(dependence=r, features=features, weights=_WEIGHTS[signal])


@lru_cache(maxsize=256)
def _against_labels(r: float, features: int, signal: str, seed: int) -> Rounds[str]:
    """Every method at every label count: one setting of the curves, or one row of the map."""
    world, methods = _world(r, features, signal), (*_READINGS, "minimax", *_RIVALS)

    def simulate(repeats: int, step: int) -> dict[str, Curve]:
        return _simulate(world, LABELS, methods, _MANY_PAIRS, repeats, (seed, step))

    return Rounds(simulate, _ROUNDS)


@lru_cache(maxsize=64)
def _limits(r: float, signal: str) -> dict[str, float]:
    """Each method's MSE with known moments, which is the same for any number of features."""
    population = Population(_world(r, 1, signal))
    limits = {method: population.mse(population.fused(method)) for method in ("minimax", *_RIVALS)}
    return dict.fromkeys(_READINGS, limits["minimax"]) | limits


def _medians(curves: Mapping[str, Curve], index: int) -> dict[str, float]:
    return {method: float(curve.quantile(0.5)[index]) for method, curve in curves.items()}


def _listed(mse: Mapping[str, float], rival: str) -> str:
    plug_in, kinder, minimax, naive = (
        f"{number(mse[method])} for {word(method, figures.name(method))}"
        for method in (*_READINGS, "minimax", rival)
    )
    return f"the median MSE is {plug_in}; {kinder}; {minimax}; and {naive}."


@dataclass(frozen=True)
class Learning:
    labels: Annotated[int, Steps("Labels in each domain", "L", LABELS)] = 20
    r: Dependence = 0.5
    features: Features = 5
    signal: Signal = "shared"
    rival: Rival = "average"
    seed: Draw = 0


def curves_view(settings: Learning) -> Iterator[Scene]:
    work = _against_labels(settings.r, settings.features, settings.signal, settings.seed)
    limits, target = _limits(settings.r, settings.signal), _TARGETS[settings.signal]
    for curves, progress in work:
        mse = _medians(curves, LABELS.index(settings.labels))
        yield Scene(
            [
                figures.learning(curves, limits, settings.rival, settings.labels, target),
                figures.population_and_estimation(mse, limits, settings.labels),
            ],
            f"At L = {settings.labels:,}, {_listed(mse, settings.rival)} "
            "The first three estimate the paper's ρ*, whose population MSE is "
            f"{number(limits['minimax'])}.",
            progress=progress,
            numbers={"mse": mse, "floors": limits, "curves": curves},
        )


@dataclass(frozen=True)
class Map:
    map_rival: Rival = "average"
    map_signal: Signal = "shared"
    reading: Annotated[str, Choice("Reading of the formula", _names(_READINGS))] = "plug-in"
    map_features: Features = 5
    map_seed: Draw = 0


def map_view(settings: Map) -> Iterator[Scene]:
    rival, methods = settings.map_rival, (settings.reading, "minimax")
    rows = [
        _against_labels(r, settings.map_features, settings.map_signal, settings.map_seed)
        for r in DEPENDENCES
    ]
    for results, progress in together(rows):
        leads = {
            method: np.array([lead(row[method], row[rival]) for row in results])
            for method in methods
        }
        formula, minimax = (
            f"wins {(cells > 0).sum()}, ties {(cells == 0).sum()} and loses {(cells < 0).sum()}"
            for cells in leads.values()
        )
        yield Scene(
            [figures.who_wins(leads[method], method, rival) for method in methods],
            f"Of {leads['minimax'].size} cells against {word(rival)}, "
            f"{word(settings.reading, 'the formula')} {formula}. "
            f"The {word('minimax', 'regularised')} fit {minimax}.",
            progress=progress,
            numbers=leads,
        )


def lead(method: Curve, rival: Curve) -> Floats:
    """The mean of log(rival's MSE / method's MSE) over the same draws; 0 for a tie.

    Logarithms keep one wild fit from swamping the mean and its standard error.
    """
    difference = Curve(np.log(rival.samples)) - Curve(np.log(method.samples))
    return np.where(np.abs(difference.mean) > 2 * difference.stderr, difference.mean, 0.0)


@dataclass(frozen=True)
class Budget:
    pairs: Annotated[int, Steps("Unlabeled pairs", "U", PAIRS)] = 300
    width: Annotated[int, Steps("Features in each domain", "d", FEATURES)] = 5
    budget: Annotated[int, Steps("Labels in each domain", "L", LABELS[:5])] = 100
    dependence: Dependence = 0.5
    budget_seed: Draw = 0


@lru_cache(maxsize=256)  # The two sweeps cross at the chosen setting.
def _point(
    pairs: int, features: int, labels: int, r: float, repeats: int, draw: tuple[int, int]
) -> dict[str, Curve]:
    return _simulate(_world(r, features), [labels], _COMPARED, pairs, repeats, draw)


@lru_cache(maxsize=256)
def _sweep(points: tuple[tuple[int, int], ...], labels: int, r: float, seed: int) -> Rounds[str]:
    """The compared methods at each (pairs, features)."""

    def simulate(repeats: int, step: int) -> dict[str, Curve]:
        results = [_point(*point, labels, r, repeats, (seed, step)) for point in points]
        return {key: Curve(np.vstack([at[key].samples for at in results])) for key in _COMPARED}

    return Rounds(simulate, _SWEEP_ROUNDS)


def budget_view(settings: Budget) -> Iterator[Scene]:
    fixed = settings.budget, settings.dependence, settings.budget_seed
    pair_sweep = _sweep(tuple((pairs, settings.width) for pairs in PAIRS), *fixed)
    feature_sweep = _sweep(tuple((settings.pairs, features) for features in FEATURES), *fixed)
    limits = _limits(settings.dependence, "shared")
    for (by_pairs, by_features), progress in together([pair_sweep, feature_sweep]):
        mse = _medians(by_pairs, PAIRS.index(settings.pairs))
        yield Scene(
            [
                figures.against_pairs(by_pairs, limits, settings.pairs, settings.width),
                figures.against_features(by_features, limits, settings.pairs, settings.width),
            ],
            f"With U = {settings.pairs:,}, d = {settings.width} and L = {settings.budget:,}, "
            f"{_listed(mse, 'average')}",
            progress=progress,
            numbers={"mse": mse, "pairs": by_pairs, "features": by_features},
        )


LESSON = Lesson(
    "05_few_labels",
    Panel("curves", Learning, curves_view, heaviest={"features": 10}),
    Panel("map", Map, map_view, heaviest={"map_features": 10}),
    Panel("budget", Budget, budget_view, heaviest={"pairs": 1000, "width": 20, "budget": 200}),
)

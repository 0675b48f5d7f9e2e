"""The playground's bottom row: curves over many draws, and the population risks that they near."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_widgets.files.wording import joined
from mdreg_widgets.kit import Scene, word
from mdreg_widgets.lessons.playground import figures
from mdreg_widgets.lessons.playground.setup import CurveSettings, Predictor, Setup
from mdreg_widgets.lessons.playground.sweeps import Curves, Sweeps, at_once, sweeps

_ORACLE = Predictor("oracle", "oracle", "oracle")


def curves_view(settings: CurveSettings) -> Iterator[Scene]:
    if settings.scenario is None:
        yield Scene(summary="Without labels, no method has a risk to draw.")
        return
    known, measure = settings.without_sizes(), settings.measure
    limits, floor = _population_curves([known], measure)
    along, floors = _population_curves([replace(known, r=r) for r in figures.DEPENDENCES], measure)
    scale = figures.RiskScale(measure, along["minimax"].min())
    names = {p.style: p.name for p in settings.drawn}

    def scene(found: Sweeps, risks: dict[Predictor, dict[str, float]]) -> Scene:
        by_labels = {p.style: curve - floor for p, curve in found.against_labels.items()}
        by_dependence = {p.style: curve - floors for p, curve in found.against_dependence.items()}
        rows = {word(p.style, p.name): values for p, values in risks.items()}
        return Scene(
            [
                figures.against_labels(scale, settings.labels, by_labels, limits, names),
                figures.against_dependence(scale, settings.r, by_dependence, along),
            ],
            _summary(found.now) if found.now else "Hollow marks are population values. Drawing…",
            tables=[figures.risk_table("With known moments", rows, "population")],
            progress=found.progress,
            numbers={
                "population": {p.style: values for p, values in risks.items()},
                "draws": {p.style: curve.samples[0] for p, curve in found.now.items()},
                "against labels": by_labels,
                "against dependence": by_dependence,
            },
        )

    if settings.is_wide:
        yield scene(at_once(settings), {p: {} for p in _tabled(known)})
    for found in sweeps(settings):
        yield scene(found, _population_risks(known))


def _exact(setup: Setup, predictor: Predictor) -> Callable[..., Array]:
    class1, class2 = setup.classes_of(predictor.constant)
    population = replace(setup, class1=class1, class2=class2).population
    if setup.inputs == "both":
        return population.fused(predictor.method)
    return population.single(predictor.method, setup.inputs)


def _tabled(setup: Setup) -> list[Predictor]:
    """With known moments the plug-in formula is minimax itself, so the oracle takes its row."""
    return [*(p for p in setup.predictors if p.method != "plug-in"), _ORACLE]


@lru_cache(maxsize=8)
def _population_risks(setup: Setup) -> dict[Predictor, dict[str, float]]:
    oracle: Callable[..., Array] = setup.world.regression
    if setup.inputs != "both":
        oracle = setup.population.conditional(oracle, setup.inputs)
    return {p: setup.risks(oracle if p == _ORACLE else _exact(setup, p)) for p in _tabled(setup)}


def _population_curves(setups: list[Setup], measure: str) -> tuple[dict[str, Array], Array]:
    """Each method's risk in each setup, and the floors that turn an MSE into that risk."""
    points = [_population_mse(replace(setup, noise=0.0)) for setup in setups]
    # Noise adds the same to every MSE, which spares its slider the work.
    mse = {key: np.array([point[key] for point in points]) + setups[0].noise for key in points[0]}
    floors = mse.pop("oracle") * (measure == "regret")
    return {style: values - floors for style, values in mse.items()}, floors


@lru_cache(maxsize=64)
def _population_mse(setup: Setup) -> dict[str, float]:
    population, exact = setup.population, [p for p in setup.drawn if p.method != "plug-in"]
    mse = {p.style: population.mse(_exact(setup, p), setup.inputs) for p in exact}
    return mse | {"oracle": population.best_mse(setup.inputs)}


def _summary(now: Curves) -> str:
    minimax, *rivals = now
    verdicts = []
    for rival in rivals:
        gains = (now[rival] - now[minimax]).samples.round(9)
        name = word(rival.style, rival.name)
        verdicts.append(f"beats {name} in {(gains > 0).sum()}" if gains.any() else f"ties {name}")
    return (
        f"In {now[minimax].samples.size} draws at these settings, "
        f"{word('minimax')} {joined(verdicts)}. "
        "Lines are medians, bands hold the middle half of the draws, and hollow marks are "
        "population values."
    )

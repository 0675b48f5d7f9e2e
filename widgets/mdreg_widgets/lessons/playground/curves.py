"""The playground's bottom row: curves over many draws, and the population risks that they near."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from statistics import median

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_core.population.own_methods import Predict
from mdreg_widgets.files.wording import joined
from mdreg_widgets.kit import Scene, word
from mdreg_widgets.lessons.common import LABEL_COUNTS
from mdreg_widgets.lessons.playground import figures
from mdreg_widgets.lessons.playground.contenders import ORACLE, Contender, Own
from mdreg_widgets.lessons.playground.settings import MOST_PAIRS, CurveSettings
from mdreg_widgets.lessons.playground.setup import RISKS, Setup
from mdreg_widgets.lessons.playground.sweeps import Sweeps, at_once, sweeps

type _Risks = dict[Contender, dict[str, float]]

# Two methods tie if their MSEs are within 1% in three quarters of the draws.
_TIE, _TIED_DRAWS = 0.01, 0.75
_ROUNDING = 1e-9
_LARGE_DRAWS = 5
_KEY = (
    " Lines are medians, bands hold the middle half of the draws, and hollow marks are "
    "population values."
)
_KEY_WITH_OWN = f" ≈ marks an estimate from {max(LABEL_COUNTS):,} labels and {MOST_PAIRS:,} pairs."


def curves_view(settings: CurveSettings, own: tuple[Own, ...]) -> Iterator[Scene]:
    setup, measure = settings.setup(own), settings.measure
    if setup.scenario is None:
        yield Scene(summary="Without labels, no method has a risk to draw.")
        return
    known = settings.setup().without_sizes()
    limits, floor = _population_curves([known], measure)
    along, floors = _population_curves([replace(known, r=r) for r in figures.DEPENDENCES], measure)
    # A student's method can come as near to the oracle as it likes.
    scale = figures.RiskScale(measure, 0.0 if own else min(map(np.min, along.values())))

    def scene(found: Sweeps, risks: _Risks) -> Scene:
        by_labels = {c: curve - floor for c, curve in found.against_labels.items()}
        by_dependence = {c: curve - floors for c, curve in found.against_dependence.items()}
        return Scene(
            [
                figures.against_labels(scale, setup.labels, by_labels, limits),
                figures.against_dependence(scale, setup.r, by_dependence, along),
            ],
            _summary(found, own) if found.now else "Hollow marks are population values. Drawing…",
            tables=[figures.risk_table("With known moments", risks, "population")],
            progress=found.progress,
            numbers={
                "population": {c.key: values for c, values in risks.items()},
                "draws": {c.key: curve.samples[0] for c, curve in found.now.items()},
                "against labels": {c.key: curve for c, curve in by_labels.items()},
                "against dependence": {c.key: curve for c, curve in by_dependence.items()},
            },
        )

    if setup.is_wide:
        yield scene(at_once(setup), {c: {} for c in _tabled(known)})
    for found in sweeps(setup):
        yield scene(found, _population_risks(known) | _with_most_data(setup.without_sizes()))


def _exact(setup: Setup, contender: Contender) -> Predict:
    class1, class2 = setup.classes_of(contender.constant)
    population = replace(setup, class1=class1, class2=class2).population
    if setup.inputs == "both":
        return population.fused(contender.method)
    return population.single(contender.method, setup.inputs)


def _tabled(setup: Setup) -> list[Contender]:
    """With known moments the plug-in formula is ρ* too, so the oracle takes its row."""
    return [*(c for c in setup.contenders if c.method != "plug-in"), ORACLE]


@lru_cache(maxsize=8)
def _population_risks(setup: Setup) -> _Risks:
    oracle: Predict = setup.world.regression
    if setup.inputs != "both":
        oracle = setup.population.conditional(oracle, setup.inputs)
    return {c: setup.risks(oracle if c == ORACLE else _exact(setup, c)) for c in _tabled(setup)}


@lru_cache(maxsize=8)
def _with_most_data(setup: Setup) -> _Risks:
    """A student's method has no formula for known moments, so it gets the sliders' largest sets."""
    labels1, labels2 = (count and max(LABEL_COUNTS) for count in setup.labels)
    largest = replace(setup, labels1=labels1, labels2=labels2, pairs=MOST_PAIRS)
    rows: _Risks = {}
    for own in setup.own:
        fits = [fit[1] for seed in range(_LARGE_DRAWS) if (fit := largest.own_fit(own, seed))]
        medians = {risk: median(each[risk] for each in fits) for risk in RISKS if fits}
        rows[replace(own, name=f"{own.name} ≈")] = medians
    return rows


def _population_curves(setups: list[Setup], measure: str) -> tuple[dict[Contender, Array], Array]:
    """Each method's risk in each setup, and the floors that turn an MSE into that risk."""
    points = [_population_mse(replace(setup, noise=0.0)) for setup in setups]
    # Noise adds the same to every MSE, which spares its slider the work.
    mse = {key: np.array([point[key] for point in points]) + setups[0].noise for key in points[0]}
    floors = mse.pop(ORACLE) * (measure == "regret")
    return {c: (values - floors).clip(min=0) for c, values in mse.items()}, floors


@lru_cache(maxsize=64)
def _population_mse(setup: Setup) -> dict[Contender, float]:
    population, exact = setup.population, [c for c in setup.drawn if c.method != "plug-in"]
    mse = {c: population.mse(_exact(setup, c), setup.inputs) for c in exact}
    return mse | {ORACLE: population.best_mse(setup.inputs)}


def _summary(found: Sweeps, own: tuple[Own, ...]) -> str:
    (minimax, *rivals), verdicts = found.now, []
    for rival in rivals:
        theirs, ours = found.now[rival].samples, found.now[minimax].samples
        if np.isclose(theirs, ours, rtol=_TIE).mean() >= _TIED_DRAWS:
            verdicts.append(f"ties {rival.word}")
        elif np.isfinite(theirs).all():
            verdicts.append(f"beats {rival.word} in {(theirs > ours + _ROUNDING).sum()}")
    parts = [part for part in (found.now, found.against_labels, found.against_dependence) if part]
    failures = [c.failure for c in own if any(np.isnan(part[c].samples).any() for part in parts)]
    key = _KEY_WITH_OWN if own else _KEY
    return (
        f"In {found.now[minimax].samples.size} draws at these settings, "
        f"{word('minimax')} {joined(verdicts)}.{key}{''.join(failures)}"
    )

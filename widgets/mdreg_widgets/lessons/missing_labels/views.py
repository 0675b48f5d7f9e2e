"""The settings of each panel, and its view."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated

import numpy as np

from mdreg_core import Population, World
from mdreg_core.sets import Inputs
from mdreg_widgets.kit import Choice, Lesson, Panel, Scene, Slider, number, word
from mdreg_widgets.lessons.common import CLASSES
from mdreg_widgets.lessons.correlations import Correlations, feasible_dependence
from mdreg_widgets.lessons.missing_labels import figures
from mdreg_widgets.lessons.scenarios import EQUATIONS, scenario

_LABELED = {"both": (1, 1), "x1": (1, 0), "x2": (0, 1)}
_WORLDS = {
    "curved": World(target="curved-x2"),
    "linear": World(),
    "opposed": World(weights=(-0.9, 1.0)),
}
_FORMULAS = {"curved": "Y = X₁ + X₂² − 1", "linear": "Y = X₁ + X₂", "opposed": "Y = X₂ − 0.9 X₁"}
_CEILINGS = {"curved": 3.2, "linear": 4.2, "opposed": 1.05}  # of the regret axis
_CLASSES = {name: CLASSES[name] for name in ("linear", "quadratic")}
_DEPENDENCES = np.linspace(0, 1, 21).round(2)
_NEGLIGIBLE = 1e-6
_THINNEST_ZONE = 0.02  # of r₁: about four pixels


@dataclass(frozen=True)
class Setting:
    labeled: Annotated[str, Choice("Labels for training", figures.LABELED)] = "x2"
    inputs: Annotated[Inputs, Choice("Inputs at test time", figures.INPUTS)] = "x1"
    r: Annotated[float, Slider("Dependence", "r", 0.0, 1.0, 0.05)] = 0.7
    target: Annotated[str, Choice("Target, before noise", _FORMULAS)] = "curved"
    class1: Annotated[str, Choice("Class 𝒜, for domain 1", _CLASSES)] = "linear"
    class2: Annotated[str, Choice("Class ℬ, for domain 2", _CLASSES)] = "quadratic"

    def regrets(self, labeled: str, inputs: Inputs, r: float) -> dict[str, float]:
        has1, has2 = _LABELED[labeled]
        classes = self.class1 if has1 else None, self.class2 if has2 else None
        return _regrets(self.target, r, *classes, inputs)


@lru_cache(maxsize=2048)
def _regrets(
    target: str, r: float, class1: str | None, class2: str | None, inputs: Inputs
) -> dict[str, float]:
    """The regret of minimax, and of each rule that does without the pairs."""
    population = Population(replace(_WORLDS[target], dependence=r), class1, class2)
    if inputs == "x1":
        rules = {"minimax": population.single()}
        rules |= {"domain1": population.single("domain1")} if class1 else {"zero": np.zeros_like}
        return {key: population.regret(rule) for key, rule in rules.items()}
    rivals = ("average", "sum") if class1 and class2 else ("domain1" if class1 else "domain2",)
    return {key: population.regret(population.fused(key), inputs) for key in ("minimax", *rivals)}


def scenarios_view(settings: Setting) -> Scene:
    cells = {
        (labeled, inputs): _cell(settings, labeled, inputs)
        for labeled in figures.LABELED
        for inputs in figures.INPUTS
    }
    chosen = settings.labeled, settings.inputs
    along = [settings.regrets(*chosen, float(r)) for r in _DEPENDENCES]
    curves = {rule: np.array([regrets[rule] for regrets in along]) for rule in along[0]}

    cell = cells[chosen]
    if abs(cell.gain) < _NEGLIGIBLE:
        verdict = "the pairs change nothing"
    elif abs(cell.gain) < 0.01:
        verdict = "the pairs barely matter"
    else:
        verdict = f"the pairs {'help' if cell.gain > 0 else 'do harm'}"
    summary = (
        f"{cell.scenario.capitalize()}, equation ({EQUATIONS[cell.scenario]}): {verdict}. "
        f"{word('minimax', 'Minimax')} (the exact {'ξ*' if settings.inputs == 'x1' else 'ρ*'}) "
        f"has regret {number(cell.with_pairs)}, and "
        f"{word(*figures.RULES[cell.rival])}, which needs no pairs, has {number(cell.without)}."
    )
    return Scene(
        [
            figures.scenario_grid(cells, chosen),
            figures.regret_against_dependence(
                _FORMULAS[settings.target],
                _DEPENDENCES,
                curves,
                settings.r,
                _CEILINGS[settings.target],
            ),
        ],
        summary,
        numbers={"cells": cells, "regret": settings.regrets(*chosen, settings.r), "curves": curves},
    )


def _cell(settings: Setting, labeled: str, inputs: Inputs) -> figures.Cell:
    regrets = settings.regrets(labeled, inputs, settings.r)
    rival = min((rule for rule in regrets if rule != "minimax"), key=regrets.__getitem__)
    name = str(scenario(*_LABELED[labeled], inputs))
    return figures.Cell(name, rival, regrets[rival], regrets["minimax"])


@dataclass(frozen=True)
class Transfer:
    r1: Annotated[float, Slider("Unseen strength", "r₁", -1.0, 1.0, 0.01)] = -0.1
    r2: Annotated[float, Slider("Strength of domain 2", "r₂", 0.0, 0.95, 0.01)] = 0.6
    dependence: Annotated[float, Slider("Dependence", "r", 0.0, 1.0, 0.01)] = 0.6


def transfer_view(settings: Transfer) -> Scene:
    # The three correlations constrain each other alike, so r₁ has the range that r would have.
    low, high = feasible_dependence(settings.dependence, settings.r2)
    r1 = float(np.clip(settings.r1, low, high))
    slopes = {"minimax": settings.dependence * settings.r2, "zero": 0.0}

    def regret(rule: str, truth: float) -> float:
        world = Correlations(float(np.clip(truth, -1, 1)), settings.r2, settings.dependence)
        return float(world.mse(slopes[rule], 0.0) - world.mse(truth, 0.0))

    grid = np.linspace(low, high, 61)
    curves = {rule: np.array([regret(rule, truth) for truth in grid]) for rule in slopes}
    now = {rule: regret(rule, r1) for rule in slopes}
    worst = {rule: float(curve.max()) for rule, curve in curves.items()}
    # Predicting zero wins where r₁ is nearer to 0 than to the minimax slope.
    halfway = slopes["minimax"] / 2
    losing = (low, halfway) if halfway > max(low, 0) else None

    held = f"No world has r₁ = {number(settings.r1)} here, so it is held at {number(r1)}. "
    summary = (
        f"{held if abs(r1 - settings.r1) > _NEGLIGIBLE else ''}"
        f"{word('minimax', 'Minimax')} (the exact ξ*) has regret {number(now['minimax'])} and "
        f"{word(*figures.RULES['zero'])} has {number(now['zero'])}. Over all possible r₁, "
        f"their worst regrets are {number(worst['minimax'])} and {number(worst['zero'])}. "
        f"{_where_zero_wins(losing)}"
    )
    return Scene(
        [
            figures.possible_truths((low, high), r1, slopes["minimax"]),
            figures.regret_against_truth(grid, curves, now, r1, losing),
        ],
        summary,
        feasible={"r1": (low, high)},
        numbers={"regret": now, "worst": worst, "range": (low, high), "slope": slopes["minimax"]},
    )


def _where_zero_wins(zone: tuple[float, float] | None) -> str:
    if zone is None:
        return "Predicting zero wins for no possible r₁."
    thin = zone[1] - zone[0] < _THINNEST_ZONE
    start, end = (number(r1, 4 if thin else 2) for r1 in zone)
    remark = ", too thin to see" * thin
    return f"Predicting zero wins for r₁ from {start} to {end} (the orange zone{remark})."


LESSON = Lesson(
    "07_missing_labels",
    Panel("scenarios", Setting, scenarios_view, heaviest={"labeled": "both", "inputs": "both"}),
    Panel("transfer", Transfer, transfer_view),
)

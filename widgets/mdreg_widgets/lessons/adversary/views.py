"""The settings of each panel, and its view."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated

import numpy as np

from mdreg_core import Population, ThreeSigns, World, worst_mse
from mdreg_core.numerics.arrays import Array
from mdreg_widgets.kit import Choice, Lesson, Panel, Scene, Slider, Toggle, number, word
from mdreg_widgets.lessons.adversary import figures
from mdreg_widgets.lessons.anatomy import worst_mse_terms

_VISIBLE = 5e-4  # the smallest difference that three decimals show


@dataclass(frozen=True)
class Signs:
    t: Annotated[float, Slider("Hidden world", "t", *figures.HIDDEN_RANGE, 0.01)] = 0.32
    bet: Annotated[float, Slider("Your bet on t", "b", *figures.HIDDEN_RANGE, 0.01)] = 0.4
    average: Annotated[bool, Toggle("Show the plain average")] = False


def signs_view(settings: Signs) -> Scene:
    world = ThreeSigns(settings.t)
    joint = world.probability(*np.meshgrid(*[figures.SIGNS] * 3, indexing="ij"))
    mse = _signs_mse(settings.t, settings.bet)
    grid = np.linspace(*figures.HIDDEN_RANGE, 17)
    rows = [_signs_mse(t, settings.bet) for t in grid]
    shown = [style for style in mse if settings.average or style != "average"]
    curves = {style: np.array([row[style] for row in rows]) for style in shown}
    worst = curves["you"].max()

    lead = mse["minimax"] - mse["you"]
    verdict = "ties with" if abs(lead) < _VISIBLE else "beats" if lead > 0 else "loses to"
    summary = (
        f"At t = {number(settings.t)}, {word('you', 'your bet')} {verdict} {word('minimax')}: "
        f"MSE {number(mse['you'], 3)} against {number(mse['minimax'], 3)}. In your worst world, "
        f"which has the same three tables, you would get {number(worst, 3)}."
    )
    if settings.average:
        summary += f" The {word('average')} has {number(mse['average'], 3)}."
    tables = [joint.sum(axis=unseen) for unseen in (1, 0, 2)]
    return Scene(
        [
            figures.cube(joint),
            figures.pairwise_tables(tables),
            figures.mse_against_world(grid, curves, settings.t, mse["you"]),
        ],
        summary,
        numbers={"mse": mse, "worst": worst, "joint": joint, "tables": tables},
    )


def _signs_mse(t: float, bet: float) -> dict[str, float]:
    population, fixed = _signs(t)
    return fixed | {"you": population.mse(ThreeSigns(bet).regression)}


@cache
def _signs(t: float) -> tuple[Population, dict[str, float]]:
    population = Population(ThreeSigns(t))
    mse = {method: population.mse(population.fused(method)) for method in ("average", "minimax")}
    return population, {"oracle": population.best_mse()} | mse


def _knot(x1: str, x2: str) -> Slider:
    return Slider("Your prediction", f"h({x1}, {x2})", *figures.PREDICTION_RANGE, 0.25)


@dataclass(frozen=True)
class Duel:
    class1: Annotated[
        str, Choice("Class 𝒜, for domain 1", {"linear": "Linear", "quadratic": "Quadratic"})
    ] = "linear"
    class2: Annotated[
        str, Choice("Class ℬ, for domain 2", {"linear": "Linear", "none": "No labels: ℬ = {0}"})
    ] = "linear"
    upper1: Annotated[float, _knot("−2", "+1")] = -1.0
    upper2: Annotated[float, _knot("0", "+1")] = 1.0
    upper3: Annotated[float, _knot("2", "+1")] = 5.0
    lower1: Annotated[float, _knot("−2", "−1")] = -3.0
    lower2: Annotated[float, _knot("0", "−1")] = -1.0
    lower3: Annotated[float, _knot("2", "−1")] = 1.0

    @property
    def knots(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in figures.KNOTS}

    def predict(self, x1: Array, x2: Array) -> Array:
        """Through the six knots: a parabola in x₁, and a straight line in x₂."""
        heights = np.reshape(list(self.knots.values()), (2, 3))
        upper, lower = (np.polyval(np.polyfit(figures.KNOT_X1, row, 2), x1) for row in heights)
        return np.asarray((upper + lower) / 2 + x2 * (upper - lower) / 2)


def duel_view(settings: Duel) -> Scene:
    population = _duel(settings.class1, settings.class2)
    worst = worst_mse(population, settings.predict)
    terms = minimax, _, outside = worst_mse_terms(population, settings.predict)
    actual = population.mse(settings.predict)

    if outside < _VISIBLE:
        summary = (
            f"{word('you', 'Your')} predictor lies in 𝒞, so nature has no move: "
            f"every admissible world gives you MSE {number(worst.value)}."
        )
    else:
        summary = (
            f"{word('you', 'Your')} predictor has MSE {number(actual)} in the actual world, and "
            f"{number(worst.value)} in {word('nature', 'nature’s answer')}."
        )
    summary += f" {word('minimax', 'Minimax')} (the exact ρ*) has {number(minimax)} in all of them."
    best = population.fused()
    return Scene(
        [
            figures.your_predictor(settings.predict, best, settings.knots),
            figures.natures_answer(worst.world.regression, best),
            figures.duel_bars(actual, terms),
        ],
        summary,
        numbers={"actual": actual, "worst": worst.value, "minimax": minimax, "terms": terms},
    )


@cache
def _duel(class1: str, class2: str) -> Population:
    world = World(target="interacting", dependence=0.0)
    return Population(world, class1, None if class2 == "none" else class2)


LESSON = Lesson(
    "03_adversary",
    Panel("signs", Signs, signs_view),
    Panel("duel", Duel, duel_view, shown=("class1", "class2")),
)

"""The settings of each panel, and its view."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from mdreg_core import Population, World
from mdreg_core.numerics.arrays import Array
from mdreg_core.population.exact import HiddenWorld
from mdreg_widgets.kit import Choice, Lesson, Panel, Scene, Slider, number, word
from mdreg_widgets.lessons import common
from mdreg_widgets.lessons.function_classes import figures
from mdreg_widgets.lessons.function_classes.innovation import NEGLIGIBLE, corrected, mse_by_classes

_SUBTRACTED = {"prediction": "Its prediction from X₁", "phi": "φ*(X₁), as the paper words it"}
_PAIRS_SHOWN = 80
_VISIBLE = 0.005  # smaller differences of MSE round to nothing


@dataclass(frozen=True)
class Innovation:
    r: common.Dependence = 0.8
    class1: common.PopulationClass1 = "nonparametric"
    subtract: Annotated[str, Choice("Subtract from X₂", _SUBTRACTED)] = "prediction"
    shape: common.Shape = "curved"
    target: common.Target = "linear"


@dataclass(frozen=True)
class Classes:
    table_class1: common.PopulationClass1 = "spline"
    table_class2: common.PopulationClass2 = "quadratic"
    table_target: common.Target = "wavy"
    table_shape: common.Shape = "gaussian"
    table_r: common.Dependence = 0.8


@dataclass(frozen=True)
class Interaction:
    k: Annotated[float, Slider("Interaction", "k", -1.0, 1.0, 0.05)] = 1.0
    surface_r: common.Dependence = 0.0
    both: Annotated[str, Choice("Both classes", common.POPULATION_CLASSES)] = "nonparametric"


def innovation_view(settings: Innovation) -> Scene:
    world = World(settings.shape, settings.target, settings.r)
    population = Population(world, settings.class1, "linear")
    rule = minimax = corrected(world, settings.class1)
    mse = {method: population.mse(population.fused(method)) for method in ("domain1", "sum")}
    best = population.mse(minimax)
    if settings.subtract == "phi":
        rule = corrected(world, settings.class1, subtract=minimax.phi)
        mse["you"] = population.mse(rule)
        opening = (
            f"Even at its best slope, {number(rule.slope)}, this W gives MSE {number(mse['you'])}, "
            f"and the true innovation gives {number(best)}."
        )
    else:
        share = "under 1%" if NEGLIGIBLE < rule.gamma_ww < 0.01 else f"{rule.gamma_ww:z.0%}"
        opening = (
            f"Of the variance of X₂, {share} is new. {word('minimax', 'Minimax')} "
            "(the exact ρ*) adds "
            f"{number(rule.slope)} × W to φ*, for MSE {number(best)}."
        )
    mse["minimax"] = best

    x1, x2 = (x.ravel() for x in world.draw_pairs(_PAIRS_SHOWN))
    name = "φ*" if settings.subtract == "phi" else "its prediction"
    return Scene(
        [
            *figures.innovation(
                x1, x2, rule.subtracted(x1), rule.subtracted(figures.CURVE_GRID), name
            ),
            figures.mse_bars(mse, most=2.0, height=260),
        ],
        f"{opening} {word('domain1', 'Domain 1')} alone has {number(mse['domain1'])}, and the "
        f"{word('sum')} of the two predictions has {number(mse['sum'])}.",
        numbers={"mse": mse, "rule": rule},
    )


def classes_view(settings: Classes) -> Scene:
    world = World(settings.table_shape, settings.table_target, settings.table_r)
    chosen = settings.table_class1, settings.table_class2
    population, table = Population(world, *chosen), _table(world)
    row, column, every = map(list(common.POPULATION_CLASSES).index, (*chosen, "nonparametric"))
    labels = list(common.POPULATION_CLASSES.values())
    naive = ("domain1", "domain2", "average", "sum")
    mse = {method: population.mse(population.fused(method)) for method in naive}
    mse |= {"minimax": table[row, column], "oracle": world.noise}

    summary = (
        f"With these classes, {word('minimax')} (the exact ρ*) has MSE "
        f"{number(mse['minimax'])} and the "
        f"{word('sum')} has {number(mse['sum'])}. With all functions in both domains, minimax has "
        f"{number(table[every, every])}, against the {word('oracle')}’s {number(world.noise)}."
    )
    return Scene(
        [
            figures.class_table(table, labels, row, column),
            figures.mse_bars(mse, most=6.5, height=280),
        ],
        summary,
        numbers={"mse": mse, "table": table},
    )


@lru_cache(maxsize=64)
def _table(world: World) -> Array:
    return mse_by_classes(world, list(common.POPULATION_CLASSES))


def interaction_view(settings: Interaction) -> Scene:
    population = _interacting(settings.surface_r, settings.both)
    world = World(dependence=settings.surface_r)
    bet = population.world.regression

    def truth(x1: Array, x2: Array) -> Array:
        return (1 - settings.k) * world.regression(x1, x2) + settings.k * bet(x1, x2)

    hidden = HiddenWorld(truth, world.noise)
    minimax = population.project(truth)
    mse = {
        "minimax": population.mse(minimax, world=hidden),
        "bet": population.mse(bet, world=hidden),
        "oracle": world.noise,
    }
    lead = mse["bet"] - mse["minimax"]
    verdict = "they tie" if abs(lead) < _VISIBLE else f"minimax {'wins' if lead > 0 else 'loses'}"
    summary = (
        f"{word('minimax', 'Minimax')} (the exact ρ*) has MSE "
        f"{number(mse['minimax'])}: the noise, "
        f"{number(world.noise)}, plus {number(mse['minimax'] - world.noise)} from the residual. "
        f"A rival that always assumes k = 1 has {number(mse['bet'])}, so here {verdict}."
    )

    x1, x2 = figures.SURFACE_GRID[None, :], figures.SURFACE_GRID[:, None]
    actual, fitted = truth(x1, x2), minimax(x1, x2)
    pairs = world.draw_pairs(_PAIRS_SHOWN)
    return Scene(
        [
            figures.surface("The truth", actual, "E[Y | x₁, x₂]", pairs),
            figures.surface(word("minimax", "Minimax"), fitted, "ρ*", pairs),
            figures.surface("The residual", actual - fitted, "truth − ρ*", pairs),
        ],
        summary,
        numbers={"mse": mse, "fitted": fitted, "residual": actual - fitted},
    )


@lru_cache(maxsize=8)
def _interacting(r: float, both: str) -> Population:
    """The world with k = 1. Its classes serve every k, since the pairs stay the same."""
    return Population(World(target="interacting", dependence=r), both, both)


LESSON = Lesson(
    "04_function_classes",
    Panel("innovation", Innovation, innovation_view, heaviest={"r": 0.95}),
    Panel(
        "classes",
        Classes,
        classes_view,
        heaviest={"table_class1": "nonparametric", "table_class2": "nonparametric"},
    ),
    Panel("interaction", Interaction, interaction_view, heaviest={"surface_r": 0.95}),
)

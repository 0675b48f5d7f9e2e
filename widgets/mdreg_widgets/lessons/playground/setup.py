"""The playground's controls, and the problem and the rival predictors that they describe."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from mdreg_core import Population, World, worst_mse, worst_regret
from mdreg_core.numerics.arrays import Array
from mdreg_core.sets import Inputs, lone_domain
from mdreg_widgets import theme
from mdreg_widgets.kit import Choice, Seed
from mdreg_widgets.lessons import common
from mdreg_widgets.lessons.scenarios import scenario

MANY = 10  # features in each domain of the widest world
CONSTANTS = ("constant", "constant")
STRAIGHT_CLASSES = ("constant", "linear")

_SHAPES = common.SHAPES | {"many": f"Gaussian, {MANY} features each"}
_INPUTS = {"both": "X₁ and X₂", "x1": "X₁ alone", "x2": "X₂ alone"}
# Fusion has more rivals than a small chart can hold; these are in the tables alone.
_NOT_DRAWN_IN_FUSION = ("weighted-average", "domain1", "domain2")
_MEASURES = {"regret": "Regret", "mse": "MSE"}


def _under(group: str, alias: Any, **changes: Any) -> Any:
    """A control that the lessons share, under one of the board's headings."""
    return replace(alias.__metadata__[0], group=group, **changes)


# Both rows use the same one, and it keeps its bases while the label counts change.
_population = lru_cache(maxsize=2)(Population)


class Predictor(NamedTuple):
    """A method of the core as the page names and colours it."""

    method: str
    style: str
    name: str
    constant: bool = False  # fitted with the constant classes, whatever the controls say


# Imputing into a straight class gives ξ* itself, so that work is done once.
IMPUTE_AS_MINIMAX = Predictor("minimax", "impute", "impute")


@dataclass(frozen=True)
class Setup:
    shape: Annotated[str, _under("World", common.Shape, options=_SHAPES)] = "gaussian"
    target: Annotated[str, _under("World", common.Target)] = "linear"
    r: Annotated[float, _under("World", common.Dependence)] = 0.6
    noise: Annotated[float, _under("World", common.Noise)] = 0.25
    labels1: Annotated[int, _under("Training", common.Labels1)] = 50
    labels2: Annotated[int, _under("Training", common.Labels2)] = 50
    pairs: Annotated[int, _under("Training", common.Pairs, values=common.PAIR_COUNTS[:-1])] = 500
    class1: Annotated[str, _under("Training", common.Class1, label="Class 𝒜 of X₁")] = "linear"
    class2: Annotated[str, _under("Training", common.Class2, label="Class ℬ of X₂")] = "linear"
    inputs: Annotated[Inputs, Choice("Inputs", _INPUTS, group="At test time")] = "both"

    @property
    def labels(self) -> tuple[int, int]:
        return self.labels1, self.labels2

    @property
    def scenario(self) -> str | None:
        return scenario(*self.labels, self.inputs)

    @property
    def world(self) -> World:
        if self.shape == "many":
            return World(dependence=self.r, noise=self.noise, features=MANY)
        return World(self.shape, self.target, self.r, self.noise)

    @property
    def classes(self) -> tuple[str, str]:
        """With many features, worst cases are known for straight classes alone."""
        first, second = (
            "linear" if self.shape == "many" and name not in STRAIGHT_CLASSES else name
            for name in (self.class1, self.class2)
        )
        return first, second

    @property
    def is_wide(self) -> bool:
        """Whether a fit has many columns, so that its results come one after another."""
        return self.shape == "many" or not {"spline", "nonparametric"}.isdisjoint(self.classes)

    @property
    def population(self) -> Population:
        """A domain without labels has the class {0}."""
        first, second = self.classes
        return _population(
            self.world, first if self.labels1 else None, second if self.labels2 else None
        )

    @property
    def predictors(self) -> tuple[Predictor, ...]:
        """Minimax, then each rival that means something in this scenario."""
        present = lone_domain(self.inputs)
        if present is None:
            mixes = ("average", "weighted-average", "sum") if all(self.labels) else ()
            own = [f"domain{i + 1}" for i in (0, 1) if self.labels[i]]
            keys = ("minimax", "plug-in", *mixes, *own)
            return tuple(Predictor(key, key, theme.style(key).name) for key in keys)

        own_fit, other_fit = f"domain{present + 1}", f"domain{2 - present}"
        found = [Predictor("minimax", "minimax", "minimax, ξ*")]
        if self.labels[present]:
            name = f"{theme.style(own_fit).name}, {'φψ'[present]}*"
            found.append(Predictor(own_fit, own_fit, name))
        else:
            found.append(Predictor(other_fit, "you", "mean Y", constant=True))
        if self.labels[1 - present]:
            straight = self.classes[1 - present] in STRAIGHT_CLASSES
            found.append(IMPUTE_AS_MINIMAX if straight else Predictor("impute", "impute", "impute"))
        return tuple(found)

    @property
    def drawn(self) -> list[Predictor]:
        """The predictors that get a curve: none is drawn on top of its own copy."""
        hidden = _NOT_DRAWN_IN_FUSION if self.scenario == "fusion" else ()
        return [p for p in self.predictors if p.method not in hidden and p != IMPUTE_AS_MINIMAX]

    def classes_of(self, constant: bool) -> tuple[str, str]:
        return CONSTANTS if constant else self.classes

    def without_sizes(self) -> Setup:
        """A cache key, which keeps of each set's size only whether it is zero."""
        setup = Setup(**{item.name: getattr(self, item.name) for item in fields(Setup)})
        return replace(setup, labels1=min(self.labels1, 1), labels2=min(self.labels2, 1), pairs=1)

    def risks(self, function: Callable[..., Array]) -> dict[str, float]:
        """The exact risks of a function of the inputs at test time."""
        population = self.population
        return {
            "mse": population.mse(function, self.inputs),
            "worst mse": worst_mse(population, function, self.inputs).value,
            "regret": population.regret(function, self.inputs),
            "worst regret": worst_regret(population, function, self.inputs).value,
        }


@dataclass(frozen=True)
class DrawSettings(Setup):
    seed: Annotated[int, Seed(group="Training")] = 0


@dataclass(frozen=True)
class CurveSettings(Setup):
    measure: Annotated[str, Choice("Curves show", _MEASURES, group="At test time")] = "regret"

"""The problem that the playground's controls describe, and the methods that compete in it."""

from dataclasses import dataclass, replace
from functools import lru_cache

from mdreg_core import Population, World, worst_mse, worst_regret
from mdreg_core.classes import ADAPTIVE
from mdreg_core.population.own_methods import Predict, train
from mdreg_core.sets import Inputs, lone_domain
from mdreg_widgets import theme
from mdreg_widgets.kit import number
from mdreg_widgets.lessons.playground.contenders import IMPUTE_AS_MINIMAX, Contender, Own, library
from mdreg_widgets.lessons.scenarios import scenario

MANY = 10  # features in each domain of the widest world
CONSTANTS = ("constant", "constant")
STRAIGHT_CLASSES = ("constant", "linear")
RISKS = ("mse", "worst mse", "regret", "worst regret")

_WIDE_CLASSES = {"spline", "nonparametric", ADAPTIVE}
# Fusion has more rivals than a small chart can hold; these are in the tables alone.
_NOT_DRAWN_IN_FUSION = ("weighted-average", "domain1", "domain2")

# Both rows use the same one, and it keeps its bases while the label counts change.
_population = lru_cache(maxsize=2)(Population)


@dataclass(frozen=True)
class Setup:
    shape: str
    target: str
    r: float
    noise: float
    labels1: int
    labels2: int
    pairs: int
    class1: str
    class2: str
    inputs: Inputs
    own: tuple[Own, ...]  # the student's methods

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
        return self.shape == "many" or not _WIDE_CLASSES.isdisjoint(self.classes)

    @property
    def population(self) -> Population:
        """A domain without labels has the class {0}, and the adaptive class nears all functions."""
        first, second = ("nonparametric" if name == ADAPTIVE else name for name in self.classes)
        return _population(
            self.world, first if self.labels1 else None, second if self.labels2 else None
        )

    @property
    def contenders(self) -> list[Contender]:
        """Minimax, each of the library's rivals that means something here, and the student's."""
        present = lone_domain(self.inputs)
        if present is None:
            mixes = ("average", "weighted-average", "sum") if all(self.labels) else ()
            alone = [f"domain{i + 1}" for i in (0, 1) if self.labels[i]]
            keys = ("minimax", "plug-in", *mixes, *alone)
            return [*(library(key, theme.style(key).name) for key in keys), *self.own]

        present_fit, absent_fit = f"domain{present + 1}", f"domain{2 - present}"
        found = [library("minimax", "minimax, ξ*")]
        if self.labels[present]:
            found.append(library(present_fit, f"domain {present + 1}, {'φψ'[present]}*"))
        else:
            found.append(Contender("mean", absent_fit, "neutral", "mean Y", constant=True))
        if self.labels[1 - present]:
            straight = self.classes[1 - present] in STRAIGHT_CLASSES
            found.append(IMPUTE_AS_MINIMAX if straight else library("impute", "impute"))
        return [*found, *self.own]

    @property
    def drawn(self) -> list[Contender]:
        """The contenders that get a curve: none is drawn on top of its own copy."""
        hidden = _NOT_DRAWN_IN_FUSION if self.scenario == "fusion" else ()
        return [c for c in self.contenders if c.method not in hidden and c != IMPUTE_AS_MINIMAX]

    def classes_of(self, constant: bool) -> tuple[str, str]:
        return CONSTANTS if constant else self.classes

    def without_sizes(self) -> Setup:
        """A cache key, which keeps of each set's size only whether it is zero."""
        return replace(self, labels1=min(self.labels1, 1), labels2=min(self.labels2, 1), pairs=1)

    def risks(self, predict: Predict) -> dict[str, float]:
        """The exact `RISKS` of a function of the inputs at test time."""
        population = self.population
        return {
            "mse": population.mse(predict, self.inputs),
            "worst mse": worst_mse(population, predict, self.inputs).value,
            "regret": population.regret(predict, self.inputs),
            "worst regret": worst_regret(population, predict, self.inputs).value,
        }

    def own_fit(self, own: Own, seed: int = 0) -> tuple[Predict, dict[str, float]] | None:
        """A student's predictor from one draw, and its risks. None if it fails."""
        with own.attempt(self.where()):
            predict = train(
                own.function, self.world.sample(*self.labels, self.pairs, seed), self.inputs
            )
            return predict, self.risks(predict)
        return None

    def where(self) -> str:
        return f"L₁ = {self.labels1:,}, L₂ = {self.labels2:,} and r = {number(self.r)}"

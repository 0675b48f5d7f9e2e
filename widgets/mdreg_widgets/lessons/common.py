"""What the lessons share: controls for a world and its samples, and Monte Carlo in rounds.

Declare a control with its alias and your own default, as in ``labels1: Labels1 = 50``.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated, TypeVar

from mdreg_core import Curve
from mdreg_widgets.kit import Choice, Seed, Slider, Steps

Key = TypeVar("Key")

LABEL_COUNTS = (0, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000)
PAIR_COUNTS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)

# The keys are the names that mdreg_core takes.
SHAPES = {"gaussian": "Gaussian", "curved": "Curved", "clustered": "Clustered"}
TARGETS = {
    "linear": "Linear: X₁ + X₂",
    "curved": "Curved in X₁: X₁² + X₂",
    "curved-x2": "Curved in X₂: X₁ + X₂²",
    "wavy": "Wavy in both",
    "interacting": "Product: X₁ + X₂ + X₁X₂",
}
CLASSES = {
    "constant": "Constant",
    "linear": "Linear",
    "quadratic": "Quadratic",
    "cubic": "Cubic",
    "spline": "Spline",
    "nonparametric": "Nonparametric",
}
# With known moments, the nonparametric class is exactly the class of all functions.
POPULATION_CLASSES = CLASSES | {"nonparametric": "All functions"}

Labels1 = Annotated[int, Steps("Labels in domain 1", "L₁", LABEL_COUNTS)]
Labels2 = Annotated[int, Steps("Labels in domain 2", "L₂", LABEL_COUNTS)]
Pairs = Annotated[int, Steps("Unlabeled pairs", "U", PAIR_COUNTS)]
Dependence = Annotated[float, Slider("Dependence", "r", -1.0, 1.0, 0.05)]
Noise = Annotated[float, Slider("Noise variance", "σ²", 0.0, 1.0, 0.05)]
Shape = Annotated[str, Choice("Shape of the pairs", SHAPES)]
Target = Annotated[str, Choice("Target", TARGETS)]
Class1 = Annotated[str, Choice("Class 𝒜, for domain 1", CLASSES)]
Class2 = Annotated[str, Choice("Class ℬ, for domain 2", CLASSES)]
PopulationClass1 = Annotated[str, Choice("Class 𝒜, for domain 1", POPULATION_CLASSES)]
PopulationClass2 = Annotated[str, Choice("Class ℬ, for domain 2", POPULATION_CLASSES)]
Draw = Annotated[int, Seed()]


def in_rounds[Key](
    simulate: Callable[[int, int], Mapping[Key, Curve]], rounds: Sequence[int] = (10, 30, 60)
) -> Iterator[tuple[dict[Key, Curve], float]]:
    """The curves so far and the share of the work done, after each round of repeats.

    ``simulate(repeats, seed)`` runs one round. The seeds are fixed, so the draws stay the same
    while a slider moves.
    """
    curves: dict[Key, Curve] = {}
    for seed, repeats in enumerate(rounds):
        for key, curve in simulate(repeats, seed).items():
            curves[key] = curves[key].joined(curve) if seed else curve
        yield dict(curves), sum(rounds[: seed + 1]) / sum(rounds)


class Rounds[Key]:
    """``in_rounds`` that keeps its place: each iteration starts from the best curves so far.

    Cache one, and a slider that the curves do not depend on will not send them back to round one.
    """

    def __init__(
        self, simulate: Callable[[int, int], Mapping[Key, Curve]], rounds: Sequence[int]
    ) -> None:
        self._steps = in_rounds(simulate, rounds)
        self._latest = next(self._steps)

    def __iter__(self) -> Iterator[tuple[dict[Key, Curve], float]]:
        yield (shown := self._latest)
        while shown[1] < 1:
            if shown is self._latest:
                self._latest = next(self._steps)
            yield (shown := self._latest)

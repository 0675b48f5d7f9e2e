"""The playground's controls."""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any

from mdreg_core.classes import ADAPTIVE
from mdreg_widgets.kit import Choice, Seed
from mdreg_widgets.lessons import common
from mdreg_widgets.lessons.playground.contenders import Own
from mdreg_widgets.lessons.playground.setup import MANY, Setup

# Each is prediction from X₁, with one labeled set left out.
_NAMED_SCENARIOS: dict[str, dict[str, Any]] = {
    "cross-modality": {"inputs": "x1", "labels2": 0},
    "shared-representation": {"inputs": "x1", "labels1": 0},
}
MOST_PAIRS = 2_000

_SHAPES = common.SHAPES | {"many": f"Gaussian, {MANY} features each"}
_INPUTS = {
    "both": "X₁ and X₂",
    "x1": "X₁ alone",
    "x2": "X₂ alone",
    "cross-modality": "Cross-modality: X₁, L₂ = 0",
    "shared-representation": "Shared representation: X₁, L₁ = 0",
}
_MEASURES = {"regret": "Regret", "mse": "MSE"}
_PAIR_COUNTS = tuple(count for count in common.PAIR_COUNTS if count <= MOST_PAIRS)


def _under(group: str, alias: Any, **changes: Any) -> Any:
    """A control that the lessons share, under one of the board's headings."""
    return replace(alias.__metadata__[0], group=group, **changes)


def _class(label: str) -> Choice:
    return Choice(label, common.CLASSES | {ADAPTIVE: "Adaptive"}, group="Training")


@dataclass(frozen=True)
class Settings:
    shape: Annotated[str, _under("World", common.Shape, options=_SHAPES)] = "gaussian"
    target: Annotated[str, _under("World", common.Target)] = "linear"
    r: Annotated[float, _under("World", common.Dependence)] = 0.6
    noise: Annotated[float, _under("World", common.Noise)] = 0.25
    labels1: Annotated[int, _under("Training", common.Labels1)] = 50
    labels2: Annotated[int, _under("Training", common.Labels2)] = 50
    pairs: Annotated[int, _under("Training", common.Pairs, values=_PAIR_COUNTS)] = 500
    class1: Annotated[str, _class("Class 𝒜 of X₁")] = "linear"
    class2: Annotated[str, _class("Class ℬ of X₂")] = "linear"
    inputs: Annotated[str, Choice("Inputs", _INPUTS, group="At test time")] = "both"

    def setup(self, own: tuple[Own, ...] = ()) -> Setup:
        values = {item.name: getattr(self, item.name) for item in fields(Settings)}
        return Setup(**values | _NAMED_SCENARIOS.get(self.inputs, {}), own=own)


@dataclass(frozen=True)
class DrawSettings(Settings):
    seed: Annotated[int, Seed(group="Training")] = 0


@dataclass(frozen=True)
class CurveSettings(Settings):
    measure: Annotated[str, Choice("Curves show", _MEASURES, group="At test time")] = "regret"

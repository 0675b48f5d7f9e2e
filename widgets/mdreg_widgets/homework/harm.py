"""Exercise 6: a world where equation (15) loses to predicting zero."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mdreg_core import Population, World
from mdreg_core.numerics.arrays import Array
from mdreg_widgets.figures.words import number
from mdreg_widgets.homework.marking import Case, Mistake

_MARGIN = 0.01
_LARGEST_WEIGHT = 2.0
_TOLERANCE = 1e-6


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for sign in (1, -1):
        for least in (0.7, 0.5, 0.3):
            r = sign * round(rng.uniform(least, least + 0.2), 2)
            yield Case(f"r = {number(r)}", [r], {"(w₁, w₂)": (2,)}, partial(_judge, r))


def _judge(r: float, weights: Array) -> None:
    if not np.abs(weights).max() <= _LARGEST_WEIGHT:
        raise Mistake(f"both weights must lie within ±{_LARGEST_WEIGHT:g}.")
    world = World(dependence=r, weights=(weights[0], weights[1]))
    population = Population(world, class1=None)
    shared, zero = population.regret(population.single()), population.regret(np.zeros_like)
    if shared < zero + _MARGIN - _TOLERANCE:
        finding = f"(15) has regret {number(shared, 3)}, and predicting zero has {number(zero, 3)}."
        raise Mistake(finding, _why_harmless(r, weights, shared, zero))


def _why_harmless(r: float, weights: Array, shared: float, zero: float) -> str:
    if abs(shared - zero) <= _TOLERANCE:
        return "That is a tie. If X₂ says nothing about Y, then (15) predicts zero as well."
    if shared > zero:
        return f"(15) loses, but by less than {_MARGIN}. Regret grows with the weights' squares."
    if shared <= _TOLERANCE:
        return "With w₁ = 0, (15) is exact. Give X₁ a weight of its own."
    if r * weights.prod() < 0:
        return "w₁ and r·w₂ have opposite signs, as they should, but not the right proportion."
    if r < 0:
        return "It works for positive r. A negative r changes the sign of E[X₂ | X₁]."
    return "The signs of w₁ and r·w₂ agree, so (15) has the right sign and beats zero."

"""Monte Carlo curves: each method's MSE over many draws of the three sets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdreg_core.classes import ClassSpec, check_class
from mdreg_core.fitting import fit
from mdreg_core.methods import METHODS
from mdreg_core.numerics.checks import check_choice, check_count
from mdreg_core.population.own_methods import Methods, Sampler, by_name, draws, train
from mdreg_core.population.sweeps import Curve, batch_curves
from mdreg_core.population.worlds import MAX_DRAWS, World
from mdreg_core.sets import Inputs

MAX_REPEATS, MAX_EXAMPLES = 10**5, 10**7


def learning_curves(
    world: World | Sampler,
    labels: Sequence[tuple[int, int]],
    methods: Methods = ("minimax", "average"),
    *,
    class1: ClassSpec = "linear",
    class2: ClassSpec = "linear",
    pairs: int = 2_000,
    inputs: Inputs = "both",
    repeats: int = 100,
    seed: int = 0,
) -> dict[str, Curve]:
    """Each method's MSE at each (L₁, L₂). Every repeat draws all three sets afresh.

    A method is a name in `METHODS`, which uses the two classes, or a function from `TrainingSets`
    to a predictor (x1, x2) -> y, or a scikit-learn estimator. In a `World` each MSE is exact. A
    world that is a function (count, rng) -> (x1, x2, y) is scored on fresh examples.
    """
    named = by_name(methods)
    ours = {key: method for key, method in named.items() if isinstance(method, str)}
    for method in ours.values():
        check_choice("methods", method, METHODS)
    for argument, spec in (("class1", class1), ("class2", class2)):
        check_class(spec, world.features if isinstance(world, World) else 1, argument)
    check_count("repeats", repeats, 2, MAX_REPEATS)
    held_at_once = repeats * world.features if isinstance(world, World) else 1
    check_count("pairs", pairs, 1, min(MAX_EXAMPLES, MAX_DRAWS // held_at_once))
    if np.shape(labels)[1:] != (2,):
        raise ValueError(f"labels must be a list of (L₁, L₂), such as [(50, 50)], not {labels!r}")
    for count in np.ravel(labels):
        check_count("Each entry of labels", count, 0, MAX_EXAMPLES)

    curves = {key: Curve(np.full((len(labels), repeats), np.nan)) for key in named}
    if isinstance(world, World) and ours:
        names = set(ours.values())
        batch = batch_curves(world, labels, names, (class1, class2), pairs, inputs, repeats, seed)
        curves |= {key: batch[method] for key, method in ours.items()}
        singly = {key: method for key, method in named.items() if key not in ours}
    else:
        singly = named | {
            key: partial(fit, method=name, class1=class1, class2=class2)
            for key, name in ours.items()
        }
    for place, sets, mse in draws(world, labels, pairs, inputs, repeats, seed) if singly else ():
        for key, method in singly.items():
            try:
                curves[key].samples[place] = mse(train(method, sets, inputs))
            except Exception as error:
                error.add_note(f"This was the method {key!r}, with labels={labels[place[0]]}.")
                raise
    return curves


def dependence_curves(
    world: World | Sampler,
    dependences: Sequence[float],
    labels: tuple[int, int],
    methods: Methods = ("minimax", "average"),
    **options: Any,
) -> dict[str, Curve]:
    """Each method's MSE at each dependence, on the same draws. Options are `learning_curves`'.

    A world that is a function gets `dependence` as a keyword.
    """
    worlds = (
        replace(world, dependence=r) if isinstance(world, World) else partial(world, dependence=r)
        for r in dependences
    )
    points = [learning_curves(each, [labels], methods, **options) for each in worlds]
    return {key: Curve(np.vstack([at[key].samples for at in points])) for key in by_name(methods)}

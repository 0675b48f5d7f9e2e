"""Your own method, or your own world: each fit is made and scored on its own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.numerics.arrays import Array
from mdreg_core.numerics.checks import as_matrix, check_same
from mdreg_core.population.exact import Population
from mdreg_core.population.worlds import PAIR_STREAM, TEST_STREAM, World, generator_for
from mdreg_core.sets import Inputs, TrainingSets, lone_domain

# A function from TrainingSets to a predictor, or a scikit-learn estimator for tables with gaps.
type OwnMethod = Any
type Methods = Sequence[str | OwnMethod] | Mapping[str, str | OwnMethod]
# (count, random generator) ↦ (x₁, x₂, y)
type Sampler = Callable[..., tuple[ArrayLike, ArrayLike, ArrayLike]]
type Predict = Callable[..., Array]  # of the inputs at test time: (x₁, x₂), or one of them

TEST_EXAMPLES = 5_000


def by_name(methods: Methods) -> dict[str, Any]:
    """Each method under its name: a function's own, or an estimator's class's."""
    if isinstance(methods, Mapping):
        return dict(methods)
    if isinstance(methods, str) or callable(methods) or hasattr(methods, "fit"):
        raise ValueError(f"methods must be a list or a dict, such as [{methods!r}]")
    found: dict[str, Any] = {}
    for method in methods:
        inner = getattr(method, "func", method)  # of a `partial`
        name = (
            method if isinstance(method, str) else getattr(inner, "__name__", type(inner).__name__)
        )
        if found.setdefault(name, method) != method:
            raise ValueError(f"Two methods are called {name!r}. Pass a dict from names to methods")
    return found


def train(method: OwnMethod, sets: TrainingSets, inputs: Inputs = "both") -> Predict:
    """The method's predictor. It always gets two matrices, with None for an absent domain."""
    if not (callable(method) or hasattr(method, "fit")):
        raise ValueError(f"A method must be a name, a function or an estimator, not {method!r}")
    fitted = method(sets) if callable(method) else _fit_to_table(method, sets)
    predictor, present = getattr(fitted, "predict", fitted), lone_domain(inputs)
    if not callable(predictor):
        raise ValueError(f"A method must return a function (x1, x2) -> y, not {fitted!r}")

    def predict(*given: Array) -> Array:
        x = [np.array(part).reshape(len(part), -1) for part in given]  # Copies, free to change.
        x1, x2 = x if present is None else (None, *x) if present else (*x, None)
        return np.asarray(predictor(x1, x2), dtype=float)

    return predict


def draws(
    world: World | Sampler,
    labels: Sequence[tuple[int, int]],
    pairs: int,
    inputs: Inputs,
    repeats: int,
    seed: int,
) -> Iterator[tuple[tuple[int, int], TrainingSets, Callable[[Predict], float]]]:
    """For each size that has labels, in each repeat: its place, its sets and a predictor's MSE."""
    counts = [*np.max(labels, axis=0), pairs]  # by stream
    if isinstance(world, World):
        batch = [world.draw(count, seed, stream, repeats) for stream, count in enumerate(counts)]
        mse = partial(Population(world).mse, inputs=inputs)
    for repeat in range(repeats):
        if isinstance(world, World):
            drawn = [[part[repeat] for part in triples] for triples in batch]
        else:
            drawn = [_draw(world, n, seed, stream, repeat) for stream, n in enumerate(counts)]
            mse = partial(_test_mse, _draw(world, TEST_EXAMPLES, seed, TEST_STREAM, repeat), inputs)
        for place, size in enumerate(labels):
            if any(size):
                set1, set2 = [(drawn[i][i][:n], _flat(drawn[i][2][:n])) for i, n in enumerate(size)]
                yield (place, repeat), TrainingSets(set1, set2, drawn[PAIR_STREAM][:2]), mse


def _draw(world: Sampler, count: int, *seed: int) -> list[Array]:
    count = max(int(count), 1)  # Even a set with no example needs its width.
    parts = world(count, generator_for(*seed)) if callable(world) else None
    if not isinstance(parts, tuple | list) or len(parts) != 3:
        raise ValueError("A world must be a World, or a function (count, rng) -> (x1, x2, y)")
    found = {f"the world's {n}": x for n, x in zip(("x1", "x2", "y"), parts, strict=True)}
    matrices = {name: as_matrix(x, name) for name, x in found.items()}
    check_same("rows", {"the count": count} | {name: len(x) for name, x in matrices.items()})
    return list(matrices.values())


def _test_mse(test: Sequence[Array], inputs: Inputs, predict: Predict) -> float:
    (*x, y), present = test, lone_domain(inputs)
    guess = as_matrix(predict(*x) if present is None else predict(x[present]), "the prediction")
    check_same("rows", {"the prediction": len(guess), "its input": len(y)})
    check_same("columns", {"the prediction": guess.shape[1], "y": y.shape[1]})
    return float(((guess - y) ** 2).sum(axis=1).mean())


def _flat(y: Array) -> Array:
    return y[:, 0] if y.shape[1] == 1 else y


def _fit_to_table(estimator: Any, sets: TrainingSets) -> Predict:
    """The three sets as one table (x₁, x₂), with NaN in each gap."""
    (x1, y1), (x2, y2), (u1, u2) = sets.labeled1, sets.labeled2, sets.unlabeled
    width1, width = u1.shape[1], u1.shape[1] + u2.shape[1]

    def rows(first: Array | None, second: Array | None) -> Array:
        if first is None or second is None:
            x, gap = (second, (width1, 0)) if first is None else (first, (0, width - width1))
            return np.pad(np.asarray(x), [(0, 0), gap], constant_values=np.nan)
        return np.hstack([first, second])

    table = np.vstack([rows(x1, None), rows(None, x2), rows(u1, u2)])
    y = _flat(np.vstack([y1, y2, np.full((len(u1), y1.shape[1]), np.nan)]))
    fitted = _fitted(estimator, table, y, labeled=len(y1) + len(y2))
    return lambda first, second: fitted.predict(rows(first, second))


def _fitted(estimator: Any, table: Array, y: Array, labeled: int) -> Any:
    """A clone, fitted to all the rows, or to the labeled ones if it refuses a y with gaps."""
    from sklearn.base import clone
    from sklearn.pipeline import Pipeline, make_pipeline

    if isinstance(estimator, Pipeline) and len(estimator) > 1:  # An imputer should see the pairs.
        head = _fitted(estimator[:-1], table, y, labeled)
        return make_pipeline(head, _fitted(estimator[-1], head.transform(table), y, labeled))
    try:
        return clone(estimator).fit(table, y)
    except ValueError:
        pass  # Outside this block, a second error is not reported as caused by the first.
    return clone(estimator).fit(table[:labeled], y[:labeled])

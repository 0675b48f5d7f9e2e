"""Function classes 𝒜 and ℬ (Section 2.1), each as the span of 1 and some feature columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np

from mdreg_core.numerics.arrays import Array, Function, row_blocks, seeded_rows
from mdreg_core.numerics.checks import as_matrix, check_choice, check_same
from mdreg_core.numerics.columns import Bumps, Polynomials, Splines
from mdreg_core.numerics.scaling import Scaler

MAX_COLUMNS = 2_000
SAMPLE_ROWS = 5_000


class Transformer(Protocol):
    """A scikit-learn transformer."""

    def fit(self, X: Any, /) -> Any: ...
    def transform(self, X: Any, /) -> Any: ...


class Curves(Protocol):
    """A block of curved columns."""

    width: int

    def __call__(self, z: Array) -> Array: ...


@dataclass(frozen=True)
class Basis:
    """A class fitted to one domain: x ↦ its standardised straight columns, then its curved ones."""

    name: str
    scaler: Scaler
    curves: Sequence[Curves] = ()
    transform: Function | None = None

    @property
    def curved(self) -> Array:
        """For each column, 1 if it is curved and 0 if it is straight."""
        return np.repeat([0.0, 1.0], [len(self.scaler.mean), sum(c.width for c in self.curves)])

    def __call__(self, x: Array) -> Array:
        z = self.scaler(x if self.transform is None else self.transform(x))
        return np.hstack([z, *(curve(z) for curve in self.curves)]) if self.curves else z

    def combine(self, x: Array, coefficients: Array) -> Array:
        """The columns at x times the coefficients, without holding all the columns at once."""
        blocks = row_blocks(len(x), len(coefficients))
        return np.vstack([self(x[rows]) @ coefficients for rows in blocks])


ClassSpec = str | Transformer | Function
# For a number of features: how many curved columns, and the makers of their blocks.
Recipe = Callable[[int], tuple[int, list[Callable[[Array], Curves]]]]


def _polynomial(degree: int) -> Recipe:
    return lambda d: (Polynomials.size(d, degree), [partial(Polynomials, degree=degree)])


def _spline(features: int, pieces: int = 6) -> tuple[int, list[Callable[[Array], Curves]]]:
    return Splines.size(features, pieces), [partial(Splines, pieces=pieces)]


def _nonparametric(features: int) -> tuple[int, list[Callable[[Array], Curves]]]:
    if features == 1:
        return _spline(1, pieces=24)
    # The splines share a budget of columns, so wide domains get coarser ones, then none.
    pieces = min(8, 400 // features - 2)
    size, makers = _spline(features, pieces) if pieces > 0 else (0, [])
    return size + Bumps.MAX_WIDTH, [*makers, Bumps]


CLASSES: dict[str, Recipe] = {
    "constant": lambda _: (0, []),
    "linear": lambda _: (0, []),
    "quadratic": _polynomial(2),
    "cubic": _polynomial(3),
    "spline": _spline,
    "nonparametric": _nonparametric,
}


def class_size(name: str, features: int) -> int:
    """The most columns that a named class needs for so many features."""
    return 0 if name == "constant" else features + CLASSES[name](features)[0]


def check_class(spec: ClassSpec, features: int, argument: str) -> None:
    """Refuse an unknown or oversized class before any work is done."""
    if hasattr(spec, "transform") or callable(spec):
        return
    check_choice(argument, spec, [*CLASSES, "auto"])
    name = "linear" if spec == "auto" else str(spec)
    _check_size(class_size(name, features), f"{argument}={spec!r} with {features} features")


def _check_size(columns: int, what: str) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"{what} needs {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Choose a smaller class, or pass a transformer such as PCA."
        )


def make_basis(spec: str, examples: Sequence[Array]) -> Basis:
    """Fit a named class to all the examples of its domain. No label is needed."""
    if spec == "constant":
        return Basis(spec, Scaler(np.empty(0), np.empty(0)), transform=lambda x: x[:, :0])
    scaler = Scaler.of(examples)
    _, makers = CLASSES[spec](len(scaler.mean))
    if not makers:
        return Basis(spec, scaler)
    sample = scaler(np.vstack([x[seeded_rows(len(x), SAMPLE_ROWS)] for x in examples]))
    return Basis(spec, scaler, [make(sample) for make in makers])


def custom_basis(
    spec: Transformer | Function,
    examples: Sequence[Array],
    labels: tuple[Array, Array],
    argument: str,
) -> Basis:
    """A function's columns are standardised; a transformer's keep their relative scale."""
    if isinstance(spec, Basis):  # such as a world's, which is fitted already
        return spec
    x = np.vstack(examples)
    if hasattr(spec, "transform"):
        name, function = type(spec).__name__, _fitted(spec, x, labels).transform
    else:
        name, function = getattr(spec, "__name__", "function"), spec
    transform = partial(_checked_output, function, f"the output of {argument}")
    width = transform(x[:2]).shape[1]
    _check_size(width, f"{argument}={name}")
    scaler = Scaler.of([transform(x[rows]) for rows in row_blocks(len(x), width)])
    return Basis(name, scaler.pooled() if hasattr(spec, "transform") else scaler, (), transform)


def _fitted(transformer: Any, x: Array, labels: tuple[Array, Array]) -> Any:
    """A clone, fitted to every example, or to the labeled ones if it cannot do without labels."""
    from sklearn.base import clone

    try:
        return clone(transformer).fit(x.copy())
    except TypeError, ValueError:  # scikit-learn's tags do not say which transformers need y.
        x, y = labels
        if not len(y):
            raise
        return clone(transformer).fit(x, y[:, 0] if y.shape[1] == 1 else y)


def _checked_output(function: Callable[[Array], Any], name: str, x: Array) -> Array:
    # A copy, because a function may work in place.
    columns = function(np.array(x, dtype=float))
    matrix = as_matrix(columns.toarray() if hasattr(columns, "toarray") else columns, name)
    check_same("rows", {name: len(matrix), "its input": len(x)})
    return matrix

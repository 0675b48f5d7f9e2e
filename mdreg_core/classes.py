"""Function classes 𝒜 and ℬ (Section 2.1), each as the span of 1 and some feature columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Protocol

import numpy as np

from mdreg_core.few_labels.adaptive import RankCurves
from mdreg_core.few_labels.fences import Fences
from mdreg_core.numerics.arrays import Array, Function, row_blocks, sample_rows
from mdreg_core.numerics.checks import as_matrix, check_choice, check_same
from mdreg_core.numerics.columns import CURVED, STRAIGHT, Kernels, Polynomials, Splines
from mdreg_core.numerics.scaling import Scaler

MAX_COLUMNS = 2_000
SAMPLE_ROWS = 5_000  # Knots and centres come from this many examples at most.
KERNELS = 100
SPLINE_BUDGET = 400  # The columns that the splines of "nonparametric" share.


class Transformer(Protocol):
    """A scikit-learn transformer."""

    def fit(self, X: Any, /) -> Any: ...
    def transform(self, X: Any, /) -> Any: ...


class CurvedColumns(Protocol):
    """A block of columns, as a function of the standardised features."""

    width: int

    def __call__(self, z: Array) -> Array: ...


@dataclass(frozen=True)
class Basis:
    """A class fitted to one domain: x ↦ its standardised straight columns, then its curved ones."""

    name: str
    scaler: Scaler
    curves: Sequence[CurvedColumns] = ()
    transform: Function | None = None
    borrowed: int = 0  # The last so many features are a shared domain's, and only enter curves.

    @cached_property
    def kinds(self) -> Array:
        """For each column, `STRAIGHT` or its kind of curve."""
        straight = np.full(len(self.scaler.mean) - self.borrowed, STRAIGHT)
        curved = (getattr(c, "kinds", np.full(c.width, CURVED)) for c in self.curves)
        return np.concatenate([straight, *curved])

    def straight(self, x: Array) -> Array:
        return self.scaler(x if self.transform is None else self.transform(x))

    def __call__(self, x: Array) -> Array:
        z = self.straight(x)
        own = z[:, : z.shape[1] - self.borrowed]
        return np.hstack([own, *(curve(z) for curve in self.curves)]) if self.curves else own

    def combine(self, x: Array, slopes: Array) -> Array:
        """The columns at x times the slopes, without holding all the columns at once."""
        if not len(x) or not slopes.any():
            return np.zeros((len(x), slopes.shape[1]))
        return np.vstack([self(x[rows]) @ slopes for rows in row_blocks(len(x), len(slopes))])


ClassSpec = str | Transformer | Function
Makers = list[Callable[[Array], CurvedColumns]]
# For a number of features: how many curved columns, and the makers of their blocks.
Recipe = Callable[[int], tuple[int, Makers]]


def _polynomial(degree: int) -> Recipe:
    return lambda d: (Polynomials.size(d, degree), [partial(Polynomials, degree=degree)])


def _spline(features: int, pieces: int = 6) -> tuple[int, Makers]:
    return Splines.size(features, pieces), [partial(Splines, pieces=pieces)]


def _nonparametric(features: int) -> tuple[int, Makers]:
    if features == 1:
        return _spline(1, pieces=24)
    pieces = min(8, SPLINE_BUDGET // features - 2)
    size, makers = _spline(features, pieces) if pieces > 0 else (0, [])
    return size + KERNELS, [*makers, partial(Kernels, most=KERNELS)]


CLASSES: dict[str, Recipe] = {
    "constant": lambda _: (0, []),
    "linear": lambda _: (0, []),
    "quadratic": _polynomial(2),
    "cubic": _polynomial(3),
    "spline": _spline,
    "nonparametric": _nonparametric,
}
ADAPTIVE = "auto"  # The default of `fit`. It is not the paper's: see few_labels/adaptive.py.


def class_size(name: str, features: int) -> int:
    """The columns that count towards `MAX_COLUMNS`. The adaptive class's few curves do not."""
    if name == ADAPTIVE:
        return features
    return 0 if name == "constant" else features + CLASSES[name](features)[0]


def check_class(spec: ClassSpec, features: int, argument: str) -> None:
    """Refuse an unknown or oversized class before any work is done."""
    if hasattr(spec, "transform") or callable(spec):
        return
    check_choice(argument, spec, [ADAPTIVE, *CLASSES])
    _check_size(class_size(str(spec), features), f"{argument}={spec!r} with {features} features")


def _check_size(columns: int, what: str) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"{what} needs {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Choose a smaller class, or pass a transformer such as PCA."
        )


def make_basis(
    name: str,
    examples: Sequence[Array],
    labels: tuple[Array, Array] | None = None,
    borrowed: int = 0,
) -> Basis:
    """Fit a named class to all the examples of its domain. Only the adaptive one reads labels."""
    if name == "constant":
        return Basis(name, Scaler(np.empty(0), np.empty(0)), transform=lambda x: x[:, :0])
    if name == ADAPTIVE:
        sample = sample_rows(examples, SAMPLE_ROWS)
        fences = Fences.of(sample, labels)
        scaler = Scaler.of([sample := fences(sample)])
        known = labels and (scaler(fences(labels[0])), labels[1])
        curves = RankCurves(scaler(sample), known, borrowed)
        return Basis(name, scaler, [curves] if curves.width else [], fences, borrowed)
    scaler = Scaler.of(examples)
    _, makers = CLASSES[name](len(scaler.mean))
    sample = scaler(sample_rows(examples, SAMPLE_ROWS)) if makers else np.empty(0)
    return Basis(name, scaler, [make(sample) for make in makers], None, borrowed)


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

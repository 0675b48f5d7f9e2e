"""Choosing a function class for the labels at hand (class1="auto")."""

from collections.abc import Sequence

from mdreg_core.classes import SAMPLE_ROWS, Basis, class_size, make_basis
from mdreg_core.numerics.arrays import Array, seeded_rows
from mdreg_core.numerics.ridge import ridge

CANDIDATES = ("quadratic", "spline", "nonparametric")
MAX_CANDIDATE_COLUMNS = 400


def choose_basis(examples: Sequence[Array], x: Array, y: Array) -> Basis:
    """Start from the linear class, and move on only for a clear gain in leave-one-out error."""
    rows = seeded_rows(len(x), SAMPLE_ROWS)
    x, y = x[rows], y[rows]
    best = make_basis("linear", examples)
    best_fit = ridge(best(x), y)
    for name in CANDIDATES:
        if class_size(name, x.shape[1]) <= MAX_CANDIDATE_COLUMNS:
            basis = make_basis(name, examples)
            fit = ridge(basis(x), y)
            if fit.beats(best_fit):
                best, best_fit = basis, fit
    return best

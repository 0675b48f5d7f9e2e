"""The digits page's settings, and the outcomes that its panels share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Annotated

from mdreg_core.classes import class_size
from mdreg_core.digits import (
    HANDWRITING_SHARES,
    Classifiers,
    Outcome,
    Row,
    Split,
    load_view,
    split_rows,
)
from mdreg_widgets.kit import Choice, Seed, Steps

VIEW_NAMES = {
    "pixels": "pixels",
    "fourier": "Fourier",
    "profiles": "profiles",
    "karhunen-loeve": "Karhunen",
    "zernike": "Zernike",
    "morphology": "morphology",
}
VIEW_OPTIONS = {
    "pixels": "240 pixels",
    "fourier": "76 Fourier coefficients",
    "profiles": "216 profile correlations",
    "karhunen-loeve": "64 Karhunen–Loève scores",
    "zernike": "47 Zernike moments",
    "morphology": "6 morphological features",
}
CLASS_OPTIONS = {name: name for name in ("linear", "quadratic", "spline", "nonparametric")}
LABEL_COUNTS = (0, 10, 20, 30, 50, 100, 200, 300)
MAX_LIVE_COLUMNS = 1_000  # in both classes together; with more, a fit takes many seconds
_MAX_REMEMBERED = 500


@dataclass(frozen=True)
class Trial:
    labels1: Annotated[int, Steps("Labels in view 1", "L₁", LABEL_COUNTS)] = 50
    labels2: Annotated[int, Steps("Labels in view 2", "L₂", LABEL_COUNTS)] = 50
    pairs: Annotated[int, Steps("Unlabeled pairs", "U", (10, 30, 100, 300, 600, 900))] = 900
    view1: Annotated[str, Choice("View 1", VIEW_OPTIONS)] = "pixels"
    view2: Annotated[str, Choice("View 2", VIEW_OPTIONS)] = "fourier"
    class1: Annotated[str, Choice("Class for view 1", CLASS_OPTIONS)] = "linear"
    class2: Annotated[str, Choice("Class for view 2", CLASS_OPTIONS)] = "linear"
    seed: Annotated[int, Seed()] = 0

    @property
    def names(self) -> tuple[str, str]:
        if self.view1 == self.view2:
            return "view 1", "view 2"
        return VIEW_NAMES[self.view1], VIEW_NAMES[self.view2]

    @property
    def is_linear(self) -> bool:
        return self.class1 == self.class2 == "linear"

    def has_labels(self, row: Row) -> bool:
        return all((self.labels1, self.labels2)[domain - 1] for domain in row.labels)


view = cache(load_view)
# A plain dict, because a panel asks whether an outcome is known without waiting for it.
_outcomes: dict[tuple[Trial, Row], Outcome] = {}
# What each row showed last. It stays up, marked as stale, until the new fit is done.
latest: dict[Row, Outcome] = {}


@lru_cache(maxsize=16)
def split(seed: int) -> Split:
    return split_rows(view("pixels")[1], HANDWRITING_SHARES, seed)


def obstacle(trial: Trial) -> str:
    """Why there is nothing to show, or an empty string."""
    if not trial.labels1 and not trial.labels2:
        return "With no labels in either view there is nothing to fit: pairs never name a digit."
    sizes = [
        class_size(kind if labels else "linear", view(name)[0].shape[1])
        for labels, name, kind in (
            (trial.labels1, trial.view1, trial.class1),
            (trial.labels2, trial.view2, trial.class2),
        )
    ]
    if sum(sizes) > MAX_LIVE_COLUMNS:
        return (
            f"These classes need {sizes[0]:,} columns for view 1 and {sizes[1]:,} for view 2, and "
            f"this page fits {MAX_LIVE_COLUMNS:,} in all. Choose a smaller class, or a narrower "
            f"view such as the {VIEW_OPTIONS['morphology']}."
        )
    return ""


def outcomes(trial: Trial, rows: Sequence[Row]) -> dict[Row, Outcome]:
    """Rows that are asked for together share their work."""
    needs = {row: _needed(trial, row) for row in rows}
    for needed in dict.fromkeys(needs.values()):
        missing = [row for row in rows if needs[row] == needed and (needed, row) not in _outcomes]
        for row, outcome in _classifiers(needed).outcomes(missing) if missing else ():
            _outcomes[needed, row] = outcome
    found = {row: _outcomes[needed, row] for row, needed in needs.items()}
    while len(_outcomes) > _MAX_REMEMBERED:
        del _outcomes[next(iter(_outcomes))]
    latest.update(found)
    return found


@lru_cache(maxsize=3)  # those with view 1's labels, with view 2's, and with both
def _classifiers(trial: Trial) -> Classifiers:
    (x1, digit), (x2, _) = view(trial.view1), view(trial.view2)
    rows = split(trial.seed).first(trial.labels1, trial.labels2, trial.pairs)
    return Classifiers((x1, x2), digit, rows, (trial.class1, trial.class2))


def is_quick(trial: Trial, row: Row) -> bool:
    """Whether the outcome is known already, or is one linear fit in one domain."""
    is_plain = trial.is_linear and row.labels == row.inputs and len(row.labels) == 1
    return is_plain or (_needed(trial, row), row) in _outcomes


def _needed(trial: Trial, row: Row) -> Trial:
    """Only what the row depends on, so that moving L₁ leaves the rows of view 2's labels known."""
    needed = Trial(**{name: getattr(trial, name) for name in Trial.__dataclass_fields__})
    if 1 not in row.labels:
        needed = replace(needed, labels1=0, class1="linear")
    if 2 not in row.labels:
        needed = replace(needed, labels2=0, class2="linear")
    return needed

"""What each column is for: the target, domain 1, domain 2, or nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdreg_widgets.files.features import MAX_CATEGORIES
from mdreg_widgets.files.stacking import FILE_COLUMN

_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|no\.?|nr\.?|#)$|^id[\W_]"
    r"|^(index|row|case|patient|participant|respondent|subject|sample|record|serial)"
    r"([\W_]?number)?$)|[a-z]I[Dd]$"
)
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}|\d{1,2}:\d\d|\d{1,2}[- ]\w{3,9}[- ]\d{2,4}")
_TARGET = re.compile(r"y|target|label|outcome|response", re.I)
_LIKELY_TARGET = re.compile(r"(^|[\W_])(class|price|value|quality|count|score|rating)$", re.I)


@dataclass(frozen=True)
class Roles:
    target: str
    domain1: tuple[str, ...]
    domain2: tuple[str, ...]
    classify: bool


def reason_to_leave_out(column: pd.Series) -> str:
    """Why a column would not help to predict, or "" if it might."""
    values, name = column.dropna(), str(column.name)
    if values.empty:
        return "empty"
    distinct = values.nunique()
    if name == FILE_COLUMN:
        return "names the file"
    if distinct == 1:
        return "always the same"
    is_number = values.dtype.kind in "if"
    if is_number and np.any(values % 1 != 0):
        return ""
    # An identifier comes again where a person has several rows.
    if _IDENTIFIER.search(name) and distinct > min(len(values) / 2, MAX_CATEGORIES):
        return "an identifier"
    if is_number:
        counts_rows = len(values) >= 10 and np.mean(np.diff(np.sort(values)) == 1) > 0.9
        return "an identifier" if counts_rows else ""
    if all(_DATE.match(text) for text in values.head(20)):
        return "dates or times"
    if 2 * distinct > len(values) and distinct > 5:
        return "an identifier or free text"
    return "too many categories" if distinct > MAX_CATEGORIES else ""


def is_class(target: pd.Series) -> bool:
    return target.dtype.kind not in "if" or target.nunique() == 2


def guess_target(table: pd.DataFrame, usable: Sequence[str]) -> str:
    """The column that is missing alone, from the rows that have all the others.

    The three sets are symmetrical, so among equals the name decides, and then the most gaps:
    labels are scarcer than pairs.
    """
    filled = table[list(usable)].notna().to_numpy()
    together = _correlations(filled)
    in_pattern = together.min(axis=1) < _least_opposition(len(table))
    alone = together.max(axis=1) < 0.8

    def merit(at: int) -> tuple[object, ...]:
        name, fits = usable[at], bool(in_pattern[at] and alone[at])
        gaps = int((~filled[:, at]).sum())
        return (
            bool(_TARGET.fullmatch(name)) and (fits or gaps > 0 or name not in "yY"),
            fits,
            gaps * fits,
            bool(_TARGET.fullmatch(name) or _LIKELY_TARGET.search(name)),
            at,
        )

    return usable[max(range(len(usable)), key=merit)]


def guess_domains(table: pd.DataFrame, usable: Sequence[str], target: str) -> Mapping[str, int]:
    """Each column's domain, from its gaps in the labeled rows; 0 if it goes with both.

    Where the gaps say nothing, the left half of the columns is domain 1.
    """
    names = [name for name in usable if name != target]
    if len(names) < 2:
        return dict.fromkeys(names, 1)
    filled = table.loc[table[target].notna(), names].notna().to_numpy()
    together = _correlations(filled)
    never_labeled = 20 * filled.sum(axis=0) <= len(filled)
    if together.min() < _least_opposition(len(filled)):
        first, second = filled.T[sorted(np.unravel_index(together.argmin(), together.shape))]
        in1, in2 = filled[first & ~second].mean(axis=0), filled[second & ~first].mean(axis=0)
        domains = np.where(np.minimum(in1, in2) > 0.5, 0, np.where(in1 >= in2, 1, 2))
    elif 0 < never_labeled.sum() < len(names):
        domains = np.where(never_labeled, 2, 1)
    else:
        domains = np.where(2 * np.arange(len(names)) < len(names), 1, 2)
    if 2 in domains and domains[np.flatnonzero(domains)[0]] == 2:
        domains = -domains % 3  # domain 1 is the one further left
    return dict(zip(names, domains.tolist(), strict=True))


def _correlations(filled: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How alike each two columns' gaps are, from −1 to 1; 0 on the diagonal."""
    ones = filled.astype(np.float32)
    rows = max(len(filled), 1)
    share = filled.sum(axis=0) / rows
    covariance = (ones.T @ ones).astype(float) / rows - np.outer(share, share)
    spread = np.sqrt(np.outer(share * (1 - share), share * (1 - share)))
    result: NDArray[np.float64] = covariance / np.where(spread > 0, spread, np.inf)
    np.fill_diagonal(result, 0)
    return result


def _least_opposition(rows: int) -> float:
    """Stray gaps rarely correlate below this."""
    return -min(0.4, 4 / max(rows, 1) ** 0.5)

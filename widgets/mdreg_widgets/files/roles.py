"""What each column is for: the target, one of the domains, shared by them all, or nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import seeded_rows
from mdreg_core.tables import MAX_CATEGORIES, find_blocks
from mdreg_widgets.files.stacking import FILE_COLUMN

LEFT_OUT, SHARED = 0, -1  # a column's role, unless it is the number of a domain
CONSTANT, RARE = "always the same", "filled in few rows"
_RARE_SHARE = 0.2
_JUDGED_ROWS = 100_000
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
    blocks: tuple[tuple[str, ...], ...]
    shared: tuple[str, ...] = ()
    classify: bool = False

    @classmethod
    def of(cls, target: str, domains: Mapping[str, int], classify: bool) -> Roles:
        def having(role: int) -> tuple[str, ...]:
            return tuple(name for name, each in domains.items() if each == role)

        numbers = sorted({*domains.values()} - {LEFT_OUT, SHARED})
        return cls(target, tuple(map(having, numbers)), having(SHARED), classify)


def reason_to_leave_out(column: pd.Series) -> str:
    """Why a column would not help to predict, or "" if it might."""
    values, name = column.dropna(), str(column.name)
    if values.empty:
        return "empty"
    if name == FILE_COLUMN:
        return "names the file"
    if (np.asarray(values) == values.iloc[0]).all():
        return CONSTANT
    values = values.head(_JUDGED_ROWS)
    distinct = values.nunique()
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


def reasons_to_leave_out(table: pd.DataFrame) -> dict[str, str]:
    """`reason_to_leave_out` for each column, or that only a few rows of any kind have it."""
    reasons = {name: reason_to_leave_out(table[name]) for name in table.columns}
    names = [name for name, reason in reasons.items() if not reason]
    table = table.iloc[seeded_rows(len(table), _JUDGED_ROWS)]
    filled = table[names].notna().to_numpy(bool)
    is_rare = filled.mean(axis=0) < _RARE_SHARE
    if is_rare.any() and not is_rare.all():
        # A scarce label or source is nearly full in its own kind of row. A comment is not.
        common = filled[:, ~is_rare]
        shown = find_blocks(common, np.ones(len(table), bool)).shown(common)
        kinds = pd.DataFrame(shown).assign(file=_files(table).array)
        kind = kinds.groupby(list(kinds.columns), dropna=False).ngroup().to_numpy()
        for at in np.flatnonzero(is_rare):
            cells = np.bincount(kind, filled[:, at])
            if 2 * cells[2 * cells >= np.bincount(kind)].sum() < cells.sum():
                reasons[names[at]] = RARE
    return reasons


def strangers(table: pd.DataFrame, target: str, reasons: Mapping[str, str]) -> dict[str, str]:
    """Among three files or more, the columns that only one has, and there without a label."""
    if _files(table).nunique() < 3 or len(labeled := files_with(table, target)) < 2:
        return {}
    found = {name: files_with(table, name) for name, reason in reasons.items() if not reason}
    lone = [name for name, files in found.items() if len(files) == 1 and not files & labeled]
    return dict.fromkeys(lone, "in one file only")


def files_with(table: pd.DataFrame, name: str) -> set[str]:
    return set(_files(table)[table[name].notna()].unique()) if name in table else set()


def _files(table: pd.DataFrame) -> pd.Series:
    return table[FILE_COLUMN] if FILE_COLUMN in table else pd.Series(False, table.index)


def placeholders(table: pd.DataFrame, target: str) -> dict[str, str]:
    """The files whose target is one word throughout, such as "pending", which no other file has."""
    if table[target].dtype.kind in "if":
        return {}
    values = table[target].dropna().groupby(_files(table)).unique()
    classes = {value for each in values if len(each) > 1 for value in each}
    lone = {str(file): each[0] for file, each in values.items() if len(each) == 1}
    return {file: word for file, word in lone.items() if classes and word not in classes}


def is_class(target: pd.Series) -> bool:
    return target.dtype.kind not in "if" or target.nunique() == 2


def guess_target(table: pd.DataFrame, reasons: Mapping[str, str], likely: str | None = None) -> str:
    """The column that is missing alone, from the rows that have all the others.

    The three sets are symmetrical, so among equals the name decides, and then the most gaps:
    labels are scarcer than pairs.
    """
    names = [
        name
        for name, reason in reasons.items()
        if not reason
        or (reason == RARE and (table[name].dtype.kind in "if" or _TARGET.fullmatch(name)))
    ] or list(reasons)
    filled = table[names].notna()
    gaps = len(table) - filled.sum().to_numpy()
    together = _correlations(filled.to_numpy())
    fits = (together.min(axis=1) < _least_opposition(len(table))) & (together.max(axis=1) < 0.8)
    lacks = ~filled.groupby(_files(table)).any().to_numpy()
    asked_for = lacks[lacks.sum(axis=1) == 1].any(axis=0)  # all that some file lacks

    def merit(at: int) -> tuple[object, ...]:
        name, is_named = names[at], bool(_TARGET.fullmatch(names[at]))
        return (
            is_named and (gaps[at] > 0 or name not in "yY"),
            name == likely,
            asked_for[at],
            gaps[at] * (fits[at] or asked_for[at]),
            is_named or bool(_LIKELY_TARGET.search(name)),
            at,
        )

    return names[max(range(len(names)), key=merit)]


def guess_domains(table: pd.DataFrame, target: str, reasons: Mapping[str, str]) -> dict[str, int]:
    """Each usable column's domain, counted from 1, or `SHARED`."""
    names = [name for name, reason in reasons.items() if not reason and name != target]
    if len(names) < 2:
        return dict.fromkeys(names, 1)
    found = find_blocks(table[names].notna().to_numpy(), table[target].notna().to_numpy())
    groups = {SHARED: found.shared} | dict(enumerate(found.blocks, 1))
    return {names[at]: role for role, columns in groups.items() for at in columns}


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

"""Columns as people hold them (numbers, text, categories, booleans) as numbers, with their gaps."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array

MAX_CATEGORIES = 30  # the rarer categories of a column count as one


def as_cells(values: Any) -> NDArray[Any]:
    """An array with None for a masked cell. Beside text, numpy would make a NaN the text "nan"."""
    if np.ma.is_masked(values):
        numbers = values.dtype.kind in "biuf"
        return np.asarray(np.where(values.mask, np.nan if numbers else None, values.data))
    array = np.asarray(values)
    return np.asarray(values, dtype=object) if array.dtype.kind in "UST" else array


def missing(values: Any) -> NDArray[np.bool_]:
    """Where a table or a column holds NaN, None, pandas' NA or a masked cell."""
    if hasattr(values, "isna"):
        return np.asarray(values.isna())
    cells = as_cells(values)
    if cells.dtype != object:
        return np.asarray(cells != cells)
    known = (cell is not None and str(cell == cell) == "True" for cell in cells.flat)
    return ~np.fromiter(known, dtype=bool, count=cells.size).reshape(cells.shape)


def one_hot(labels: Any, classes: Sequence[Hashable]) -> Array:
    """A column of 0 and 1 for each class, and a row of NaN for a missing label."""
    return _indicators(_codes(labels, classes), len(classes))


def listed(names: Iterable[Hashable], most: int = 4) -> str:
    """Such as: 'a', 'b', 'c', 'd' and 3 more."""
    shown = [repr(name) for name in names]
    return ", ".join(shown[:most]) + f" and {len(shown) - most:,} more" * (len(shown) > most)


@dataclass(frozen=True)
class Encoded:
    """A table as numbers, in pieces side by side, so that its own arrays need no copy."""

    pieces: Sequence[NDArray[Any]]

    def __getitem__(self, rows: NDArray[np.intp | np.bool_] | slice) -> Array:
        return np.hstack([piece[rows] for piece in self.pieces], dtype=float)

    @property
    def filled(self) -> NDArray[np.bool_]:
        return np.hstack([~np.isnan(piece) for piece in self.pieces])


@dataclass(frozen=True)
class Encoding:
    """The columns of a training table. A table without names has its positions for names."""

    names: tuple[Hashable, ...]
    named: bool
    categories: dict[int, tuple[Hashable, ...]]  # by position; none for a column of no use

    @classmethod
    def of(cls, table: Any) -> Encoding:
        names, columns = _columns(table)
        found = {at: _categories(column) for at, column in enumerate(columns)}
        categories = {at: each for at, each in found.items() if each is not None}
        return cls(tuple(names), hasattr(table, "columns"), categories)

    def __call__(self, table: Any) -> Encoded:
        """The table as numbers, a category as its position, and NaN for a gap."""
        plain = isinstance(table, np.ndarray) and table.dtype == float and not self.categories
        if plain and table.shape[1:] == (len(self.names),) and not np.isinf(table).any():
            return Encoded([as_cells(table)])
        names, columns = _columns(table)
        if self.named and hasattr(table, "columns"):
            by_name = dict(zip(names, columns, strict=True))
            if absent := [name for name in self.names if name not in by_name]:
                raise ValueError(
                    f"X lacks the columns {listed(absent)}, and has {listed(names)}. "
                    "Add a column that was not measured as NaN."
                )
            columns = [by_name[name] for name in self.names]
        elif len(names) != len(self.names):
            raise ValueError(f"X has {len(names)} columns, but had {len(self.names)} in training")
        return Encoded([self._encoded(at, column)[:, None] for at, column in enumerate(columns)])

    def _encoded(self, at: int, column: Any) -> NDArray[Any]:
        if at not in self.categories:
            return as_numbers(column, f"The column {self.names[at]!r}")
        kinds = self.categories[at]
        return _codes(column, kinds) if kinds else np.full(len(column), np.nan)

    def positions(self, columns: Any, argument: str) -> tuple[int, ...]:
        """Columns by name, or by position unless the table's own names are numbers."""
        known = {name: at for at, name in enumerate(self.names)}
        if all(name == at or not isinstance(name, int) for name, at in known.items()):
            known |= {at: at % len(known) for at in range(-len(known), len(known))}
        chosen = [columns] if np.isscalar(columns) else list(columns)
        if unknown := [name for name in chosen if isinstance(name, bool) or name not in known]:
            raise ValueError(
                f"{argument} lists {listed(unknown)}, but X's columns are {listed(self.names, 12)}"
            )
        return tuple(sorted({known[name] for name in chosen}))

    @property
    def feature_names(self) -> list[Hashable]:
        return [
            name if kind is None else f"{name} = {kind}"
            for at, name in enumerate(self.names)
            for kind in self._featured(at) or (None,)
        ]

    def sources(self, columns: Iterable[int]) -> list[int]:
        """For each feature of these columns, the column that it comes from."""
        return [at for at in columns for _ in self._featured(at) or [at]]

    def features(self, values: Array, columns: Sequence[int]) -> Array:
        """These columns of encoded rows, with a feature of 0 and 1 for each category."""
        sources = np.array(self.sources(columns))
        features = values.take(sources, axis=1)
        for at in self.categories.keys() & columns:
            each = _indicators(values[:, at], len(self.categories[at]))
            # Of two categories the second stands for both, and an unseen one lies between them.
            features[:, sources == at] = (np.diff(each) + 1) / 2 if each.shape[1] == 2 else each
        return features

    def _featured(self, column: int) -> tuple[Hashable, ...]:
        categories = self.categories.get(column, ())
        return categories[1:] if len(categories) == 2 else categories


def as_numbers(column: Any, name: str) -> NDArray[Any]:
    """Numbers, with NaN for each kind of gap. An error starts with `name`."""
    cells = as_cells(column)
    if cells.dtype.kind in "cmM":
        raise ValueError(f"{name} has the type {cells.dtype}. Make it real numbers, or drop it.")
    try:
        gapped = np.where(missing(column), np.nan, cells) if cells.dtype == object else cells
        numbers = gapped if gapped.dtype.kind in "biuf" else gapped.astype(float)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name} must hold numbers: {error}") from None
    if np.isinf(numbers).any():
        raise ValueError(f"{name} holds infinity. Mark a gap with NaN.")
    return numbers


def _columns(table: Any) -> tuple[list[Hashable], list[Any]]:
    if hasattr(table, "columns"):
        names = list(table.columns)
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(f"X has more than one column called {listed(twice)}")
        return names, [table[name] for name in names]
    cells = as_cells(table)
    if cells.ndim != 2:
        raise ValueError(f"X must have rows and columns, but its shape is {cells.shape}")
    return list(range(cells.shape[1])), list(cells.T)


def _categories(column: Any) -> tuple[Hashable, ...] | None:
    """The commonest categories. None for numbers, and () for no value or only identifiers."""
    if missing(column[::100]).all() and missing(column).all():  # the first test is quicker
        return ()
    if getattr(column.dtype, "kind", "O") in "biufcmM":
        return None
    declared = str(column.dtype) == "category"
    known = as_cells(column)[~missing(column)].tolist()
    if not declared and not any(isinstance(cell, str) for cell in known):
        return None
    counts = Counter(known)
    numerals = sum(str(each).strip("+- ").replace(".", "", 1).isdigit() for each in counts)
    if not declared and numerals > max(MAX_CATEGORIES, len(counts) / 2):
        return None  # numbers held as text, among which a word is an error
    kept = [each for each in counts if counts[each] > 1 or len(counts) <= MAX_CATEGORIES]
    commonest = sorted(kept, key=lambda each: (-counts[each], str(each)))[:MAX_CATEGORIES]
    return tuple(sorted(commonest, key=str))


def _codes(column: Any, categories: Sequence[Hashable]) -> Array:
    """Each cell's position among the categories: −1 if it is none of them, NaN if it is missing."""
    position = {category: at for at, category in enumerate(categories)}
    known, codes = ~missing(column), np.full(len(column), np.nan)
    codes[known] = [position.get(cell, -1) for cell in as_cells(column)[known].tolist()]
    return codes


def _indicators(codes: Array, count: int) -> Array:
    return np.where(np.isnan(codes)[:, None], np.nan, codes[:, None] == np.arange(count))

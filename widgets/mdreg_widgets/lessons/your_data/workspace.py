"""One visitor's data and choices. Files are held in memory, and nowhere else."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from mdreg_widgets.files import roles
from mdreg_widgets.files.hiding import labeled_pairs
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.reader import ReadOptions, parse_table
from mdreg_widgets.files.stacking import stack_tables
from mdreg_widgets.files.wording import listed, quoted
from mdreg_widgets.lessons.your_data import example

MAX_UPLOAD_BYTES = 50 * 2**20
MAX_FILES = 4  # the three sets, and rows to predict
MAX_COLUMNS = 1_000
LEAST_TO_SPLIT = 50  # fewer rows leave too few hidden labels to score


@dataclass(frozen=True)
class Upload:
    """Files by name, and how to read them. No files means the example."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    options: ReadOptions = field(default_factory=ReadOptions)

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))


class Workspace:
    def __init__(self) -> None:
        self.version = 0  # counts changes, so that results can be kept until the next
        self.use_example()

    def use_example(self) -> None:
        self._adopt(Upload(), example.diabetes(), [], [])

    def load(self, upload: Upload) -> None:
        """Take on an upload. If it is refused, the earlier table and choices stay."""
        try:
            _check_limits(upload)
            tables = {name: _read(name, upload) for name in upload.files}
            table = stack_tables(tables)
            if table.shape[1] > MAX_COLUMNS:
                raise TableError(
                    f"The table has {table.shape[1]:,} columns; this page takes {MAX_COLUMNS:,}."
                )
            if table.shape[1] == 1:
                raise TableError(
                    f"Found only one column, {quoted(table.columns[0])}. Choose the separator.",
                    option="separator",
                )
        except TableError as error:
            self.refusal: TableError | None = error
            self.refused: Upload | None = upload if error.option else None
            return
        notes = [
            f"{quoted(name)}: {note}" if len(tables) > 1 else note
            for name, each in tables.items()
            for note in each.attrs["notes"]
        ]
        sheets = next(iter(tables.values())).attrs["sheets"]
        table.attrs = {}
        self._adopt(upload, table, notes + _unmatched(tables), sheets)

    def _adopt(
        self, upload: Upload, table: pd.DataFrame, notes: list[str], sheets: list[str]
    ) -> None:
        reread = bool(upload.files) and upload.files is self.upload.files
        same_columns = reread and list(table.columns) == list(self.table.columns)
        self.upload: Upload = upload
        self.table: pd.DataFrame = table
        self.notes, self.sheets = notes, sheets
        self.refusal = self.refused = None
        self.reasons = {str(name): roles.reason_to_leave_out(table[name]) for name in table}
        if not same_columns:
            self.forget_choices()
        self._settle()

    def forget_choices(self) -> None:
        self._target: str | None = None
        self._classify: bool | None = None
        self._split: bool | None = None
        self._domains: dict[str, int] = {}

    def choose(
        self,
        *,
        target: str | None = None,
        classify: bool | None = None,
        split: bool | None = None,
        domains: Mapping[str, int] | None = None,
    ) -> None:
        """Overrule guesses. A domain is 1, 2, or 0 to leave the column out."""
        if target is not None:
            self._target, self._classify = target, None
        self._classify = self._classify if classify is None else classify
        self._split = self._split if split is None else split
        self._domains |= domains or {}
        self._settle()

    def _settle(self) -> None:
        """Guess whatever the user has not chosen."""
        table = self.table
        usable = [name for name, reason in self.reasons.items() if not reason]
        target = self._target or roles.guess_target(table, usable or list(self.reasons))
        self.guessed = dict(roles.guess_domains(table, usable, target))
        if not self.upload.files:
            self.guessed = {name: 1 if name in example.EXAMINATION else 2 for name in self.guessed}
        self.domains = dict.fromkeys(self.reasons, 0) | self.guessed | self._domains
        domain1, domain2 = (
            tuple(name for name, at in self.domains.items() if at == domain and name != target)
            for domain in (1, 2)
        )
        classify = roles.is_class(table[target]) if self._classify is None else self._classify
        self.roles = roles.Roles(target, domain1, domain2, classify)

        self.complete_rows = complete = int(labeled_pairs(table, target, domain1, domain2).sum())
        self.can_split = complete >= LEAST_TO_SPLIT
        # Rows without a label are rows to predict, which deserve every label there is.
        is_complete = complete >= 0.95 * len(table) and bool(table[target].notna().all())
        self.split = self.can_split and (is_complete if self._split is None else self._split)
        self.version += 1


def check_upload_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise TableError(
            f"That is {math.ceil(10 * size / 2**20) / 10:,} MB, and the limit is "
            f"{MAX_UPLOAD_BYTES // 2**20} MB. Upload a sample of the rows, or use the library."
        )


def _check_limits(upload: Upload) -> None:
    if len(upload.files) > MAX_FILES:
        raise TableError(f"That is {len(upload.files)} files, and the limit is {MAX_FILES}.")
    check_upload_size(upload.size)


def _unmatched(tables: Mapping[str, pd.DataFrame]) -> list[str]:
    """Among the three sets every column comes twice, unless it is spelled in two ways."""
    names = [name for table in tables.values() for name in table.columns]
    counts = Counter(name.casefold() for name in names)
    alone = [name for name in names if counts[name.casefold()] == 1]
    if len(tables) < 3 or not alone:
        return []
    return [f"Found {listed(alone)} in one file only. Columns are matched by name."]


def _read(name: str, upload: Upload) -> pd.DataFrame:
    try:
        return parse_table(upload.files[name], **upload.options)
    except TableError as error:
        raise TableError(f"{quoted(name)} was not read. {error}", error.option) from error

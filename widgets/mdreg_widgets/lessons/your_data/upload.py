"""A visitor's files as one table, and the Python that reads them in the same way."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from mdreg_widgets.files.matching import Question, questions
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.reader import ReadOptions, parse_table
from mdreg_widgets.files.roles import CONSTANT, reason_to_leave_out
from mdreg_widgets.files.stacking import stack_tables
from mdreg_widgets.files.wording import quoted
from mdreg_widgets.lessons.your_data import example

MAX_UPLOAD_BYTES = 50 * 2**20
MAX_FILES = 100
MAX_COLUMNS = 1_000
_JUDGED_ROWS = 2_000


@dataclass(frozen=True)
class File:
    data: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    renamed: Mapping[str, str] = field(default_factory=dict)
    is_confirmed: bool = False  # the user wants it, whatever was asked about it


@dataclass(frozen=True)
class Report:
    """How a file was read. It is left out of the table while there is a question."""

    shape: tuple[int, int]
    notes: list[str]
    sheets: list[str]
    question: Question | None


class FileError(TableError):
    def __init__(self, file: str, error: TableError, sheets: list[str]) -> None:
        super().__init__(f"{quoted(file)} was not read. {error}", error.option)
        self.file, self.sheets = file, sheets


class Upload:
    """Reads the files, or raises a `TableError`. No files means the example."""

    def __init__(self, files: Mapping[str, File]) -> None:
        check_upload(len(files), size_of(files))
        self.files = files
        tables = {name: _read(name, file, len(files) > 1) for name, file in files.items()}
        asked = _questions(tables) if len(tables) > 1 else {}
        self.reports = {
            name: Report(
                each.shape,
                each.attrs["notes"],
                each.attrs["sheets"],
                None if files[name].is_confirmed else asked.get(name),
            )
            for name, each in tables.items()
        }
        self.used = [name for name, report in self.reports.items() if not report.question]
        self.used = self.used or list(files)[:1]
        used = {name: tables[name] for name in self.used}
        self.table = stack_tables(used) if used else example.diabetes()
        self.notes: list[str] = self.table.attrs["notes"] if len(used) > 1 else []
        self.table.attrs = {}
        if (width := self.table.shape[1]) > MAX_COLUMNS:
            raise TableError(f"The table has {width:,} columns; this page takes {MAX_COLUMNS:,}.")

    def loading(self) -> tuple[list[str], list[str]]:
        """Imports, and lines that define `table`. Users' text enters them only by `repr`."""
        if not self.used:
            return [example.IMPORT], [f"table = {example.EXPRESSION}"]
        calls = {}
        for name in self.used:
            file = self.files[name]
            options = "".join(f", {key}={value!r}" for key, value in file.options.items())
            renaming = f".rename(columns={dict(file.renamed)!r})" if file.renamed else ""
            calls[name] = f"read_table({name!r}, keep_empty_rows=True{options}){renaming}"
        imports = "from mdreg_widgets.files import read_table"
        if len(calls) == 1:
            return [imports], [f"table = {call}" for call in calls.values()]
        entries = [f"    {name!r}: {call}," for name, call in calls.items()]
        lines = ["files = {", *entries, "}", "table = stack_tables(files)"]
        return [f"{imports}, stack_tables"], lines


def size_of(files: Mapping[str, File]) -> int:
    return sum(len(file.data) for file in files.values())


def check_upload(count: int, size: int) -> None:
    if count > MAX_FILES:
        raise TableError(f"That is {count} files, and the limit is {MAX_FILES}.")
    if size > MAX_UPLOAD_BYTES:
        raise TableError(
            f"That is {math.ceil(10 * size / 2**20) / 10:,} MB, and the limit is "
            f"{MAX_UPLOAD_BYTES // 2**20} MB. Upload a sample of the rows, or use the library."
        )


def _read(name: str, file: File, is_one_of_several: bool) -> pd.DataFrame:
    try:
        table = parse_table(file.data, **file.options | ReadOptions(keep_empty_rows=True))
    except TableError as error:
        raise FileError(name, error, error.sheets) from error
    if is_one_of_several:
        if not table.attrs["numbered"]:
            return table.rename(columns=file.renamed)
        cause = TableError("It has no header, and files are matched by column name.", "header_row")
    elif table.shape[1] == 1:
        only = quoted(table.columns[0])
        cause = TableError(f"Found only one column, {only}. Choose the separator.", "separator")
    elif all(_is_prose(column) for _, column in table.items()):
        cause = TableError("It is no table of data: no column holds numbers or categories.")
    else:
        return table.rename(columns=file.renamed)
    raise FileError(name, cause, table.attrs["sheets"])


def _is_prose(column: pd.Series) -> bool:
    return column.dtype.kind not in "if" and column.dropna().is_unique


def _questions(tables: Mapping[str, pd.DataFrame]) -> dict[str, Question]:
    informative = {}
    for file, table in tables.items():
        sample = table[:: 1 + len(table) // _JUDGED_ROWS]
        informative[file] = [
            n for n in table.columns if reason_to_leave_out(sample[n]) in ("", CONSTANT)
        ]
    return questions({file: list(table.columns) for file, table in tables.items()}, informative)

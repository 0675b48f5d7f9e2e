"""The pages of a course, in reading order. The server imports this, so it stays light."""

import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

CONTENTS = Path(__file__).with_name("course.toml")
_KINDS = {"name": str, "topic": str, "title": str, "blurb": str, "minutes": int}


@dataclass(frozen=True)
class Entry:
    name: str  # the notebook's file name, without ".ipynb"
    topic: str
    title: str
    blurb: str = ""
    minutes: int = 10

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"

    @property
    def number(self) -> int | None:
        prefix = self.name.partition("_")[0]
        return int(prefix) if prefix.isdecimal() else None

    @property
    def module(self) -> str:
        """The module that defines ``LESSON``, for a page that comes with the package."""
        stem = self.name if self.number is None else self.name.partition("_")[2]
        return f"mdreg_widgets.lessons.{stem}"


def _tables(path: Path) -> list[dict[str, Any]]:
    try:
        contents = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} cannot be read: {error}.") from error
    tables = contents.pop("page", None)
    if contents or not (isinstance(tables, list) and all(type(each) is dict for each in tables)):
        raise ValueError(f"{path} must hold [[page]] tables, and nothing else.")
    for position, table in enumerate(tables):
        where = f"Page {position + 1} in {path}"
        for key, value in table.items():
            if key not in _KINDS:
                raise ValueError(f"{where} has the key {key!r}; the keys are {', '.join(_KINDS)}.")
            if type(value) is not _KINDS[key]:
                wanted = "text in quotes" if _KINDS[key] is str else "a whole number"
                raise ValueError(f"{where}: {key} must be {wanted}, not {value!r}.")
        table["name"] = name = table.get("name", "").removesuffix(".ipynb")
        if not name or {"/", "\\"} & set(name):
            raise ValueError(f"{where} needs the name of a notebook in that folder.")
        if any(name == earlier["name"] for earlier in tables[:position]):
            raise ValueError(f"{where} repeats the name {name!r}.")
    return tables


PAGES = tuple(Entry(**table) for table in _tables(CONTENTS))


def entry(name: str) -> Entry:
    """A page that comes with the package."""
    for page in PAGES:
        if page.name == name:
            return page
    raise ValueError(f"The course has no page named {name!r}.")


def describe(name: str, pages: tuple[Entry, ...] = ()) -> Entry:
    """A notebook's entry: from ``pages``, or else from the package, or else from its name."""
    words = name.lstrip("0123456789").replace("_", " ").strip().capitalize() or name
    return next((page for page in (*pages, *PAGES) if page.name == name), Entry(name, words, words))


def listed(folder: Path) -> tuple[Entry, ...]:
    """The pages that the folder's course.toml names; without that file, the package's."""
    path = folder / CONTENTS.name
    if not path.is_file():
        return PAGES
    return tuple(replace(describe(table["name"]), **table) for table in _tables(path))


def read(folder: Path) -> tuple[Entry, ...]:
    """The course in a folder: each listed page whose notebook is there."""
    return tuple(page for page in listed(folder) if (folder / page.file).is_file())

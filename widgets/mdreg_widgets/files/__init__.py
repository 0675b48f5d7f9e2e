"""Users' files as arrays: tables here, clips of the GRID corpus in `grid`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mdreg_widgets.files.reader import read_table

__all__ = ["read_table"]


def __getattr__(name: str) -> object:
    # Only those who read a table pay for importing pandas.
    if name == "read_table":
        from mdreg_widgets.files.reader import read_table

        return read_table
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Users' files as arrays: tables here, clips of the GRID corpus in `grid`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mdreg_widgets.files.features import encode
    from mdreg_widgets.files.hiding import hide_blocks, hide_cells
    from mdreg_widgets.files.reader import read_table
    from mdreg_widgets.files.stacking import stack_tables
    from mdreg_widgets.files.writer import to_csv

__all__ = ["encode", "hide_blocks", "hide_cells", "read_table", "stack_tables", "to_csv"]

_MODULES = {
    "encode": "features",
    "hide_blocks": "hiding",
    "hide_cells": "hiding",
    "read_table": "reader",
    "stack_tables": "stacking",
    "to_csv": "writer",
}


def __getattr__(name: str) -> object:
    # Only those who work with a table pay for importing pandas.
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Scenes as a file."""

from collections.abc import Iterable

from mdreg_widgets.figures import to_csv
from mdreg_widgets.kit.lesson import Scene

FORMATS = ("svg", "pdf", "csv")
_LONGEST_ROW = 4


def export(scenes: Iterable[Scene], file_format: str) -> bytes:
    if file_format not in FORMATS:
        raise ValueError(f"Unknown format {file_format!r}; choose from {', '.join(FORMATS)}.")
    rows = [
        scene.items[start : start + _LONGEST_ROW]
        for scene in scenes
        for start in range(0, len(scene.items), _LONGEST_ROW)
    ]
    if not rows:
        raise ValueError("These settings give no figure to export.")
    if file_format == "csv":
        return to_csv.render(item for row in rows for item in row)
    from mdreg_widgets.figures import to_matplotlib

    return to_matplotlib.render(rows, file_format)

"""Scenes as a file."""

from collections.abc import Iterable
from importlib.util import find_spec

from mdreg_widgets.figures import Scene, to_csv, to_sheet

FORMATS = ("svg", "pdf", "csv")
NEEDS_MATPLOTLIB = ("pdf",)  # Python in the browser has none


def export(scenes: Iterable[Scene], file_format: str) -> bytes:
    """The file records each scene's settings, as they would stand in a link to its page."""
    if file_format not in FORMATS:
        raise ValueError(f"Unknown format {file_format!r}; choose from {', '.join(FORMATS)}.")
    if file_format in NEEDS_MATPLOTLIB and not find_spec("matplotlib"):
        raise ValueError("A PDF needs matplotlib, which this Python lacks. Export an SVG instead.")
    shown = [scene for scene in scenes if scene.items]
    if not shown:
        raise ValueError("These settings give no figure to export.")
    if file_format == "csv":
        return to_csv.render(shown)
    rows = [row for scene in shown for row in scene.layout()]
    queries = dict.fromkeys(scene.query for scene in shown if scene.settings)
    note = "\n".join(f"Settings: {query}" for query in queries)
    if file_format == "svg":
        return to_sheet.render(rows, note).encode()
    from mdreg_widgets.figures import to_matplotlib

    return to_matplotlib.render(rows, file_format, note)

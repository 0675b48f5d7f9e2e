"""Every figure of the course, at its default settings, as files for slides."""

from importlib import import_module
from pathlib import Path

from mdreg_widgets import course
from mdreg_widgets.kit.export import export
from mdreg_widgets.kit.lesson import Lesson


def export_figures(folder: Path, file_format: str) -> list[Path]:
    """Write one file for each panel, named like ``02_fusion-weights.svg``."""
    paths = []
    for entry in course.PAGES:
        lesson: Lesson = import_module(entry.module).LESSON
        for panel in lesson.panels.values():
            scene = panel.scene()
            if scene.items:
                content = export([scene], file_format)
                folder.mkdir(parents=True, exist_ok=True)
                paths.append(folder / f"{entry.name}-{panel.name}.{file_format}")
                paths[-1].write_bytes(content)
    return paths

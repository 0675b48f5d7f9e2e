"""Runs a course notebook in this process, to get at its page: tasks, predictions and snippets."""

import contextlib
import io
from functools import cache
from pathlib import Path

import nbformat

from mdreg_widgets import course

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
NAMES = [entry.name for entry in course.PAGES if (NOTEBOOKS / f"{entry.name}.ipynb").exists()]


def cells(name):
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4).cells


def run(source, namespace):
    """Execute Python and return what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, namespace)
    return printed.getvalue()


@cache
def load_page(name):
    """The notebook's ``page``. Tests share it, so they leave its controls alone."""
    namespace = {"display": lambda *_: None}
    for cell in cells(name):
        if cell.cell_type == "code":
            run(cell.source, namespace)
    return namespace["page"]


def at_task(name, panel, title):
    """A panel's finished scene at a task's own settings, and the task's answer as one line."""
    page = load_page(name)
    task = page.tasks[title]
    return scene_at(page, panel, task.settings), " ".join(task.answer.split())


def quoted(answer, *values):
    """Whether the text holds each value, to two decimals."""
    return all(f"{value:.2f}".replace("-", "−") in answer for value in values)


def scene_at(page, panel, settings):
    panel = page.lesson.panels[panel]
    values = page.state.defaults | dict(settings)
    return panel.scene(**{name: values[name] for name in panel.controls})

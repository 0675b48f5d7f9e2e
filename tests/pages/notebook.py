"""Runs a course notebook in this process, to get at its page and at what its code cells do."""

import contextlib
import io
import re
from functools import cache, partial
from pathlib import Path

import nbformat
import numpy as np

from mdreg_widgets import course

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
NAMES = [entry.name for entry in course.PAGES if (NOTEBOOKS / f"{entry.name}.ipynb").exists()]


def cells(name):
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4).cells


def run(source, namespace):
    """Execute Python and return what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, namespace)
    return output.getvalue()


def tagged(name, tag, kind="code"):
    """The sources of the cells with a tag."""
    found = (cell for cell in cells(name) if tag in cell.metadata.get("tags", ()))
    return [cell.source for cell in found if cell.cell_type == kind]


@cache
def _served(name):
    """The notebook's variables, and what it prints, after the cells that a served page runs."""
    namespace, skipped = {"display": lambda *_: None}, tagged(name, "notebook-only")
    sources = (cell.source for cell in cells(name) if cell.cell_type == "code")
    return namespace, "".join(run(source, namespace) for source in sources if source not in skipped)


def load_page(name):
    """The notebook's ``page``. Tests share it, so they leave its controls alone."""
    return built(name)["page"]


def built(name):
    return _served(name)[0]


def printed(name):
    """The numbers on each line that the notebook prints, by the words that start the line."""
    lines = (re.split(r"\s{2,}", line, maxsplit=1) for line in _served(name)[1].splitlines())
    return {
        words: [float(x) for x in re.findall(r"-?\d+\.\d+", rest[0])] if rest else []
        for words, *rest in lines
    }


def suggested_edits(name):
    """Each line of code that the notebook suggests, with its answer."""
    text = "\n".join(tagged(name, "notebook-only", "markdown"))
    found = re.findall(r"```python\n(.+?)\n```.+?</summary>(.+?)</details>", text, flags=re.DOTALL)
    return [(line, " ".join(answer.split())) for line, answer in found]


def edited(source, line):
    """``source`` with ``line`` in place of the one that sets the same name."""
    pattern = rf"^( +){re.escape(line.partition(' = ')[0])} = .+$"
    source, count = re.subn(pattern, lambda match: match[1] + line, source, flags=re.MULTILINE)
    assert count == 1
    return source


def students_chart(name, line=None, **sliders):
    """The widget cell's curves by name, each as a function, after an edit and slider moves."""
    source = tagged(name, "notebook-only")[-1]
    namespace = dict(built(name))
    run(edited(source, line) if line else source, namespace)
    namespace["redraw"](**sliders)  # A direct call raises what the widget would only show.
    return {
        curve.name: partial(np.interp, xp=curve.x, fp=curve.y) for curve in namespace["chart"].data
    }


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

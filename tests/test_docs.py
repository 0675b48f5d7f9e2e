"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from mdreg_core.classes import MAX_COLUMNS, class_size

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), flags=re.DOTALL)


RUNNABLE = {"README", "architecture", "library", "own-methods", "tables"}


@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.stem in RUNNABLE], ids=lambda page: page.name
)
def test_examples_run(page, capsys):
    exec("\n".join(examples(page)), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_exist(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("name", "most"), [("quadratic", 61), ("cubic", 20), ("spline", 222), ("nonparametric", 1900)]
)
def test_stated_limits(name, most):
    assert class_size(name, most) <= MAX_COLUMNS < class_size(name, most + 1)

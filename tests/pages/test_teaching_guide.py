"""The lecturer's links open cleanly, and the figures say what the guide expects."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from mdreg_widgets.kit.state import State
from pages.notebook import load_page, scene_at

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
MOMENT = r"/render/(\w+)\.ipynb\?(\S*)#(\w+)\) \| .+? \| (.+) \|"
MOMENTS = re.findall(MOMENT, GUIDE)


def test_every_link_is_a_moment():
    assert len(MOMENTS) == GUIDE.count("/render/") > 0


@pytest.mark.parametrize(("name", "query", "panel", "expected"), MOMENTS, ids=range(len(MOMENTS)))
def test_a_moment_shows_the_numbers_to_expect(name, query, panel, expected):
    page, link = load_page(name), dict(parse_qsl(query))
    assert link.pop("projector") == "1"
    state = State(page.lesson, {})
    assert state.read(link) == []
    shown = re.findall(r"\d+\.\d+", scene_at(page, panel, state.values).summary)
    assert set(re.findall(r"\d+\.\d+", expected)) <= set(shown)

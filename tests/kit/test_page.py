import subprocess
import sys
from dataclasses import dataclass
from typing import Annotated

import pytest

from kit.gallery import LESSON, Marks, Slow, marks, slow
from mdreg_widgets import course, slides
from mdreg_widgets.kit import Lesson, Page, Panel, Slider, Task
from mdreg_widgets.kit.line import Line


def ask(page, kind, values=None, **details):
    request = {"type": kind, "values": values or {}, "revision": 0}
    return page.answer(request | {"refine": False, "projector": False} | details)[0]


def test_a_link_sets_every_kind_of_control():
    page = Page(LESSON)
    link = {
        "slope": "-0.3",
        "rounds": "1",
        "mood": "bare",
        "band": "0",
        "seed": "7",
    }
    assert ask(page, "link", link)["notices"] == []
    assert page.settings("slow") == Slow(-0.3, 1)
    assert page.settings("marks") == Marks(-0.3, mood="bare", band=False, seed=7)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("slope", text) for text in ("1.1", "nan", "inf", "", "steep")),
        ("rounds", "2"),
        ("mood", "glum"),
        ("band", "yes"),
        ("seed", "-1"),
        ("seed", "1.5"),
    ],
    ids=lambda text: text[:8],
)
def test_an_unusable_value_gives_the_default_and_a_notice(name, text):
    page = Page(LESSON)
    (notice,) = ask(page, "link", {name: text, "knot": "1"})["notices"]
    assert LESSON.controls[name].label in notice
    assert page.state.values == LESSON.defaults | {"knot": 1.0}


def test_two_pages_share_nothing():
    first, second = Page(LESSON), Page(LESSON)
    first.set(slope=-1.0)
    assert second.settings("marks") == Marks()


def test_only_a_panel_whose_settings_changed_is_recomputed():
    calls = []
    page = Page(
        Lesson(
            "playground",
            Panel("slow", Slow, lambda s: calls.append(s) or slow(s)),
            Panel("marks", Marks, marks),
        )
    )
    for values in ({}, {"knot": "1"}, {"slope": "0"}):
        ask(page, "frame", values, panel="slow")
    ask(page, "frame", panel="slow", projector=True)
    assert [settings.slope for settings in calls] == [0.5, 0.0]


def test_a_generator_refines_on_request_and_restarts_on_a_change():
    page = Page(LESSON)
    frames = [
        ask(page, "frame", panel="slow"),
        ask(page, "frame", panel="slow", refine=True),
        ask(page, "frame", {"slope": "1"}, panel="slow", refine=True),
    ]
    assert [frame["summary"] for frame in frames] == [
        "slope 0.5 round 1",
        "slope 0.5 round 2",
        "slope 1.0 round 1",
    ]
    assert page.scene("slow").summary == "slope 1.0 round 3"


def test_values_sent_before_a_change_in_python_do_not_undo_it():
    page = Page(LESSON)
    page.set(slope=-1.0)
    assert ask(page, "frame", {"slope": "0.5"}, panel="slow")["summary"] == "slope -1.0 round 1"


@pytest.mark.parametrize("settings", [{"slope": 0.55}, {"slope": 2}, {"rounds": 2}, {"tilt": 1}])
def test_a_task_that_the_controls_cannot_reach_is_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Page(LESSON).figure("slow", tasks=[Task("", "", "", settings)])


def test_one_name_cannot_mean_two_controls():
    @dataclass(frozen=True)
    class Other:
        slope: Annotated[float, Slider("Slope", "a", 0.0, 9.0, 0.1)] = 0.5

    with pytest.raises(ValueError, match="'slope' in two ways"):
        Lesson("playground", Panel("slow", Slow, slow), Panel("other", Other, slow))


def test_slides_get_a_file_for_each_panel(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "PAGES", (course.entry("02_fusion"),))
    paths = slides.export_figures(tmp_path / "new", "pdf")
    assert [path.name for path in paths] == ["02_fusion-weights.pdf", "02_fusion-dependence.pdf"]
    assert all(path.read_bytes().startswith(b"%PDF") for path in paths)


def test_drawing_a_page_imports_nothing_heavy():
    script = """
import sys
from mdreg_widgets.kit import Page
from mdreg_widgets.lessons.fusion import LESSON
Page(LESSON).figure("weights").html
heavy = {"matplotlib", "plotly", "pandas", "sklearn", "scipy", "IPython", "traitlets"}
print(*heavy & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_repeated_request_is_answered_again_and_acted_on_once():
    acted, sent = [], []
    line = Line(lambda request, _: (acted.append(request["turn"]) or {"count": len(acted)}, []))
    for turn in (1, 1, 2, 1, 2):
        line.receive({"caller": "tab", "turn": turn}, [], lambda reply, _: sent.append(reply))
    assert acted == [1, 2]
    assert [(reply["turn"], reply["count"]) for reply in sent] == [(1, 1), (1, 1), (2, 2), (2, 2)]


def test_a_browser_that_missed_a_change_hears_of_it_and_keeps_its_other_values():
    page = Page(LESSON)
    page.set(slope=-1.0)
    reply, _ = page.reply({"type": "link", "revision": 0, "values": {"slope": "0", "knot": "1"}})
    assert reply["description"]["revision"] == 1
    assert (page.state.values["slope"], page.state.values["knot"]) == (-1.0, 1.0)

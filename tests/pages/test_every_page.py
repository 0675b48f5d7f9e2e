"""What must hold on every page of the course, checked without a browser."""

import json
from importlib import import_module

import pytest

from mdreg_widgets import course
from mdreg_widgets.figures import to_html
from mdreg_widgets.kit.export import export
from pages.notebook import (
    NAMES,
    cells,
    load_page,
    run,
    scene_at,
    suggested_edits,
    tagged,
)

pytestmark = pytest.mark.parametrize("name", NAMES)


def drawn(scene):
    """What the browser would get. Strict JSON, since a NaN would not cross the socket."""
    assert scene.summary.strip(), "every scene needs its sentence"
    charts = [to_html.chart(figure) for figure in scene.figures]
    tables = [to_html.table(table) for table in scene.tables]
    return json.dumps([charts, tables], allow_nan=False) if scene.items else scene.summary


def first_scene(page, panel, **changes):
    values = {name: page.state.defaults[name] for name in panel.controls} | changes
    return next(panel.scenes(panel.settings(**values)))


def test_each_control_works_at_its_extremes_and_changes_its_panel(name):
    page = load_page(name)
    idle = []
    for panel in page.lesson.panels.values():
        opening = drawn(first_scene(page, panel))
        for key in panel.controls:
            extremes = page.state.controls[key].extremes()
            results = {drawn(first_scene(page, panel, **{key: value})) for value in extremes}
            if results == {opening}:
                finished = {drawn(scene_at(page, panel.name, {key: value})) for value in extremes}
                if finished == {drawn(scene_at(page, panel.name, {}))}:
                    idle.append(f"{key} in {panel.name}")
    assert not idle


def test_the_controls_can_reach_every_stated_setting(name):
    page = load_page(name)
    stated = [source.settings for source in [*page.tasks.values(), *page.predictions]]
    stated += [panel.heaviest for panel in page.lesson.panels.values()]
    for settings in [page.state.defaults, *stated]:
        assert page.state.texts(settings).keys() == settings.keys()


def test_the_build_cells_run_alone_and_pass_their_own_checks(name):
    namespace = {}
    output = "".join(run(source, namespace) for source in tagged(name, "build"))
    assert "False" not in output


def test_the_opening_figures_export(name):
    page = load_page(name)
    scenes = [page.scene(panel) for panel in page.lesson.panels]
    assert b"<svg" in export(scenes, "svg")
    assert len(export(scenes, "csv").splitlines()) > 1


def test_the_slides_can_find_the_lesson(name):
    lesson = import_module(course.entry(name).module).LESSON
    assert (lesson.name, list(lesson.panels)) == (name, list(load_page(name).lesson.panels))


def test_the_notebook_is_stored_without_outputs(name):
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells(name))


def test_a_lesson_has_all_its_parts(name):
    source = "\n".join(cell.source for cell in cells(name))
    parts = ["page.header(", "page.footer("]
    if (course.entry(name).number or 99) <= 8:
        parts += ["Task(", "page.predict(", "<summary>Proof", "**Takeaway.**", "@interact"]
        assert "mdreg_core" in "".join(tagged(name, "build"))
        assert suggested_edits(name)
    assert [part for part in parts if part not in source] == []

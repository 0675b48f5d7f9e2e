"""A lecturer's own course: its pages, their order, and their defaults."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from mdreg_widgets import course
from mdreg_widgets.kit import Page
from mdreg_widgets.lessons.fusion import LESSON
from pages.browser import Reader
from server.running import start_lab
from server.visitor import Visitor

CONTENTS = """
[[page]]
name = "03_adversary"
[[page]]
name = "11_my fusion"
title = "Is r < 1 & small?"
minutes = 5
[[page]]
name = "02_fusion"
"""


def write_page(folder, name, making="page = Page(LESSON)", *more):
    cells = [
        "from mdreg_widgets.kit import Page\nfrom mdreg_widgets.lessons.fusion import LESSON",
        f"{making}\npage.header()",
        "page.figure('weights')",
        "page.figure('dependence')",
        "page.footer()",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(new_code_cell, cells), *more])
    nbformat.write(notebook, folder / f"{name}.ipynb")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "course.toml").write_text(CONTENTS)
    write_page(folder, "11_my fusion", "page = Page(LESSON, defaults={'r': 0.3})")
    write_page(folder, "02_fusion", "Page.former_defaults = {'r': 0.1}; page = Page(LESSON)")
    write_page(folder, "01_three_datasets")
    write_page(
        folder,
        "03_adversary",
        "page = Page(LESSON); page.set(r=0.3)",
        new_code_cell("print(6 * 7, flush=True)\nprint('<b>')", metadata={"tags": ["build"]}),
        new_markdown_cell("Your turn", metadata={"tags": ["notebook-only"]}),
        new_code_cell("raise SystemExit('edit me')", metadata={"tags": ["notebook-only"]}),
    )
    with start_lab("--notebooks", folder) as running:
        yield running


@pytest.fixture
def student(chromium, server):
    reader = Reader(chromium, server.address)
    reader.context.grant_permissions(["clipboard-read", "clipboard-write"])
    yield reader
    reader.close()


def dependence(reader):
    return re.match(r"At r = (\S+\d)", reader.summary("dependence"))[1]


def copied_link(reader, button="Copy link"):
    reader.press(button)
    reader.tab.get_by_text("is copied").wait_for()
    link = reader.tab.evaluate("navigator.clipboard.readText()")
    reader.press("Dismiss")
    return link


def test_the_landing_page_and_the_pager_follow_the_list(student, server):
    student.tab.goto(server.address)
    titles = [course.entry("03_adversary").title, "Is r < 1 & small?", course.PAGES[1].title]
    assert student.tab.locator(".path a").all_inner_texts() == titles
    student.tab.locator(".path a").nth(1).click()
    assert student.settle().tab.locator("h1").inner_text() == titles[1]
    assert "Lesson 11 · My fusion · 5 min" in student.tab.locator(".mdreg-place").text_content()
    links = student.tab.locator(".mdreg-pager a").evaluate_all("all => all.map((a) => a.href)")
    assert links == [student.url("03_adversary"), student.url("02_fusion")]
    assert Visitor(server.address).get("/voila/render/01_three_datasets.ipynb").status_code == 404

    student.press("Projector")
    student.tab.locator(".mdreg-next").click()
    student.tab.wait_for_url("**/02_fusion.ipynb?projector=1")
    assert student.settle().tab.locator("html.mdreg-projector").count() == 1


def test_opening_reset_and_links_respect_a_changed_default(student):
    assert dependence(student.open("11_my fusion")) == "0.30"
    student.set("r", LESSON.controls["r"], LESSON.defaults["r"])
    student.tab.goto(copied_link(student))
    assert dependence(student) == "0.80"
    student.press("Reset")
    assert dependence(student) == "0.30"
    assert copied_link(student).endswith(".ipynb")


def test_a_link_survives_controls_that_the_notebook_sets(student):
    assert dependence(student.open("03_adversary")) == "0.30"
    student.press("Reset")
    student.tab.goto(copied_link(student))
    assert dependence(student) == "0.80"


def test_an_older_link_means_the_former_default(student):
    assert dependence(student.open("02_fusion")) == "0.80"
    student.set("r1", LESSON.controls["r1"], 0.5)
    assert copied_link(student).endswith(("?r1=0.50&r=0.80", "?r=0.80&r1=0.50"))
    assert dependence(student.open("02_fusion", "?r1=0.5")) == "0.10"


def test_links_name_a_figure(student):
    student.open("02_fusion")
    assert copied_link(student, "Link").endswith(".ipynb#weights")
    student.tab.evaluate("location.hash = 'dependence'")
    student.tab.wait_for_function(
        "document.querySelector('[data-panel=weights]').getBoundingClientRect().bottom < 200"
    )
    assert copied_link(student).endswith(".ipynb#dependence")


def test_build_cells_are_shown_and_notebook_cells_are_not_run(student):
    cells = student.open("03_adversary").tab.locator("#cells")
    shown = cells.locator(".celltag_build pre").all_inner_texts()
    assert shown == ["print(6 * 7, flush=True)\nprint('<b>')", "42\n<b>\n"]
    assert "jupyter lab course/03_adversary.ipynb" in cells.locator(".mdreg-open").inner_text()
    assert not re.search("Your turn|edit me|cell-error", cells.inner_html())


def test_a_lecturers_own_widget_works_beside_the_figures(chromium, tmp_path):
    widget = """import ipywidgets
button = ipywidgets.Button(description="Ping")
button.on_click(lambda _: setattr(button, "description", "Pong"))
button"""
    write_page(tmp_path, "02_fusion", "page = Page(LESSON)", new_code_cell(widget))
    with start_lab("--notebooks", tmp_path) as server:
        reader = Reader(chromium, server.address).open("02_fusion", "?r=0.3")
        reader.press("Ping")
        reader.press("Pong")
        assert reader.errors == []
        server.kernel(reader.tab.evaluate("mdregVisit.kernel.id")).kill()
        reader.press("Start it again")
        reader.press("Ping")
        reader.press("Pong")
        assert dependence(reader) == "0.30"
        reader.close()


def test_with_no_list_a_folder_has_the_packages_pages_that_it_holds(tmp_path):
    for name in ("playground", "02_fusion", "private"):
        (tmp_path / f"{name}.ipynb").touch()
    assert [page.name for page in course.read(tmp_path)] == ["02_fusion", "playground"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[page]\n", "cannot be read"),
        ("", r"must hold \[\[page\]\] tables"),
        ("[[pages]]\nname = 'a'", r"must hold \[\[page\]\] tables"),
        ("[[page]]\ntitle = 'a'", "Page 1 .* needs the name"),
        ("[[page]]\nname = '../a'", "needs the name of a notebook in that folder"),
        ("[[page]]\nname = 'a'\ntitel = 'b'", "has the key 'titel'"),
        ("[[page]]\nname = 'a'\nminutes = 'ten'", "minutes must be a whole number"),
        ("[[page]]\nname = 'a'\n[[page]]\nname = 'a.ipynb'", "Page 2 .* repeats the name 'a'"),
    ],
)
def test_a_mistyped_list_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "course.toml").write_text(text)
    with pytest.raises(ValueError, match=cause):
        course.read(tmp_path)


@pytest.mark.parametrize(
    ("defaults", "cause"), [({"r": 7}, "cannot be set to 7"), ({"q": 0}, "No control is named 'q'")]
)
def test_an_unreachable_default_is_refused(defaults, cause):
    with pytest.raises(ValueError, match=cause):
        Page(LESSON, defaults)

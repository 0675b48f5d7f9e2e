"""A lecturer's own course: building it, building it again, and reading it offline."""

import json
import os
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mdreg_widgets.site import folder
from pages.published import SiteReader, StaticHost, build
from server.running import wait_for

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on PATH")

LESSON = """
from IPython.display import display
from dataclasses import dataclass
from typing import Annotated
from mdreg_widgets.kit import Lesson, Page, Panel, Scene, Slider

@dataclass(frozen=True)
class Settings:
    n: Annotated[int, Slider("Number", "n", 1, 9, 1)] = 2

def view(settings):
    if settings.n == 9:
        import numpy.fft, xml.dom.minidom  # no page imports these as it opens
        return Scene(summary=f"Spare: {{numpy.fft.fft([4, 5])[0].real:.0f}}")
    return Scene(summary=f"{edition}: {{settings.n ** 2}}")

page = Page(Lesson("squares", Panel("square", Settings, view)))
display(page.header(), page.figure("square"), page.footer())
"""
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30"/>'


def write(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)


def write_course(course, edition):
    course.mkdir(exist_ok=True)
    (course / "course.toml").write_text('[[page]]\nname = "first"\n[[page]]\nname = "my second"\n')
    prose = new_markdown_cell("![A plan](plan.svg) $x^2$ [On](my%20second.ipynb#square)")
    write(course / "first.ipynb", new_code_cell(LESSON.format(edition=edition)), prose)
    write(course / "my second.ipynb", new_code_cell(LESSON.format(edition=edition)))
    solved = new_code_cell("1", outputs=[new_output("stream", text="a private answer")])
    write(course / "homework.ipynb", solved)
    write(course / "homework_solutions.ipynb", solved)
    (course / "plan.svg").write_text(PICTURE)
    (course / "marks.csv").write_text("a private answer")
    return course


@pytest.fixture(scope="module")
def first_edition(tmp_path_factory):
    root = tmp_path_factory.mktemp("own")
    done = build(root / "site", "--notebooks", write_course(root / "course", "First"))
    assert done.returncode == 0, done.stderr
    return root / "site"


def square(reader, name, number):
    reader.open(name).control("n").locator("input").fill(str(number))
    return reader.summary("square")


def builds_kept(reader):
    return reader.tab.evaluate("caches.keys()")


def test_only_the_course_is_published(first_edition):
    assert folder.files_in(first_edition / "lite" / "files") == [
        *("course.toml", "first.ipynb", "homework.ipynb", "my second.ipynb", "plan.svg")
    ]
    assert "private" not in (first_edition / "lite" / "files" / "homework.ipynb").read_text()


def test_its_pictures_links_and_rare_imports_work(chromium, first_edition):
    with StaticHost(first_edition) as host:
        reader = SiteReader(chromium, host.address, service_workers="block")
        assert square(reader, "first", 9) == "Spare: 9"
        assert reader.tab.get_by_alt_text("A plan").evaluate("image => image.naturalWidth") == 30
        reader.tab.get_by_role("link", name="On", exact=True).click()
        reader.tab.wait_for_url("**/my%20second.html#square")
        assert reader.errors == []
        reader.close()


def test_one_visit_is_enough_for_offline_and_a_new_build_replaces_it(
    chromium, first_edition, tmp_path
):
    site = shutil.copytree(first_edition, tmp_path / "site")
    (site / "CNAME").write_text("course.example.org")
    with StaticHost(site) as host:
        reader = SiteReader(chromium, host.address).open("first")
        reader.tab.wait_for_function("navigator.serviceWorker.controller")
        (old_build,) = builds_kept(reader)
        host.down = True
        assert square(reader, "my second", 3) == "First: 9"
        assert square(reader, "first", 9) == "Spare: 9"
        reader.tab.goto(f"{host.address}/")
        assert reader.tab.get_by_role("link", name="My second").is_visible()

        done = build(site, "--notebooks", write_course(tmp_path / "course", "Second"))
        assert done.returncode == 0, done.stderr
        assert (site / "CNAME").is_file()
        host.down = False
        assert square(reader, "first", 3) == "Second: 9"
        wait_for(lambda: old_build not in builds_kept(reader))
        assert len(builds_kept(reader)) == 1
        host.down = True
        assert square(reader, "my second", 3) == "Second: 9"
        reader.close()


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (new_code_cell("1 / 0"), "first.ipynb, cell 1: ZeroDivisionError"),
        (new_markdown_cell(r"$\nosuchcommand$"), "first.ipynb has a formula"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(tmp_path, cell, words):
    (tmp_path / "course.toml").write_text('[[page]]\nname = "first"\n')
    write(tmp_path / "first.ipynb", cell)
    done = build(tmp_path / "site", "--notebooks", tmp_path)
    assert done.returncode == 1
    assert words in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "site").exists()


def test_it_says_that_node_is_missing(tmp_path):
    done = build(tmp_path / "site", env=os.environ | {"PATH": str(tmp_path)})
    assert done.returncode == 1
    assert "needs Node.js 26" in done.stderr


def test_it_will_not_overwrite_another_site(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = build(tmp_path)
    assert "would overwrite" in done.stderr
    assert folder.files_in(tmp_path) == ["index.html"]
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_build_removes_only_what_the_last_one_wrote(tmp_path):
    def draft(*names):
        for name in names:
            (tmp_path / "draft" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "draft" / name).write_text(name)
        return tmp_path / "draft"

    site = tmp_path / "site"
    folder.replace(site, draft("index.html", "a/old.js", "b/c/old.js"))
    (site / "a" / "mine.txt").write_text("mine")
    (listing,) = site.glob(".*.json")
    (tmp_path / "outside").write_text("mine")
    listing.write_text(json.dumps([*json.loads(listing.read_text()), "../outside"]))
    folder.replace(site, draft("index.html", "a/new.js"))
    assert folder.files_in(site) == [listing.name, "a/mine.txt", "a/new.js", "index.html"]
    assert not (site / "b").exists()
    assert (tmp_path / "outside").exists()

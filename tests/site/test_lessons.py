"""What a published lesson does, beyond what tests/pages asks of both transports."""

import csv
import io
import json
import re
import zipfile
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from pages.browser import PHONE
from pages.notebook import NAMES, cells, load_page
from pages.published import WORKED_EXAMPLES, sentence

LIVE = [name for name in NAMES if name not in WORKED_EXAMPLES]


def said(reader, panel):
    return reader.settle().tab.locator(f"[data-panel={panel}] > .mdreg-summary").text_content()


def slider(reader, name):
    return reader.control(name).locator("input")


@pytest.mark.parametrize("name", LIVE)
def test_each_panel_says_what_cpython_says(visitor, host, name):
    reader = visitor(service_workers="block")
    # The page holds no frame of projector mode, so each one comes from the worker.
    reader.open(name, "?projector=1")
    panels = load_page(name).lesson.panels
    assert {panel: said(reader, panel) for panel in panels} == {
        panel: sentence(name, panel) for panel in panels
    }
    assert reader.errors == []
    fetched = {path.rpartition("/")[2] for path, _ in host.sent}
    assert "spare.bin" not in fetched
    assert ("multiple_features.npz" in fetched) == (name == "08_digits")


@pytest.mark.parametrize("late", ["site.js", "plotly.min.js", "wasm.bin"])
def test_a_control_that_is_moved_early_takes_effect(visitor, host, late):
    reader = visitor()
    with host.holding(late):
        reader.tab.goto(reader.url("02_fusion") + "?r=0.5&r2=0.3", wait_until="commit")
        reader.tab.locator("#plan").wait_for(state="attached")
        assert reader.tab.locator("[data-panel=weights] .mdreg-chart").first.is_visible()
        slider(reader, "r").fill("0.2")
        if late != "site.js":
            assert reader.python("starting").tab.locator("#python progress").is_visible()
    reader.python("ready").tab.wait_for_url(re.compile(r"\br=0\.20"))
    assert said(reader, "weights") == sentence("02_fusion", "weights", r=0.2, r2=0.3)
    assert reader.tab.locator("#python").is_hidden()


def test_the_page_scrolls_while_python_is_busy(visitor, host):
    # Python blocks until its data comes.
    with host.holding("multiple_features.npz"):
        reader = visitor(service_workers="block").open("08_digits").python("ready")
        reader.press("Projector")
        reader.tab.mouse.wheel(0, 900)
        reader.tab.wait_for_function("scrollY > 800 && document.querySelector('.waiting')")


@pytest.mark.parametrize("lost", ["worker.js", "wasm.bin", "numpy.bin", "plotly.min.js"])
def test_a_failed_download_is_explained_and_the_page_stays_readable(visitor, host, lost):
    host.missing = lost
    reader = visitor()
    reader.tab.goto(reader.url("02_fusion"))
    tab = reader.python("failed").tab
    assert "Python is not running" in tab.locator("#python").inner_text()
    assert tab.locator(".mdreg-control input:enabled").count() == 0
    for figure in tab.locator(".mdreg-figure").all():
        assert figure.locator(".mdreg-reason").is_visible()
        figure.locator(".mdreg-area svg").first.wait_for()

    host.missing = None
    with tab.expect_navigation():
        reader.press("Try again")
    slider(reader.python("ready"), "r").fill("0.2")
    assert said(reader, "weights") == sentence("02_fusion", "weights", r=0.2)


@pytest.mark.parametrize("name", NAMES)
def test_with_scripts_off_a_lesson_is_a_handout(visitor, name):
    reader = visitor(java_script_enabled=False, viewport=PHONE)
    tab = reader.tab
    tab.goto(reader.url(name))
    page = load_page(name)
    for panel in page.lesson.panels:
        box = tab.locator(f"[data-panel={panel}]")
        assert sentence(name, panel) in box.text_content()
        assert box.locator(".mdreg-chart:visible").count() == len(page.scene(panel).figures)
    assert tab.locator("button:visible").count() == 0
    assert not re.search(r"\\(frac|rho|top|begin)|\$", tab.locator("main").inner_text())
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for proof in tab.locator(".celltag_proof").all():
        assert proof.locator("p:visible").count() == 0
        proof.locator("summary").first.click()
        assert proof.locator("p").first.is_visible()


def test_with_scripts_off_a_prediction_is_still_marked(visitor):
    reader = visitor(java_script_enabled=False)
    reader.tab.goto(reader.url("02_fusion"))
    prediction = reader.tab.locator(".mdreg-prediction")
    assert prediction.locator(".mdreg-reveal").is_hidden()
    prediction.locator("[data-correct] input").check()
    assert prediction.locator(".mdreg-right").is_visible()
    assert prediction.locator(".mdreg-wrong").is_hidden()


def test_paper_shows_the_proofs_and_figures_but_no_buttons(visitor):
    tab = visitor().open("02_fusion").tab
    tab.emulate_media(media="print")
    assert tab.locator(".celltag_proof p").first.evaluate("text => text.checkVisibility()")
    assert tab.locator(".mdreg-plot:visible").count() == 4
    assert tab.locator("button[data-action]:visible, #python:visible").count() == 0


@pytest.mark.parametrize("name", ["02_fusion", *WORKED_EXAMPLES])
def test_svg_and_csv_export(visitor, name):
    reader = visitor().open(name)
    buttons = reader.tab.locator(".mdreg-figure [data-action=export]")
    assert set(buttons.all_inner_texts()) == {"SVG", "CSV"}
    assert b"<svg" in reader.download(buttons.get_by_text("SVG").first)[1]
    file_name, content = reader.download(buttons.get_by_text("CSV").first)
    assert file_name.startswith(name)
    assert len(list(csv.reader(io.StringIO(content.decode())))) > 5


def test_the_worked_example_says_why_its_controls_are_fixed(visitor, host):
    reader = visitor(service_workers="block").open("09_your_data")
    tab = reader.tab
    assert "make app" in tab.locator("#own-computer").inner_text()
    assert tab.locator(":is(.mdreg-control, .mdreg-form) :enabled:not(option)").count() == 0
    for figure in tab.locator(".mdreg-figure:has(.mdreg-control)").all():
        assert figure.locator(".mdreg-reason").is_visible()
    for button in tab.locator("[data-action=download]:enabled").all():
        assert len(reader.download(button)[1]) > 100
    reader.press("Projector")
    assert "--zoom: 1.35" in reader.settle().tab.locator(".mdreg-panel").first.get_attribute(
        "style"
    )
    assert not any(path.endswith("wasm.bin") for path, _ in host.sent)


def test_each_link_leads_to_a_file_of_the_site(site):
    pages = sorted(site.glob("*.html"))
    assert {page.stem for page in pages} == {"index", *NAMES}
    for page in pages:
        for tag in BeautifulSoup(page.read_text(), "html.parser").select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag["src"])
            if url.scheme != "data" and not (tag.name == "a" and url.scheme == "https"):
                assert (site / unquote(url.path or page.name)).is_file(), (page.name, url)
                assert not url.path.startswith("/")


def test_the_solutions_are_not_in_the_site(site):
    questions = "".join(cell.source for cell in cells("homework"))
    lines = (
        line.strip() for cell in cells("homework_solutions") for line in cell.source.split("\n")
    )
    answers = [line for line in lines if len(line) > 60 and line not in questions]
    assert len(answers) > 10
    (wheel,) = site.rglob("mdreg_lab-*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.endswith(".ipynb")]
    assert not list(site.rglob("*solutions*"))
    for path in site.rglob("*.ipynb"):
        text = "".join("".join(cell["source"]) for cell in json.loads(path.read_text())["cells"])
        if path.stem == "homework":
            assert not [line for line in answers if line in text]

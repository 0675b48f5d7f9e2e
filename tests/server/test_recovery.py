"""A page in Chromium, through each fault of a classroom."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from mdreg_widgets.lessons.fusion import LESSON
from pages.browser import Reader, run_in_jupyterlab
from pages.your_data_forms import NAME, finish
from server.faults import LOSSY_SOCKET, STALL, Wire
from server.running import PATIENCE, start_lab, wait_for

PAGE = "02_fusion"
KERNEL_ID = "mdregVisit.kernel.id"
WAIT = {"timeout": PATIENCE * 1000}
CELLS = [
    "from mdreg_widgets.kit import Page\nfrom mdreg_widgets.lessons.fusion import LESSON",
    "page = Page(LESSON); page.header(lead='$r$')",
    "page.figure('weights')",
    "page.figure('dependence')",
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / f"{PAGE}.ipynb")
    with start_lab("--notebooks", folder) as running:
        yield running
        assert "Traceback" not in running.output


@pytest.fixture
def wire(server):
    with Wire(server.address) as between:
        yield between


@pytest.fixture
def student(chromium, wire, server):
    wait_for(lambda: not server.kernels())
    reader = Reader(chromium, wire.address)
    reader.context.add_init_script(LOSSY_SOCKET)
    yield reader
    reader.close()


def move(reader, value):
    reader.set("r", LESSON.controls["r"], value)


def expect_figures_at(reader, value):
    assert reader.summary("dependence").startswith(f"At r = {value:.2f}")
    expect(reader.tab.locator("#connection")).to_be_hidden(**WAIT)


@pytest.mark.parametrize("old", ["reset", "silent"])
def test_an_outage_is_announced_and_the_figures_catch_up(student, wire, old):
    kernel_id = student.open(PAGE).tab.evaluate(KERNEL_ID)
    wire.cut()
    move(student, 0.3)
    expect(student.tab.locator("#connection")).to_contain_text("connection is lost", **WAIT)
    wire.mend(old)
    expect_figures_at(student, 0.3)
    assert student.tab.evaluate(KERNEL_ID) == kernel_id


def test_lost_requests_and_replies_are_made_good(student):
    student.open(PAGE).tab.evaluate("Object.assign(lose, {in: 1, out: 1})")
    move(student, 0.3)
    expect_figures_at(student, 0.3)
    assert student.tab.evaluate("lose") == {"in": 0, "out": 0}


def test_a_browser_that_stalls_while_the_page_starts(student):
    student.context.add_init_script(
        f"""for (const type of ["DOMContentLoaded", "load", "mdreg-piece"])
              addEventListener(type, () => ({STALL})(2200), {{ once: true }});"""
    )
    move(student.open(PAGE), 0.3)
    expect_figures_at(student, 0.3)
    assert student.errors == []


def test_jupyterlab_outlives_a_stall_while_the_widget_starts(chromium, tmp_path):
    stall = f"""const create = URL.createObjectURL;
        URL.createObjectURL = (blob) => {{
          if (blob.type === "text/javascript") window.stalled ??= [({STALL})(2200)];
          return create(blob);
        }};"""
    with run_in_jupyterlab(chromium, tmp_path, PAGE, script=stall) as reader:
        move(reader, 0.3)
        assert reader.summary("dependence").startswith("At r = 0.30")
        assert reader.tab.evaluate("window.stalled")


@pytest.mark.parametrize("lost", ["kit.js", "*.voila.js"])
def test_a_page_that_loses_a_script_loads_again(student, lost):
    student.tab.route(f"**/{lost}*", lambda route: route.abort(), times=1)
    student.tab.goto(student.url(PAGE) + "?r=0.3", wait_until="commit")
    expect_figures_at(student, 0.3)
    assert student.tab.evaluate("performance.getEntriesByType('navigation')[0].type") == "reload"


def test_a_page_that_is_cut_off_half_way_loads_again(student, wire, server):
    student.tab.goto(student.url(PAGE) + "?r=0.3", wait_until="commit")
    [kernel] = wait_for(server.kernels)
    kernel.suspend()
    student.tab.wait_for_function("window.Plotly")
    wire.reset()
    expect_figures_at(student, 0.3)
    assert not kernel.is_running()


def test_a_touch_replaces_a_dead_kernel_and_nothing_moves(student, server):
    student.open(PAGE, "?r1=0.5#dependence")
    for value in (0.3, 0.4):
        scrolled = student.tab.evaluate("scrollY")
        server.kernel(student.tab.evaluate(KERNEL_ID)).kill()
        student.tab.locator("[data-control=r] input").last.fill(str(value))
        expect_figures_at(student, value)
        assert student.tab.evaluate("scrollY") == scrolled > 0
    expected = LESSON.panels["weights"].scene(r=0.4, r1=0.5).summary
    assert expected[-14:].replace("\u00a0", " ") in student.summary("weights").replace(
        "\u00a0", " "
    )
    assert wait_for(lambda: len(server.kernels()) == 1)


def test_unsaved_work_is_asked_about(student, server):
    kernel_id = student.open(PAGE).tab.evaluate(KERNEL_ID)
    student.tab.evaluate("mdregVisit.pages[0].unsaved = true")
    student.press("Reset")  # a browser asks only after a click
    with student.tab.expect_event("dialog") as asked:
        student.tab.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    move(student, 0.2)
    expect_figures_at(student, 0.2)
    assert student.tab.evaluate(KERNEL_ID) == kernel_id

    server.kernel(kernel_id).kill()
    move(student, 0.3)
    expect(student.tab.locator("#connection")).to_contain_text("uploaded files", **WAIT)
    assert student.tab.evaluate(KERNEL_ID) == kernel_id
    student.press("Go on without them")
    expect_figures_at(student, 0.3)


def test_an_upload_outlasts_an_outage_but_not_its_kernel(chromium):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 3)), columns=[*"aby"])
    content = table.to_csv(index=False).encode()
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    with start_lab() as server, Wire(server.address) as wire:
        reader = Reader(chromium, wire.address).open(NAME)
        banner, loaded = reader.tab.locator("#connection"), reader.tab.locator(".mdreg-loaded")
        wire.cut()
        reader.tab.locator("input[name=upload]").set_input_files(file)
        expect(banner).to_be_visible(**WAIT)
        wire.mend()
        finish(reader)
        assert "150 rows" in loaded.inner_text()

        server.kernel(reader.tab.evaluate(KERNEL_ID)).kill()
        reader.press("Go on without them")
        expect(loaded).to_contain_text("442 rows", **WAIT)
        assert "“target”" in finish(reader).summary("sets")
        reader.close()

"""The kit's browser glue, on a page that uses all of it."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from kit.gallery import HOSTILE, LESSON
from pages.browser import LAPTOP, PHONE, Reader, serve_lab
from server.running import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

CELLS = [
    f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})",
    "from kit.gallery import LESSON, TWIN; from mdreg_widgets.kit import Page, Task",
    "page = Page(LESSON); page.header()",
    "page.figure('slow', tasks=[Task('Tilt', 'Why $x$?', 'Because.', {'slope': -1.0})])",
    "page.figure('marks')",
    "Page(TWIN).figure('twin')",
    "page.predict('Which?', ['$a$', 'b'], correct=1, answer='$b^2$')",
    "page.downloads({'knot.txt': ('Save', lambda: str(page.state.values['knot']).encode())})",
    "import ipywidgets; load = ipywidgets.Button(description='Load')",
    "load.on_click(lambda _: page.set(rounds=1)); load",
]


@pytest.fixture(scope="module")
def gallery(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    nbformat.write(notebook, folder / "playground.ipynb")
    with serve_lab("--notebooks", str(folder)) as address:
        permissions = ["clipboard-read", "clipboard-write"]
        visitor = Reader(chromium, address, has_touch=True, permissions=permissions)
        yield visitor.open("playground", "?slope=9&rounds=1&%3Cb%3Etilt=1")
        visitor.close()


@pytest.fixture
def visit(gallery):
    gallery.unfold()
    yield gallery
    gallery.tab.set_viewport_size(LAPTOP)
    gallery.press("Reset")
    assert gallery.settle().errors == []


def move(visit, **values):
    for name, value in values.items():
        visit.set(name, LESSON.controls[name], value)


def test_a_bad_link_opens_with_defaults_and_a_notice(visit):
    assert visit.summary("slow") == "slope 0.5 round 1"
    notices = visit.tab.locator(".mdreg-notices").inner_text()
    assert "“Slope” cannot be “9”" in notices
    assert "“<b>tilt”" in notices
    assert visit.control("rounds").inner_text() == "Rounds, n = one"


def test_the_latest_setting_interrupts_endless_work(visit):
    move(visit, rounds=100_000)
    panel = visit.tab.locator("[data-panel=slow]")
    panel.locator("p", has_not_text="round 3").wait_for()
    visit.tab.locator("[data-panel=slow][data-state=refining] progress").wait_for()
    move(visit, slope=-0.2, rounds=3)
    assert visit.summary("slow") == "slope -0.2 round 3"


def test_a_drag_neither_replays_old_frames_nor_rebuilds_the_chart(visit):
    move(visit, rounds=1)
    plot = visit.settle().tab.locator("[data-panel=slow] .main-svg").first.element_handle()
    visit.control("slope").evaluate("""(cell) => {
        const summary = document.querySelector("[data-panel=slow] .mdreg-summary");
        window.seen = [];
        const observer = new MutationObserver(() => seen.push(summary.textContent));
        observer.observe(summary, { childList: true });
        const slider = cell.querySelector("input");
        for (let step = -10; step <= 10; step++) {
            slider.value = step / 10;
            slider.dispatchEvent(new Event("input", { bubbles: true }));
        }
    }""")
    assert visit.settle().tab.evaluate("seen") == ["slope -1.0 round 1", "slope 1.0 round 1"]
    assert plot.evaluate("(plot) => plot.isConnected")


def test_an_error_is_a_sentence_and_the_page_recovers(visit):
    opening = visit.shown()
    move(visit, mood="fail")
    assert visit.summary("marks") == "This could not be computed. The <b>moments</b> are missing."
    visit.tab.locator(".mdreg-figure").nth(1).get_by_role("button", name="SVG").click()
    visit.tab.locator(".mdreg-notices", has_text="moments").wait_for()
    move(visit, mood="fine")
    assert visit.shown() == opening


def test_a_users_text_stays_text(visit):
    move(visit, column=HOSTILE)
    assert HOSTILE in visit.summary("marks")
    assert visit.tab.locator("[data-panel=marks] :is(a, img[src=x])").count() == 0
    assert visit.tab.evaluate("window.injected") is None


def test_a_copied_link_holds_only_what_was_changed(visit):
    move(visit, band=False)
    visit.press("Copy link")
    visit.tab.locator(".mdreg-notices", has_text="copied").wait_for()
    link = visit.tab.evaluate("navigator.clipboard.readText()")
    assert link == f"{visit.address}/voila/render/playground.ipynb?band=0"


def test_a_task_sets_its_own_figure_up(visit):
    move(visit, rounds=1, knot=1.0)
    visit.press("Set it up")
    assert visit.summary("slow") == "slope -1.0 round 3"
    assert visit.control("knot").locator("input").input_value() == "1"


def test_a_finger_drags_a_knot_on_this_page_only(visit):
    knot = visit.tab.locator(".mdreg-grip[data-moves=y]")
    knot.evaluate("(knot) => knot.scrollIntoView({ block: 'center' })")
    box = knot.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    screen = visit.context.new_cdp_session(visit.tab)
    for kind, rise in (("touchStart", 0), ("touchMove", 25), ("touchMove", 50), ("touchEnd", 50)):
        fingers = [{"x": x, "y": y - rise}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    sliders = visit.tab.locator("[data-control=knot] input")
    expect(sliders.first).to_have_value("1")  # 50 of the 200 pixels that span 4
    assert sliders.last.input_value() == "0"


def test_a_wrong_prediction_cannot_be_taken_back(visit):
    assert visit.tab.get_by_role("button", name="Commit").is_disabled()
    visit.tab.get_by_role("radio").first.check()
    visit.press("Commit to this answer")
    assert visit.tab.locator(".mdreg-reveal").inner_text().startswith("Not quite.")
    assert visit.tab.get_by_role("radio").last.is_disabled()
    assert visit.tab.locator(".mdreg-reveal mjx-container").is_visible()


def test_projector_mode_thickens_lines(visit):
    def thickness():
        line = visit.settle().tab.locator("[data-panel=slow] .js-line")
        return line.evaluate("(line) => parseFloat(line.style.strokeWidth)")

    usual = thickness()
    visit.press("Projector")
    assert thickness() > usual
    visit.tab.wait_for_url("**projector=1")
    visit.press("Projector")
    assert thickness() == usual


def test_files_are_made_from_the_present_settings(visit):
    move(visit, slope=-0.7, knot=1.5)
    name, table = visit.download(visit.tab.get_by_role("button", name="CSV").nth(1))
    assert (name, b"Slow,,minimax,1,-0.7," in table) == ("playground-slow.csv", True)
    assert visit.download(visit.tab.get_by_role("button", name="Save")) == ("knot.txt", b"1.5")


def test_every_mark_is_accessible_and_fits_a_phone(visit):
    assert visit.settle().serious_axe_findings() == []
    visit.tab.set_viewport_size(PHONE)
    assert visit.overflowing() == []


def test_python_can_move_a_control(visit):
    move(visit, slope=0.1)
    visit.settle().press("Load")
    expect(visit.control("rounds")).to_have_text("Rounds, n = one")
    assert visit.summary("slow") == "slope 0.1 round 1"


def test_a_links_fragment_scrolls_to_its_figure(reader):
    reader.open("04_function_classes", "?k=0.5#interaction")
    expect(reader.tab.locator("[data-panel=interaction]")).to_be_in_viewport(ratio=1)


def test_a_task_that_scrolls_away_takes_its_question_along(visit):
    visit.tab.set_viewport_size(PHONE)
    visit.press("Set it up")
    note, panel = (visit.tab.locator(part) for part in (".mdreg-note", "[data-panel=slow]"))
    expect(note).to_contain_text("Why")
    expect(note.locator("mjx-container")).to_be_visible()
    expect(note).to_be_in_viewport()
    assert panel.evaluate("""(panel) => panel.getBoundingClientRect().top
        >= document.querySelector(".mdreg-note").getBoundingClientRect().bottom""")
    visit.tab.locator("[data-panel=twin]").scroll_into_view_if_needed()
    expect(note).not_to_be_in_viewport()
    note.get_by_role("button").click()
    expect(note).to_have_count(0)


def test_a_figure_offers_a_link_to_itself(visit):
    move(visit, band=False)
    visit.tab.locator(".mdreg-figure").nth(1).get_by_role("button", name="Link").click()
    visit.tab.locator(".mdreg-notices", has_text="copied").wait_for()
    link = visit.tab.evaluate("navigator.clipboard.readText()")
    assert link.endswith("/playground.ipynb?band=0#marks")

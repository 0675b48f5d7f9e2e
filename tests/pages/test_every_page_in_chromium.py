"""What must hold on every page of the course, in a real browser, through both transports.

One tab serves a page's tests.
"""

import pytest

from pages.browser import LAPTOP, PHONE
from pages.notebook import NAMES, load_page
from pages.published import WORKED_EXAMPLES


@pytest.fixture(scope="module", params=NAMES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def visit(new_reader, name):
    visitor = new_reader()
    yield visitor.open(name)
    visitor.close()


@pytest.fixture
def movable(transport, name):
    if transport == "worker" and name in WORKED_EXAMPLES:
        pytest.skip("In the site, this page's controls are fixed")


def changes_a_chart(visit, key, control, default, opening):
    for value in control.extremes():
        if value != default:
            visit.set(key, control, value)
            if visit.shown() != opening:
                return True
    return False


def test_task_controls_and_figure_fit_a_laptop(visit):
    bar = visit.tab.locator(".mdreg-bar").bounding_box()["height"]
    for figure in visit.settle().tab.locator(".mdreg-figure:has(.mdreg-task)").all():
        top = figure.bounding_box()["y"]
        for part in figure.locator(".mdreg-summary, .mdreg-tasks > :last-child").all():
            box = part.bounding_box()
            assert bar + box["y"] + box["height"] - top <= LAPTOP["height"]


def test_maths_is_rendered_after_every_reveal(visit):
    for prediction in visit.tab.locator(".mdreg-prediction").all():
        answer = prediction.locator(".mdreg-reveal")
        assert answer.is_hidden()
        prediction.get_by_role("radio").first.check()
        prediction.locator("[data-action=commit]").click()
        assert answer.is_visible()
    visit.unfold()
    visit.tab.wait_for_function("!probes.rawMaths().length", timeout=30_000)
    for formula in visit.tab.locator(".mdreg :is(mjx-container, .katex)").all()[::10]:
        assert formula.bounding_box()["width"] > 0


def test_each_control_changes_a_chart(visit, name, movable):
    state = load_page(name).state
    visit.unfold()
    opening = visit.shown()
    idle = []
    for key, control in state.controls.items():
        if not changes_a_chart(visit, key, control, state.defaults[key], opening):
            idle.append(key)
        assert visit.tab.locator(".mdreg-panel.failed").count() == 0
        visit.press("Reset")
    assert not idle
    assert visit.shown() == opening


def test_no_serious_axe_finding(visit):
    visit.unfold()
    assert visit.settle().serious_axe_findings() == []


def test_nothing_overflows_on_a_phone(visit):
    visit.unfold()
    visit.tab.set_viewport_size(PHONE)
    try:
        assert visit.overflowing() == []
        assert visit.tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    finally:
        visit.tab.set_viewport_size(LAPTOP)


def test_a_link_restores_the_same_charts(visit, name, movable):
    state = load_page(name).state
    visit.unfold()
    opening = visit.shown()
    key = next(
        key
        for key, control in state.controls.items()
        if changes_a_chart(visit, key, control, state.defaults[key], opening)
    )
    changed = visit.shown()
    visit.tab.wait_for_url(f"{visit.url(name)}?*{key}=*")
    visit.tab.reload()
    assert visit.shown() == changed
    assert visit.tab.locator(".mdreg-notices").inner_text() == ""


def test_no_console_error_or_outside_request(visit):
    assert visit.errors == []
    assert visit.outside_requests == []
    assert visit.tab.locator(".cell-error").count() == 0

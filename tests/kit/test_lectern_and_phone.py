"""Pointing, dragging and reading, on the course's own pages."""

import re

import pytest
from playwright.sync_api import expect

from mdreg_widgets.lessons import function_classes, fusion
from pages.browser import PHONE, Reader
from server.running import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
def phone(chromium, lab):
    visitor = Reader(chromium, lab, viewport=PHONE, has_touch=True)
    yield visitor
    visitor.close()


def area(reader, panel, index):
    chart = reader.settle().tab.locator(f"[data-panel={panel}] .mdreg-area").nth(index)
    chart.evaluate("(chart) => chart.scrollIntoView({ block: 'center' })")
    return chart


def spot(chart, across, down):
    box = chart.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def test_the_pointer_shows_the_value_of_a_bar_and_of_a_curve(reader):
    mse = fusion.LESSON.panels["weights"].scene().numbers["mse"]
    bars = area(reader.open("02_fusion"), "weights", 1)
    reader.tab.mouse.move(*spot(bars, 0.05, 4.5 / 6))
    expect(bars.locator(".hovertext")).to_have_text(re.compile(f"minimax.*{mse['minimax']:.6g}"))

    curves = area(reader, "dependence", 0)
    reader.tab.mouse.move(*spot(curves, 0.25, 1 - 0.64 / 1.25))  # domain 1 has 1 − 0.6²
    expect(curves.locator(".hovertext")).to_have_text(re.compile("domain 1.*MSE: 0.64$"))
    expect(bars.locator(".hovertext")).to_have_count(0)


def test_a_tap_shows_the_value_of_a_cell(phone):
    table = function_classes.LESSON.panels["classes"].scene().numbers["table"]
    cells = area(phone.open("04_function_classes"), "classes", 0)
    phone.tab.touchscreen.tap(*spot(cells, 0.5 / len(table), 1.5 / len(table)))
    shown = f"domain 2: const.*domain 1: linear.*{table[1, 0]:.6g}$"
    expect(cells.locator(".hovertext")).to_have_text(re.compile(shown))
    expect(cells.locator(".hovertext")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("moved", [".mdreg-grip", "[data-control=r] input"])
def test_an_arrow_key_leaves_an_impossible_zone_at_once(reader, moved):
    # With r₁ = 0.6 and r₂ = 0.1, r is at least 0.06 − √(0.64 × 0.99) = −0.736.
    assert "held at −0.736" in reader.open("02_fusion", "?r=-1").summary("dependence")
    figure = reader.tab.locator(".mdreg-figure:has([data-panel=dependence])")
    figure.locator(moved).first.press("ArrowRight")
    assert reader.summary("dependence").startswith("At r = −0.73,")


def test_each_ring_of_the_duel_has_its_own_name_and_value(reader):
    rings = reader.open("03_adversary").tab.locator("[data-panel=duel]").get_by_role("slider")
    told = rings.evaluate_all("(all) => all.map((ring) => [ring.ariaLabel, ring.ariaValueText])")
    assert len({name for name, _ in told}) == 6
    assert "h(2, +1)" in told[2][0]
    assert [value for _, value in told] == ["−1.00", "1.00", "5.00", "−3.00", "−1.00", "1.00"]
    rings.nth(2).press("ArrowDown")
    expect(rings.nth(2)).to_have_attribute("aria-valuetext", "4.75")


@pytest.mark.parametrize(("name", "panel"), [("02_fusion", "weights"), ("03_adversary", "duel")])
def test_on_a_phone_the_number_to_lower_stays_in_view_and_buttons_are_large(phone, name, panel):
    chart = area(phone.open(name), panel, 0)
    expect(phone.tab.locator(f"[data-panel={panel}] .mdreg-summary")).to_be_in_viewport(ratio=1)
    for ring in chart.get_by_role("slider").all():
        ring.tap(trial=True)  # nothing covers it
    phone.unfold()
    small = """(all) => all.filter((each) => each.checkVisibility())
        .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
        .map((each) => each.outerHTML)"""
    assert phone.tab.locator(".mdreg :is(button, select, summary)").evaluate_all(small) == []


def test_a_small_projector_shows_the_playgrounds_tables(reader):
    tables = reader.open("playground", "?projector=1").tab.locator(".mdreg-board .mdreg-table")
    assert tables.count() >= 2
    for table in tables.all():
        expect(table).to_be_visible()
        assert table.evaluate("(table) => table.scrollWidth <= table.clientWidth")


def test_no_axis_title_is_cut_on_a_projector(reader):
    titles = reader.open("02_fusion", "?projector=1").tab.locator("[class$=-title]")
    cut = """(all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.textContent)"""
    assert titles.evaluate_all(cut) == []

"""A short pass over the pages in a second browser."""

import pytest
from selenium.webdriver import Keys

from mdreg_widgets.course import PAGES
from server.running import start_lab, wait_for

SLIDER = "[data-control] input[type=range]:not(details *)"


@pytest.fixture(scope="module")
def server():
    with start_lab() as running:
        yield running


def move_a_slider(firefox):
    before, slider = firefox.shown(), firefox.find(SLIDER)
    at_the_top = slider.get_property("value") == slider.get_property("max")
    slider.send_keys(Keys.HOME if at_the_top else Keys.END)
    assert firefox.shown() != before


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_draws_and_responds(firefox, server, page):
    firefox.open(f"{server.address}/voila/render/{page.file}")
    if firefox.evaluate(f"document.querySelector({SLIDER!r}) !== null"):
        move_a_slider(firefox)
    assert wait_for(lambda: not firefox.evaluate("probes.rawMaths()"))
    assert firefox.evaluate("probes.overflowing()") == firefox.errors == []


def test_a_dead_kernel_is_replaced_and_leaving_ends_it(firefox, server):
    firefox.open(f"{server.address}/voila/render/02_fusion.ipynb")
    server.kernel(firefox.evaluate("mdregVisit.kernel.id")).kill()
    move_a_slider(firefox)
    firefox.driver.get("about:blank")
    assert wait_for(lambda: not server.kernels(), 60)

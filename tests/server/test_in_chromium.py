"""The landing page and the template, in a real browser."""

import os

import pytest

from mdreg_widgets.course import PAGES
from mdreg_widgets.server.notebooks import course_folder
from pages.browser import LAPTOP, PHONE, Reader
from server.running import Server, free_port, installed, start_classroom, wait_for

KERNEL_ID = "mdregVisit.kernel.id"


def move_a_slider(reader):
    before = reader.shown()
    reader.tab.locator("[data-control] input[type=range]").first.press("ArrowLeft")
    reader.tab.wait_for_function("location.search")
    after = reader.shown()
    assert after != before
    return after


def outlive_the_kernel(reader, server):
    """Kill the kernel. A step there and back must then draw the same figures."""
    before, kernel_id = reader.shown(), reader.tab.evaluate(KERNEL_ID)
    server.kernel(kernel_id).kill()
    slider = reader.tab.locator("[data-control] input[type=range]").first
    slider.press("ArrowLeft")
    assert reader.shown() != before
    slider.press("ArrowRight")
    assert reader.shown() == before
    assert reader.tab.evaluate(KERNEL_ID) != kernel_id


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_landing_page_shows_the_whole_course(chromium, lab, viewport):
    reader = Reader(chromium, lab, viewport=viewport)
    reader.tab.goto(lab)
    links = reader.tab.locator(".path a").evaluate_all("all => all.map((a) => a.pathname)")
    assert links == [f"/voila/render/{page.name}.ipynb" for page in PAGES]
    assert reader.tab.locator(".path li > svg").count() == len(PAGES)
    assert reader.tab.evaluate("document.documentElement.scrollWidth") == viewport["width"]
    assert reader.serious_axe_findings() == reader.errors == reader.outside_requests == []
    reader.close()


def test_a_student_keeps_their_settings_through_a_dead_kernel(chromium):
    with start_classroom(1, "--lesson", "02_fusion") as server:
        reader = Reader(chromium, server.address)
        reader.tab.goto(server.link)
        move_a_slider(reader)
        assert "token" not in reader.tab.url
        assert reader.errors == reader.outside_requests == []

        outlive_the_kernel(reader, server)

        reader.tab.locator(".mdreg-pager a").last.click()
        reader.tab.wait_for_url("**/03_adversary.ipynb")
        assert reader.context.pages == [reader.tab]
        kernel_id = reader.settle().tab.evaluate(KERNEL_ID)
        reader.tab.close()
        assert wait_for(lambda: not server.kernel(kernel_id), 15)
        reader.context.close()


def test_the_course_runs_in_jupyter_server_under_a_base_url(chromium, tmp_path):
    checkout = course_folder().parent
    command = [
        installed("jupyter-server"),
        "--ServerApp.jpserver_extensions=mdreg_widgets.server.extension=True",
        "--ServerApp.base_url=/user/a/",
        f"--ServerApp.root_dir={checkout}",
        "--ServerApp.allow_root=True",
        "--ip=127.0.0.1",
        f"--port={free_port()}",
    ]
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with Server(*command, env=os.environ | private) as server:
        reader = Reader(chromium, server.address)
        reader.tab.goto(f"{server.address}/user/a/voila/tree/notebooks?token={server.token}")
        homework = reader.tab.get_by_role("link", name="homework").get_attribute("href")
        assert homework == "/user/a/lab/tree/notebooks/homework.ipynb"
        reader.tab.locator(".path a").nth(1).click()
        move_a_slider(reader)
        assert reader.raw_maths() == reader.errors == reader.outside_requests == []

        outlive_the_kernel(reader, server)
        reader.tab.locator(".mdreg-home").evaluate("link => link.click()")
        reader.tab.wait_for_url("**/user/a/voila/tree/notebooks")
        assert wait_for(lambda: not server.kernels())
        reader.close()

"""A lesson in JupyterLab, where the kernel sends plotly and callbacks run on a subshell."""

from mdreg_widgets.lessons.fusion import LESSON
from pages.browser import run_in_jupyterlab


def test_a_lesson_works_in_jupyterlab(chromium, tmp_path):
    with run_in_jupyterlab(chromium, tmp_path, "02_fusion", "?r1=0.7") as reader:
        opening = reader.shown()
        assert reader.control("r1").locator("input").input_value() == "0.7"
        reader.set("r", LESSON.controls["r"], 0.0)
        assert "Minimax (the exact ρ*) has 0.50 at (0.70,\u00a00.10)" in reader.summary("weights")
        assert all(drawn != opening[panel] for panel, drawn in reader.shown().items())
        reader.control("r").locator("input").press("ArrowRight")
        assert reader.summary("dependence").startswith("At r = 0.01")
        reader.tab.locator(".mdreg-grip[data-moves=xy]").press("ArrowUp")
        assert reader.summary("weights").startswith("Your weights (0.20,\u00a00.91)")
        reader.tab.wait_for_function("!probes.rawMaths().length")
        assert "r=" not in reader.tab.url
        assert reader.outside_requests == []

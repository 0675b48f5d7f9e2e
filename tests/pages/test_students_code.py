"""A student edits a lesson's widget cell in JupyterLab."""

from pages.browser import run_in_jupyterlab
from pages.notebook import edited, suggested_edits, tagged

NAME = "02_fusion"
RUN = """async (source) => {
  const notebook = jupyterapp.shell.currentWidget.content;
  const holdsWidget = (cell) => cell.model.sharedModel.getSource().includes("@interact");
  notebook.activeCellIndex = notebook.widgets.findIndex(holdsWidget);
  notebook.activeCell.model.sharedModel.setSource(source);
  await notebook.scrollToItem(notebook.activeCellIndex);
  await jupyterapp.commands.execute("notebook:run-cell");
}"""
# The student's MSE at r = 0.8, as plotly drew it.
DRAWN = """(expected) => {
  const points = document.querySelector(".jp-mod-active .js-plotly-plot")?.calcdata?.[2];
  return points?.some(({ x, y }) => x === 0.8 && Math.abs(y - expected) < 1e-3);
}"""


def test_edits_and_sliders_move_the_curve_and_an_error_shows_its_line(chromium, tmp_path):
    (source,) = tagged(NAME, "notebook-only")
    (clipped, _), _ = suggested_edits(NAME)
    with run_in_jupyterlab(chromium, tmp_path, NAME) as reader:
        tab, cell = reader.tab, reader.tab.locator(".jp-Cell.jp-mod-active")
        tab.evaluate(RUN, source)
        tab.wait_for_function(DRAWN, arg=1 - 0.274 / 0.36)
        cell.locator(".noUi-handle").nth(1).press("ArrowRight")  # r₂ = 0.15
        tab.wait_for_function(DRAWN, arg=1 - 0.2385 / 0.36)

        tab.evaluate(RUN, edited(source, clipped))
        tab.wait_for_function(DRAWN, arg=1 - 1.2 * 13 / 9 + (13 / 9) ** 2)

        tab.evaluate(RUN, edited(source, "w = np.linalg.solve(G, typo)"))
        traceback = cell.locator(".widget-output", has_text="NameError").inner_text()
        assert "my_weights" in traceback
        assert "w = np.linalg.solve(G, typo)" in traceback
        assert reader.outside_requests == []

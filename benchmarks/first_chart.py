"""From a click on a lesson to its first chart in Chromium, beside stock Voilà and FigureWidget.

    python benchmarks/first_chart.py [PAGE ...]

Neither server has a kernel waiting. The rival shows only the lesson's first chart, as a
FigureWidget, with no prose and no controls. Visits alternate between the two servers. A first
visit has an empty browser cache; a later one follows it in the same tab.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from mdreg_widgets import course
from pages.browser import CHROMIUM, Reader
from server.running import start_lab, start_stock_voila

VISITS = 3

RIVAL_CELL = """
import plotly.graph_objects as go
from IPython.display import display
from {module} import LESSON

scenes = (next(panel.scenes(panel.settings())) for panel in LESSON.panels.values())
display(go.FigureWidget(next(scenes).figures[0].to_plotly()))
"""

# The time since the navigation began, once a chart is drawn and nothing covers it. Widgets that
# are slow to arrive can time out for good, which counts as never.
PAINTED = """() => {
    if (document.querySelector(".js-plotly-plot .main-svg") && !document.getElementById("loading"))
        return performance.now();
    const outputs = [...document.querySelectorAll(".jp-OutputArea-output")];
    return outputs.some((output) => output.textContent.startsWith("Error displaying")) && Infinity;
}"""

# The stock template's icon font is on a CDN. It fails at once, so the network costs it nothing.
OFFLINE = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def visit_twice(browser, server, name):
    reader = Reader(browser, server.address)
    seconds = []
    for _ in range(2):
        reader.tab.goto(f"{server.address}/voila/render/{name}.ipynb", wait_until="commit")
        seconds.append(reader.tab.wait_for_function(PAINTED, polling=50).json_value() / 1000)
        reader.tab.goto("about:blank")
    reader.close()
    return seconds


def main(names):
    print("| Page | Visit | mdreg-lab, s | Stock, s | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            cell = nbformat.v4.new_code_cell(RIVAL_CELL.format(module=course.entry(name).module))
            nbformat.write(nbformat.v4.new_notebook(cells=[cell]), Path(folder) / f"{name}.ipynb")
        with (
            start_lab() as lab,
            start_stock_voila(folder) as stock,
            sync_playwright() as playwright,
        ):
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
            for name in names:
                runs = [
                    [visit_twice(browser, server, name) for server in (lab, stock)]
                    for _ in range(VISITS)
                ]
                for index, visit in enumerate(("first", "later")):
                    ours, theirs = (
                        statistics.median(run[side][index] for run in runs) for side in (0, 1)
                    )
                    row = f"{ours:.1f} | {theirs:.1f} | {theirs / ours:.1f}×"
                    print(f"| {name} | {visit} | {row} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [course.PAGES[0].name])

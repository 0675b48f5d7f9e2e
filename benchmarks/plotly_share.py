"""What it costs to let plotly draw a chart's axes and text too.

    python benchmarks/plotly_share.py

For the first panel of lessons 1-8, Chromium redraws the charts between two settings: as a page
does it, and as whole plotly figures. Both are static plots, 300 pixels wide, and the clock stops
once the browser has laid them out. Each time is the least of twelve, taken in turn.
"""

import json
import statistics
import sys
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from slider_to_paint import cases

from mdreg_widgets import course
from mdreg_widgets.figures import to_html
from mdreg_widgets.kit import assets
from pages.browser import launch_chromium

RACE = """async ([ours, whole]) => {
    document.body.innerHTML = '<div class="mdreg" style="max-width: 900px"></div>';
    const add = (element) => document.body.firstChild.appendChild(element);
    const charts = ours[0].map(() => new Chart({}));
    charts.forEach((chart, index) => {
        add(chart.element).style.width = "300px";
        chart.show(ours[0][index]);
    });
    const boxes = whole[0].map(() => add(document.createElement("div")));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const config = { staticPlot: true, typesetMath: false };
    const ways = [
        (turn) => charts.forEach((chart, index) => chart.show(ours[turn][index])),
        (turn) => boxes.forEach((box, index) => {
            const { data, layout } = JSON.parse(whole[turn][index]);
            Plotly.react(box, data, { ...layout, width: 300 }, config);
        }),
    ];
    const least = [Infinity, Infinity];
    for (let round = 1; round <= 12; round++) {
        for (const [index, way] of ways.entries()) {
            const start = performance.now();
            way(round % 2);
            document.body.offsetHeight;
            least[index] = Math.min(least[index], performance.now() - start);
            await new Promise((resolve) => setTimeout(resolve));
        }
    }
    return least;
}"""


def main():
    print("| Page | As a page draws it, ms | All by plotly, ms | Ratio |\n|---|--:|--:|--:|")
    ratios = []
    with launch_chromium() as browser:
        tab = browser.new_page()
        tab.add_script_tag(path=assets.plotly_file())
        tab.add_style_tag(content=assets.styles())
        for name in ("controls.js", "chart.js"):
            tab.add_script_tag(path=Path(assets.__file__).parents[1] / "static" / name)
        for entry in course.PAGES[:8]:
            lesson = import_module(entry.module).LESSON
            case = next(cases(lesson))
            panel = lesson.panels[case.panels[0]]
            turns = [panel.scene(**{case.slider: value}).figures for value in case.values[:2]]
            ours = [[to_html.chart(each) | {"grips": []} for each in turn] for turn in turns]
            whole = [[each.to_plotly().to_json() for each in turn] for turn in turns]
            page, plotly = tab.evaluate(
                f"(text) => ({RACE})(JSON.parse(text))", json.dumps([ours, whole])
            )
            ratios.append(plotly / page)
            print(
                f"| {entry.name} | {page:.0f} | {plotly:.0f} | {plotly / page:.1f}× |", flush=True
            )
    print(f"\nMedian {statistics.median(ratios):.1f}×, least {min(ratios):.1f}×")


if __name__ == "__main__":
    main()

"""From a slider move to the painted chart in Chromium, beside ``interact`` with matplotlib.

    python benchmarks/slider_to_paint.py [PAGE ...]

Both sides run the same view under the same server, and draw the same figures: the first result,
where a view refines its answer. A move is an arrow key on the panel's first slider, each time to a
new value. The clock runs in the browser, from the key press to the end of the frame that shows the
chart. A figure is the median of five moves, each made once the last is painted. The
playground counts as one figure.
"""

import statistics
import sys
import tempfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import nbformat

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from mdreg_widgets import course
from mdreg_widgets.kit import Slider, Steps
from pages.browser import Reader, launch_chromium, serve_lab
from pages.notebook import NAMES

MOVES = 6  # the first warms up and is not counted

# A button builds the widget, because Voilà can hang on an Output that captures while a cell runs.
BASELINE_CELL = """
from IPython.display import Image, display
from ipywidgets import Button, SelectionSlider, VBox, interactive
from mdreg_widgets.figures.to_matplotlib import render
from {module} import LESSON

def baseline(*panels):
    def show(value):
        settings = {settings} | {{"{slider}": value}}
        scenes = [next(panel.scenes(panel.settings(**settings))) for panel in panels]
        display(Image(render([scene.items for scene in scenes], "png", dpi=96)))

    def start(_):
        box.children = [interactive(show, value=SelectionSlider(options={values}))]

    box = VBox([Button(description="Start")])
    box.children[0].on_click(start)
    return box

baseline(*(LESSON.panels[name] for name in {panels}))
"""

START_CLOCK = """(box) => {
    const oldImage = box.querySelector(".jp-RenderedImage img");
    let start;
    addEventListener("keydown", (key) => (start = key.timeStamp), { capture: true, once: true });
    window.elapsed = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("The chart did not change.")), 30000);
        const observer = new MutationObserver(async () => {
            const image = box.querySelector(".jp-RenderedImage img");
            const stale = box.querySelector("[data-state=stale]");
            const drawn = oldImage ? image && image !== oldImage : !stale;
            if (!start || !drawn) return;
            observer.disconnect();
            await image?.decode();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        observer.observe(box, { childList: true, subtree: true, attributeFilter: ["data-state"] });
    });
}"""


@dataclass(frozen=True)
class Case:
    panels: list
    kind: str
    settings: dict
    slider: str
    values: list  # the starting value, then one for each move

    @property
    def key(self):
        return "ArrowRight" if self.values[1] > self.values[0] else "ArrowLeft"


def walk(control, start):
    """Neighbouring values of a slider, towards the side with more room."""
    if isinstance(control, Steps):
        stops = [value for value in control.values if value]  # No labels may mean no chart.
    else:
        count = round((control.high - control.low) / control.step) + 1
        stops = [control.parse(control.text(control.low + i * control.step)) for i in range(count)]
    index = stops.index(start)
    return max(stops[index:], stops[index::-1], key=len)[: MOVES + 1]


def cases(lesson):
    names = list(lesson.panels)
    for panels in [names] if lesson.name == "playground" else [[name] for name in names]:
        panel = lesson.panels[panels[0]]
        sliders = [
            name
            for name in [*(panel.shown or ()), *panel.controls]
            if isinstance(panel.controls[name], Slider | Steps)
        ]
        for kind, settings in (("defaults", {}), ("heaviest", dict(panel.heaviest))):
            if sliders and (settings or kind == "defaults"):
                # Moving a slider that makes the work heavy would make it light again.
                slider = min(sliders, key=lambda name: name in settings)
                values = walk(panel.controls[slider], (panel.defaults | settings)[slider])
                yield Case(panels, kind, settings, slider, values)


def write_baseline(folder, name, page_cases):
    sources = [
        BASELINE_CELL.format(module=course.entry(name).module, **vars(case)) for case in page_cases
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbformat.write(notebook, folder / f"{name}.ipynb")


def median_ms(reader, box, slider, key, moves):
    box.scroll_into_view_if_needed()
    slider.evaluate("(slider) => slider.focus({ preventScroll: true })")
    times = []
    for _ in range(moves):
        box.evaluate(START_CLOCK)
        reader.tab.keyboard.press(key)
        times.append(reader.tab.evaluate("elapsed"))
    return statistics.median(times[1:])


def time_kit(reader, name, lesson, page_cases):
    reader.open(name).unfold()
    for case in page_cases:
        reader.press("Reset")
        for key, value in case.settings.items():
            reader.set(key, lesson.controls[key], value)
        panel = reader.settle().tab.locator(f"[data-panel={case.panels[0]}]")
        box = reader.tab.locator("mdreg-piece", has=panel)
        own = box.locator(f"[data-control={case.slider}]")
        slider = own.or_(reader.control(case.slider)).last.locator("input")
        yield median_ms(reader, box, slider, case.key, len(case.values) - 1)


def time_baseline(reader, name, page_cases):
    reader.tab.goto(f"{reader.address}/voila/render/{name}.ipynb")
    for index, case in enumerate(page_cases):
        reader.tab.locator(".jp-CodeCell").nth(index).get_by_role("button").click()
        box = reader.tab.locator(".widget-interact").nth(index)
        box.locator("img").wait_for()
        slider = box.locator(".noUi-handle")
        yield median_ms(reader, box, slider, "ArrowRight", len(case.values) - 1)


def main(names):
    lessons = {name: import_module(course.entry(name).module).LESSON for name in names}
    plan = {name: list(cases(lesson)) for name, lesson in lessons.items()}
    plan = {name: page_cases for name, page_cases in plan.items() if page_cases}
    print("| Page | Panel | Settings | mdreg-lab, ms | interact, ms | Ratio |")
    print("|---|---|---|---|---|---|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name, page_cases in plan.items():
            write_baseline(Path(folder), name, page_cases)
        with (
            serve_lab() as ours,
            serve_lab("--notebooks", folder) as theirs,
            launch_chromium() as b,
        ):
            kit, baseline = Reader(b, ours), Reader(b, theirs)
            for name, page_cases in plan.items():
                quick = list(time_kit(kit, name, lessons[name], page_cases))
                kit.tab.goto("about:blank")
                slow = list(time_baseline(baseline, name, page_cases))
                for case, kit_ms, baseline_ms in zip(page_cases, quick, slow, strict=True):
                    ratios.append(baseline_ms / kit_ms)
                    print(
                        f"| {name} | {', '.join(case.panels)} | {case.kind} | {kit_ms:.0f} "
                        f"| {baseline_ms:.0f} | {baseline_ms / kit_ms:.1f}× |",
                        flush=True,
                    )
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}×, least {min(ratios):.1f}×")


if __name__ == "__main__":
    main(sys.argv[1:] or NAMES)

"""The published site in Chromium, beside what a student would use without it.

    python benchmarks/site_speed.py SITE opening [MBIT_PER_SECOND]
    python benchmarks/site_speed.py SITE sliders [PAGE ...]
    python benchmarks/site_speed.py SITE slowest RELEASED_PYTHON

SITE is a folder that `mdreg-lab site` wrote. The host compresses text and WebAssembly, and lets
browsers keep files for ten minutes.

opening: lesson 2 with an empty cache, then lesson 6 in the same browser; the page beside the
site's JupyterLite, where all cells are run as soon as the notebook is open. The clock runs from
the start of navigation to the frame that paints a chart, and to the frame that paints the answer
to a slider, which is moved as soon as it exists.

sliders: the method of slider_to_paint.py, with `interact` on a native kernel.

slowest: from a new random draw to lesson 8's finished figures, beside the same panels' scenes in
a native Python that has the release to compare with. One panel is computed at a time.
"""

import statistics
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from slider_to_paint import cases, time_baseline, time_kit, write_baseline

from mdreg_widgets import course
from pages.browser import Reader, launch_chromium
from pages.notebook import NAMES
from pages.published import WORKED_EXAMPLES, SiteReader, StaticHost
from server.running import start_stock_voila

FIRST, NEXT = "02_fusion", "06_regret"

STOPWATCH = """
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const until = async (found) => {
    while (!found()) {
        if (performance.now() > 300_000) throw new Error(`Gave up waiting for ${found}`);
        await new Promise((done) => setTimeout(done, 15));
    }
    return found();
};
window.times = (async () => {
    if (location.pathname.includes("/lite/")) {
        const open = () => window.jupyterapp?.shell.currentWidget;
        const path = new URLSearchParams(location.search).get("path");
        await until(() => open()?.context?.path === path);
        await until(() => open()?.sessionContext?.session?.kernel && open().context.isReady);
        await open().sessionContext.ready;
        jupyterapp.commands.execute("notebook:run-all-cells");
        // That command scrolls to the end, and cells out of view are not drawn.
        const scroller = open().node.querySelector(".jp-WindowedPanel-outer");
        setInterval(() => scroller.scrollTo(0, 0), 100);
    }
    const chart = await until(() => document.querySelector(".mdreg-area svg"));
    const figure = chart.closest("mdreg-piece");
    await until(() => performance.getEntriesByName("first-contentful-paint").length);
    await painted();
    const firstChart = performance.now();
    const panel = figure.querySelector(".mdreg-panel");
    const answered = () => ["ready", "refining"].includes(panel.dataset.state);
    await until(answered);
    const slider = figure.querySelector("input[type=range]");
    slider.value === slider.min ? slider.stepUp() : slider.stepDown();
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    if (answered()) throw new Error("The slider changed nothing.");
    await until(answered);
    await painted();
    return [firstChart / 1000, performance.now() / 1000];
})();
"""

NATIVE = """
import sys, time
from mdreg_widgets.lessons.digits import LESSON
panel = LESSON.panels[sys.argv[1]]
panel.scene(seed=1)
start = time.perf_counter()
panel.scene(seed=100)  # far enough to share no split with the first
print(time.perf_counter() - start)
"""

# The page computes its panels in turn, so the others are taken out of it.
ONE_PANEL = """async (name) => {
    const panel = document.querySelector(`[data-panel=${name}]`);
    const draw = document.querySelector("[data-action=draw]");
    document.querySelectorAll(".mdreg-panel").forEach((each) => each === panel || each.remove());
    panel.scrollIntoView();
    const start = performance.now();
    draw.click();
    while (panel.dataset.state !== "ready") await new Promise((done) => setTimeout(done, 10));
    return (performance.now() - start) / 1000;
}"""


def megabytes(sent):
    return sum(size for _, size in sent) / 1e6


def visit_two_lessons(browser, host, address):
    """Seconds to a chart and to an answer for each lesson, and megabytes for the first."""
    reader = SiteReader(browser, host.address, viewport={"width": 1280, "height": 1100})
    reader.context.add_init_script(f"if (window === top) {{ {STOPWATCH} }}")
    reader.tab.on("dialog", lambda dialog: dialog.accept())
    host.sent.clear()
    reader.tab.goto(f"{host.address}/{address.format(FIRST)}", wait_until="commit")
    first = reader.tab.evaluate("times")
    paths = [path for path, _ in host.sent]
    # The offline copy starts with this file, once the lesson has all that it needs.
    end = next((i for i, path in enumerate(paths) if path.endswith("/offline.js")), len(paths))
    needed = megabytes(host.sent[:end])
    if "lite" not in address:
        reader.tab.wait_for_function("navigator.serviceWorker.controller")
    everything = megabytes(host.sent)
    reader.tab.goto(f"{host.address}/{address.format(NEXT)}", wait_until="commit")
    second = reader.tab.evaluate("times")
    reader.context.close()
    return [*first, second[1], needed, everything]


def opening(browser, host, speed=None):
    for path in host.folder.rglob("*"):
        host.prepare(path)
    host.bits_per_second = speed and float(speed) * 1e6
    page = visit_two_lessons(browser, host, "{}.html")
    lite = visit_two_lessons(browser, host, "lite/lab/index.html?path={}.ipynb")
    print("| Measure | Page | JupyterLite | Ratio |\n|---|--:|--:|--:|")
    measures = ["First chart, s", "Controls alive, s", "Next lesson's controls, s"]
    measures += ["Download for the first lesson, MB", "With the offline copy, MB"]
    for measure, ours, theirs in zip(measures, page, lite, strict=True):
        print(f"| {measure} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f}× |")


def sliders(browser, host, *names):
    names = names or [name for name in NAMES if name not in WORKED_EXAMPLES]
    lessons = {name: import_module(course.entry(name).module).LESSON for name in names}
    plan = {
        name: [case for case in cases(lesson) if case.kind == "defaults"]
        for name, lesson in lessons.items()
    }
    print("| Page | Panel | Site, ms | interact, ms | Ratio |\n|---|---|--:|--:|--:|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name, page_cases in plan.items():
            write_baseline(Path(folder), name, page_cases)
        with start_stock_voila(folder) as voila:
            site, native = SiteReader(browser, host.address), Reader(browser, voila.address)
            site.open(FIRST).tab.wait_for_function("navigator.serviceWorker.controller")
            for name, page_cases in plan.items():
                ours = list(time_kit(site, name, lessons[name], page_cases))
                site.tab.goto("about:blank")
                theirs = list(time_baseline(native, name, page_cases))
                for case, quick, slow in zip(page_cases, ours, theirs, strict=True):
                    ratios.append(slow / quick)
                    cells = f"{', '.join(case.panels)} | {quick:.0f} | {slow:.0f}"
                    print(f"| {name} | {cells} | {ratios[-1]:.2f}× |", flush=True)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}×, least {min(ratios):.2f}×")


def slowest(browser, host, released):
    print("| Panel | Site, s | Released, native, s | Ratio |\n|---|--:|--:|--:|")
    reader = SiteReader(browser, host.address)
    for panel in ("table", "fusion"):
        reader.open("08_digits").tab.wait_for_function("navigator.serviceWorker.controller")
        *_, ours = (reader.tab.evaluate(ONE_PANEL, panel) for _ in range(2))
        native = float(subprocess.check_output([released, "-P", "-c", NATIVE, panel]))
        print(f"| {panel} | {ours:.2f} | {native:.2f} | {ours / native:.1f}× |", flush=True)


if __name__ == "__main__":
    folder, part, *arguments = sys.argv[1:]
    with StaticHost(Path(folder), like_pages=True) as host, launch_chromium() as browser:
        {"opening": opening, "sliders": sliders, "slowest": slowest}[part](
            browser, host, *arguments
        )

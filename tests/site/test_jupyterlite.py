"""The notebooks and the homework, in the site's JupyterLite."""

import json

from pages.notebook import cells

CELLS = "jupyterapp.shell.currentWidget.content.model.sharedModel.cells"
TALL = {"width": 1500, "height": 12_000}  # JupyterLab shows only the cells that are in view
SLOW_COMPUTER = """{
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
        const end = performance.now() + (blob.size > 4e6 ? 2200 : 0);  // plotly's script
        while (performance.now() < end);
        return create(blob);
    };
}"""


def errors(reader):
    outputs = reader.tab.evaluate(f"{CELLS}.flatMap((cell) => cell.outputs ?? [])")
    return [(each["ename"], each["evalue"]) for each in outputs if each["output_type"] == "error"]


def edit(reader, start, source):
    change = "cell.source.startsWith(start)).setSource(source)"
    reader.tab.evaluate(f"([start, source]) => {CELLS}.find((cell) => {change}", [start, source])


def test_a_homework_exercise_is_solved_kept_and_downloaded(visitor, host):
    reader = visitor(viewport=TALL)
    tab = reader.tab
    tab.goto(f"{host.address}/")
    tab.get_by_role("link", name="Open the homework").click()
    (answer,) = (c.source for c in cells("homework_solutions") if c.source.startswith("def fuse"))
    reader.notebook_is_ready()
    edit(reader, "def fuse", answer)
    reader.run_notebook()
    assert errors(reader) == []
    tab.locator(".homework-report").nth(1).wait_for()
    stages = tab.locator(".homework-report").evaluate_all("all => all.map((e) => e.dataset.stage)")
    assert stages[0] == "passed"
    assert set(stages[1:]) == {"not started"}

    # The student does not save.
    tab.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.reload()
    reader.notebook_is_ready()
    tab.get_by_role("menuitem", name="File").click()
    name, content = reader.download(tab.get_by_role("menuitem", name="Download"))
    assert name == "homework.ipynb"
    assert answer in ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
    assert reader.outside_requests == []


def test_saves_that_overlap_report_no_conflict(visitor, host):
    reader = visitor()
    reader.tab.goto(f"{host.address}/lite/lab/index.html?path=homework.ipynb")
    reader.notebook_is_ready()
    outcome = reader.tab.evaluate("""async () => {
        const { context } = jupyterapp.shell.currentWidget;
        const { contents } = jupyterapp.serviceManager;
        const pause = (ms) => new Promise((done) => setTimeout(done, ms));
        const save = contents.save.bind(contents);
        contents.save = async (...all) => (await Promise.all([save(...all), pause(3000)]))[0];
        await pause(1000);
        const saved = Promise.all([context.save(), pause(1500).then(() => context.save())]);
        const asked = (async () => {
            while (!document.querySelector(".jp-Dialog")) await pause(50);
        })();
        return Promise.race([saved.then(() => "saved"), asked.then(() => "asked")]);
    }""")
    assert outcome == "saved"


def test_a_lesson_opens_as_a_notebook_and_runs(visitor):
    reader = visitor(viewport=TALL).open("02_fusion")
    opening = reader.summary("weights")
    reader.context.add_init_script(SLOW_COMPUTER)
    reader.tab.get_by_role("link", name="Open as a notebook").click()
    reader.run_notebook()
    assert errors(reader) == []
    assert reader.summary("weights") == opening
    reader.control("r").locator("input").fill("0.2")
    assert reader.summary("weights") != opening
    reader.tab.get_by_text("agrees with mdreg_core: True").wait_for()
    reader.tab.locator(".jp-OutputArea .js-plotly-plot:not(.mdreg-plot) .trace").first.wait_for(
        state="attached"
    )
    assert reader.outside_requests == []

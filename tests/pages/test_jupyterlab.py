"""A lesson in JupyterLab, where the kernel sends plotly and callbacks run on a subshell."""

import secrets
import shutil

from pages.browser import Reader, free_port, serve
from pages.notebook import NOTEBOOKS, load_page


def test_a_lesson_works_in_jupyterlab(chromium, tmp_path):
    shutil.copy(NOTEBOOKS / "02_fusion.ipynb", tmp_path)
    token = secrets.token_hex()
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = {name: str(tmp_path / name) for name in folders} | {"JUPYTER_TOKEN": token}
    command = (
        *("jupyter-lab", str(tmp_path), "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *(f"--port={free_port()}", "--LabApp.expose_app_in_browser=True", "--LabApp.news_url=None"),
    )
    with serve(*command, environment=environment) as address:
        reader = Reader(chromium, address, viewport={"width": 1500, "height": 4500})
        tab = reader.tab
        tab.goto(f"{address}/lab/tree/02_fusion.ipynb?token={token}&r1=0.7")
        tab.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        tab.locator(".mdreg-pager").wait_for()

        opening = reader.shown()
        assert reader.control("r1").locator("input").input_value() == "0.7"
        reader.set("r", load_page("02_fusion").state.controls["r"], 0.0)
        assert "Minimax reaches 0.50 at (0.70,\u00a00.10)" in reader.summary("weights")
        assert all(drawn != opening[panel] for panel, drawn in reader.shown().items())
        tab.wait_for_function("!probes.rawMaths().length")
        assert "r=" not in tab.url
        assert reader.outside_requests == []
        reader.close()

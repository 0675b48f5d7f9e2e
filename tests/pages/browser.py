"""Starts the lab and Chromium, and drives a page as a reader would."""

import os
import secrets
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from mdreg_widgets.kit import Choice, Seed, Slider, Steps, Toggle
from pages.notebook import NOTEBOOKS
from server.running import PATIENCE, Server, free_port, installed

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}


@contextmanager
def serve(program, *arguments, environment=None):
    """Run a server from this environment, and give its address."""
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | (environment or {})
    with Server(installed(program), *arguments, env=variables) as server:
        yield server.address


def serve_lab(*arguments):
    return serve("mdreg-lab", "--port", "0", "--no-browser", *arguments)


@contextmanager
def launch_chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


@contextmanager
def run_in_jupyterlab(chromium, folder, name, query="", script=""):
    """A reader of a course notebook, copied into ``folder``, with all its cells run."""
    shutil.copy(NOTEBOOKS / f"{name}.ipynb", folder)
    token = secrets.token_hex()
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = {home: str(folder / home) for home in homes} | {"JUPYTER_TOKEN": token}
    command = (
        *("jupyter-lab", str(folder), "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *(f"--port={free_port()}", "--LabApp.expose_app_in_browser=True", "--LabApp.news_url=None"),
    )
    with serve(*command, environment=environment) as address:
        # Tall, because JupyterLab shows only the cells that are in view.
        reader = Reader(chromium, address, viewport={"width": 1500, "height": 6000})
        reader.context.add_init_script(script or ";")
        try:
            reader.tab.goto(f"{address}/lab/tree/{name}.ipynb?token={token}&{query.lstrip('?')}")
            notebook = "window.jupyterapp?.shell.currentWidget"
            reader.tab.wait_for_function(
                f"{notebook}?.sessionContext?.kernelDisplayStatus == 'idle'"
            )
            reader.tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
            reader.tab.locator(".mdreg-pager").wait_for(state="attached")
            yield reader.settle()
        finally:
            reader.context.close()


class Reader:
    """One visitor's tab. ``tab`` is the Playwright page."""

    def __init__(self, browser, address, **context):
        self.address = address
        self.context = browser.new_context(**{"viewport": LAPTOP} | context)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.add_init_script(path=Path(__file__).with_name("probes.js"))
        self.tab = self.context.new_page()
        self.errors = []
        self.outside_requests = []
        self.tab.on("console", self._note_message)
        self.tab.on("pageerror", lambda error: self.errors.append(str(error)))
        self.tab.on("request", self._note_request)

    def _note_message(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} {message.location['url']}")

    def _note_request(self, request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.netloc != urlsplit(self.address).netloc:
            self.outside_requests.append(request.url)

    def url(self, name):
        return f"{self.address}/voila/render/{name}.ipynb"

    def open(self, name, query=""):
        self.tab.goto(self.url(name) + query)
        return self.settle()

    def close(self):
        self.tab.goto("about:blank")  # leaving the page frees its kernel
        self.context.close()

    def settle(self):
        """Wait until every panel shows its finished figures for the present settings."""
        self.tab.wait_for_function("probes.settled()")
        return self

    def shown(self):
        """For each panel, a string that changes when what is drawn in it changes."""
        return self.settle().tab.evaluate("probes.shown()")

    def summary(self, panel):
        return self.settle().tab.locator(f"[data-panel={panel}] .mdreg-summary").inner_text()

    def control(self, name):
        return self.tab.locator(f"[data-control={name}]").first

    def set(self, name, control, value):
        """Move a control to a value, with the pointer or the keyboard."""
        cell = self.control(name)
        match control:
            case Slider():
                cell.locator("input").fill(f"{value:g}")
            case Steps():
                cell.locator("input").fill(str(control.values.index(value)))
            case Choice():
                cell.locator("select").select_option(value)
            case Toggle():
                cell.locator("input").set_checked(value)
            case Seed():
                cell.locator("button").click()

    def press(self, text):
        self.tab.get_by_role("button", name=text, exact=True).first.click()

    def unfold(self):
        """Open every drawer, task, answer and proof."""
        self.tab.locator(".mdreg details").evaluate_all(
            "all => all.forEach((each) => { each.removeAttribute('name'); each.open = true; })"
        )

    def download(self, button):
        with self.tab.expect_download() as started:
            button.click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    def raw_maths(self):
        return self.tab.evaluate("probes.rawMaths()")

    def overflowing(self):
        return self.settle().tab.evaluate("probes.overflowing()")

    def serious_axe_findings(self):
        from axe_playwright_python.sync_playwright import Axe

        return [
            (finding["id"], [node["html"][:160] for node in finding["nodes"][:3]])
            for finding in Axe().run(self.tab).response["violations"]
            if finding["impact"] in ("serious", "critical")
        ]

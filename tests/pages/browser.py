"""Starts the lab and Chromium, and drives a page as a reader would."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from mdreg_widgets.kit import Choice, Seed, Several, Slider, Steps, Toggle

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}
PATIENCE = 180  # seconds; generous, for a busy machine


@contextmanager
def serve(*command, environment=None):
    """Run a server from this environment, and give the first address that it prints."""
    program = Path(sys.executable).with_name(command[0])
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [program, *command[1:]],
                stdout=output,
                stderr=subprocess.STDOUT,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"} | (environment or {}),
            )
        try:
            deadline = time.monotonic() + PATIENCE
            while not (address := re.search(r"http://127\.0\.0\.1:[1-9]\d*", log.read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
                time.sleep(0.05)
            yield address[0]
        finally:
            process.terminate()
            process.wait(PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def serve_lab(*arguments):
    return serve("mdreg-lab", "--port", "0", "--no-browser", *arguments)


@contextmanager
def launch_chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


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

    def open(self, name, query=""):
        self.tab.goto(f"{self.address}/voila/render/{name}.ipynb{query}")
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
            case Several():
                for box in cell.locator("input").all():
                    box.set_checked(box.get_attribute("value") in value)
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

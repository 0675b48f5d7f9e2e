"""Drives a page in Firefox. Playwright needs a Firefox of its own, so this uses Selenium."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By

from pages.browser import LAPTOP
from server.running import PATIENCE, wait_for

FIREFOX, GECKODRIVER = shutil.which("firefox"), shutil.which("geckodriver")
_PROBES = Path(__file__).with_name("probes.js").read_text(encoding="utf-8")


@contextmanager
def launch_firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.enable_bidi = True
    # conda-forge's `firefox` is a script, which geckodriver refuses.
    program = Path(FIREFOX).with_name("FirefoxApp") / "firefox"
    options.binary_location = str(program) if program.exists() else FIREFOX
    with webdriver.Firefox(options, webdriver.FirefoxService(GECKODRIVER)) as driver:
        driver.set_window_size(**LAPTOP)
        driver.set_page_load_timeout(PATIENCE)
        yield FirefoxReader(driver)


class FirefoxReader:
    """A little of ``Reader``. ``driver`` is Selenium's."""

    def __init__(self, driver):
        self.driver = driver
        self.errors = []
        driver.script.add_javascript_error_handler(lambda error: self.errors.append(error.text))

    def evaluate(self, expression):
        probes = f"if (!window.probes) {{ {_PROBES} }}"
        return self.driver.execute_script(f"{probes}; return {expression}")

    def open(self, url):
        self.errors.clear()
        self.driver.get(url)
        return self.settle()

    def settle(self):
        wait_for(lambda: self.evaluate("probes.settled() && !document.getElementById('loading')"))
        return self

    def shown(self):
        return self.settle().evaluate("probes.shown()")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def summary(self, panel):
        return self.settle().find(f"[data-panel={panel}] .mdreg-summary").text

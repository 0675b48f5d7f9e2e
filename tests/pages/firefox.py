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
        self._logged = []
        self._closed_tabs = set()
        driver.script.add_javascript_error_handler(self._logged.append)

    @property
    def errors(self):
        """The open page's errors, once its fonts have arrived or failed."""
        wait_for(lambda: self.evaluate("document.fonts.status === 'loaded'"))
        return [
            error.text
            for error in self._logged
            if error.source.get("context") not in self._closed_tabs
        ]

    def evaluate(self, expression):
        probes = f"if (!window.probes) {{ {_PROBES} }}"
        return self.driver.execute_script(f"{probes}; return {expression}")

    def visit(self, url):
        """Use a new tab: leaving a page cancels its downloads, and Firefox logs that late."""
        self._closed_tabs.add(self.driver.current_window_handle)
        self.driver.get("about:blank")  # leaving the page frees its kernel
        fresh = self.driver.browsing_context.create(type="tab")
        self.driver.close()
        self.driver.switch_to.window(fresh)
        self.driver.get(url)

    def open(self, url):
        self.visit(url)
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

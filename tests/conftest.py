"""Fixtures for tests that drive pages in a browser."""

import os

import pytest

from pages.browser import CHROMIUM, Reader, launch_chromium, serve_lab


def _require(program, name):
    if program is None:
        reason = f"{name} is not on PATH"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


@pytest.fixture(scope="session")
def chromium():
    """A Playwright browser. Playwright allows one at a time, so every test shares this one."""
    _require(CHROMIUM, "Chromium")
    with launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def firefox():
    """A ``FirefoxReader``: ``firefox.open(url)``."""
    from pages.firefox import FIREFOX, GECKODRIVER, launch_firefox

    _require(FIREFOX and GECKODRIVER, "Firefox or geckodriver")
    with launch_firefox() as visitor:
        yield visitor


@pytest.fixture(scope="session")
def lab(chromium):
    """The address of a running lab."""
    with serve_lab() as address:
        yield address


@pytest.fixture
def reader(chromium, lab):
    """A fresh tab: ``reader.open("02_fusion")``."""
    visitor = Reader(chromium, lab)
    yield visitor
    visitor.close()

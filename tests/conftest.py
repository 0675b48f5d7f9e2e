"""Fixtures for tests that drive pages in Chromium."""

import os

import pytest

from pages.browser import CHROMIUM, Reader, launch_chromium, serve_lab


@pytest.fixture(scope="session")
def chromium():
    """A Playwright browser. Playwright allows one at a time, so every test shares this one."""
    if CHROMIUM is None:
        reason = "Chromium is not on PATH"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with launch_chromium() as browser:
        yield browser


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

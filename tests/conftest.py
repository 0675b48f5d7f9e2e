"""Fixtures for tests that drive pages in a browser."""

import os
import shutil
from functools import partial
from pathlib import Path

import pytest

from pages.browser import CHROMIUM, Reader, launch_chromium, serve_lab
from pages.published import SiteReader, StaticHost, build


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


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of a built site. MDREG_LAB_SITE names one that is built already."""
    if built := os.environ.get("MDREG_LAB_SITE"):
        return Path(built)
    _require(shutil.which("node"), "Node.js")
    folder = tmp_path_factory.mktemp("site")
    done = build(folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module", params=["kernel", "worker"])
def transport(request):
    """A module with a fixture of this name chooses for itself."""
    return request.param


@pytest.fixture(scope="module")
def new_reader(request, transport, chromium):
    """Makes a reader of the course, as it is published through the transport."""
    if transport == "kernel":
        yield partial(Reader, chromium, request.getfixturevalue("lab"))
    else:
        with StaticHost(request.getfixturevalue("site")) as host:
            yield partial(SiteReader, chromium, host.address)


@pytest.fixture
def reader(new_reader):
    """A fresh tab, through each transport: ``reader.open("02_fusion")``."""
    visitor = new_reader()
    yield visitor
    visitor.close()

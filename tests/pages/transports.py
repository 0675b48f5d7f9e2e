"""Fixtures that run one test against both transports: a kernel, and a web worker."""

import os
import shutil
from functools import partial
from pathlib import Path

import pytest

from pages.browser import Reader
from pages.published import SiteReader, StaticHost, build


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of a built site. MDREG_LAB_SITE names one that is built already."""
    if built := os.environ.get("MDREG_LAB_SITE"):
        return Path(built)
    if shutil.which("node") is None:
        reason = "Node.js is not on PATH"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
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

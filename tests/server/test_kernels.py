"""When kernels start, and that they all end."""

import asyncio
import gc
import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import nbformat
import psutil
import pytest
import websocket
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from mdreg_widgets.server import seats
from mdreg_widgets.server.handlers import PageSocketHandler
from server.running import PATIENCE, start_classroom, start_lab, wait_for
from server.visitor import Visitor

PAGE = "01_three_datasets"
PROMPTLY = 60  # sooner than any timeout would act

# Large output keeps the server busy while the cell ends, which is when a reply can be missed.
OUTPUT_WIDGET = "import ipywidgets; ipywidgets.interact(lambda x=1: print('x' * 200_000));"

HASTY = """
from jupyter_server.base import websocket
from mdreg_widgets.server import seats
websocket.WS_PING_INTERVAL, seats.GRACE_SECONDS = 1000, 5
"""


def test_the_landing_page_starts_no_kernel(solo):
    before = set(solo.kernels())
    assert "Start with lesson 1" in Visitor(solo.address).get("/").text
    assert set(solo.kernels()) <= before


def test_a_tab_that_says_farewell_frees_its_kernel(solo):
    visitor = Visitor(solo.address).open(PAGE)
    assert solo.kernel(visitor.kernel_id)
    assert visitor.leave() == 204
    assert wait_for(lambda: not solo.kernel(visitor.kernel_id), PROMPTLY)


def test_a_dropped_connection_keeps_its_kernel_and_a_closed_tab_does_not(solo):
    visitor = Visitor(solo.address).open(PAGE)
    visitor.ask("button_style", {"say": "before"})
    visitor.socket.shutdown()
    visitor.connect()
    assert visitor.ask("button_style", {"say": "after"})["heard"] == ["before", "after"]
    visitor.socket.close(websocket.STATUS_GOING_AWAY)
    assert wait_for(lambda: not solo.kernel(visitor.kernel_id), PROMPTLY)


def test_leaving_while_the_page_loads_frees_its_kernel(solo):
    before = set(solo.kernels())
    loading = Visitor(solo.address).get(f"/voila/render/{PAGE}.ipynb", stream=True)
    [kernel] = wait_for(lambda: set(solo.kernels()) - before)
    loading.close()
    assert wait_for(lambda: kernel not in solo.kernels(), PROMPTLY)


def test_a_sleeping_laptop_loses_its_kernel_and_a_reader_stays_connected(folder):
    with start_lab("--notebooks", folder, patch=HASTY) as server:
        reader, asleep = (Visitor(server.address).open(PAGE) for _ in range(2))
        # A visitor answers the server's pings only while it waits for a reply.
        assert wait_for(
            lambda: reader.ask("button_style", {}) and not server.kernel(asleep.kernel_id)
        )
        assert reader.ask("button_style", {"say": "here"})["heard"][-1] == "here"
        assert "websocket_ping_timeout" not in server.output


def test_a_page_that_never_connects_and_a_forgotten_tab_lose_their_kernels(folder):
    patch = "from mdreg_widgets.server import seats; seats.GRACE_SECONDS = seats.IDLE_SECONDS = 4"
    with start_lab("--notebooks", folder, patch=patch) as server:
        forgotten = Visitor(server.address).open(PAGE)
        assert Visitor(server.address).get(f"/voila/render/{PAGE}.ipynb").ok
        assert wait_for(lambda: not server.kernels())
        assert forgotten.get(f"/api/kernels/{forgotten.kernel_id}").status_code == 404


def test_a_kernel_outlasts_an_outage_of_a_minute_and_a_hidden_tabs_next_try():
    assert seats.GRACE_SECONDS > 60 + 60


def test_a_dead_tab_and_a_wrong_address_leave_the_terminal_quiet(folder):
    with start_lab("--notebooks", folder) as server:
        visitor = Visitor(server.address).open(PAGE)
        server.kernel(visitor.kernel_id).kill()
        status = f"/api/kernels/{visitor.kernel_id}"
        assert wait_for(lambda: visitor.get(status).status_code == 404)
        before = server.output
        with pytest.raises(websocket.WebSocketBadStatusException, match="404"):
            visitor.connect()
        assert visitor.leave() == 204
        for route in ("templates", "static", "labextensions", "render", "api/shutdown"):
            for rest in ("", "mdreg", "mdreg/static/", "mdreg/static/none.js", "a/b/c"):
                answer = visitor.get(f"/voila/{route}/{rest}")
                assert answer.status_code in (403, 404, 405), answer.url
        assert visitor.get("/voila/templates/").status_code == 404
        assert len(server.output.removeprefix(before).splitlines()) <= 1, server.output


def test_a_socket_that_closes_during_a_write_leaves_the_terminal_quiet(monkeypatch, caplog):
    async def closed():
        raise WebSocketClosedError

    async def write():
        object.__new__(PageSocketHandler).write_message("{}")
        await asyncio.sleep(0.01)

    monkeypatch.setattr(WebSocketHandler, "write_message", lambda *_: asyncio.create_task(closed()))
    with ThreadPoolExecutor(1) as own_thread:  # Playwright may hold this thread's event loop
        own_thread.submit(asyncio.run, write()).result()
    gc.collect()
    assert "never retrieved" not in caplog.text


def test_leaving_amid_replies_leaves_the_terminal_quiet(folder):
    with start_lab("--notebooks", folder) as server:
        visitor = Visitor(server.address).open(PAGE)
        for _ in range(500):
            visitor.send("kernel_info_request", {})
        assert visitor.leave() == 204
        assert wait_for(lambda: not server.kernels())
        assert "Traceback" not in server.output


def test_the_users_own_settings_do_not_apply_and_ctrl_c_ends_everything(folder, tmp_path):
    spec = tmp_path / "kernels" / "python3"
    spec.mkdir(parents=True)
    broken = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (spec / "kernel.json").write_text(json.dumps(broken))
    environment = os.environ | {"JUPYTER_PATH": str(tmp_path), "OPENBLAS_NUM_THREADS": "8"}
    with start_lab("--notebooks", folder, env=environment) as server:
        visitor = Visitor(server.address).open(PAGE)
        assert visitor.ask("button_style", {})["threads"] == "1"
        children = server.process.children(recursive=True)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(PATIENCE) == 0
        assert children
        assert not any(child.is_running() for child in children)
        assert "Traceback" not in server.output


def test_stopping_while_a_page_connects_ends_everything(folder):
    with start_lab("--notebooks", folder) as server:
        visitor = Visitor(server.address).load(PAGE)
        kernel = server.kernel(visitor.kernel_id)
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
        assert not kernel.is_running()
        assert "Traceback" not in server.output


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP])
def test_stopping_while_a_class_gets_ready_ends_everything(folder, stop):
    with start_classroom(4, "--notebooks", folder) as server:
        started = wait_for(server.kernels)
        server.process.send_signal(stop)
        assert server.process.wait(PATIENCE) == 0
        assert not any(psutil.pid_exists(kernel.pid) for kernel in started)
        assert "Traceback" not in server.output


def test_a_page_with_an_output_widget_finishes(tmp_path):
    cells = [nbformat.v4.new_code_cell(OUTPUT_WIDGET) for _ in range(20)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / f"{PAGE}.ipynb")
    with start_lab("--notebooks", tmp_path) as server, ThreadPoolExecutor() as thread:
        loading = thread.submit(Visitor(server.address).open, PAGE)
        try:
            assert loading.result(PATIENCE).html.count("widget-view+json") == 20
        finally:
            server.process.terminate()

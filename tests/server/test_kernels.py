"""When kernels start, and that they all end."""

import asyncio
import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import nbformat
import psutil
import pytest
import websocket

from mdreg_widgets.server import kernels
from server.running import PATIENCE, start_classroom, start_lab, wait_for
from server.visitor import Visitor

PAGE = "01_three_datasets"
PROMPTLY = kernels.RECONNECT_SECONDS - 5  # sooner than any timeout would act

# Large output keeps the server busy while the cell ends, which is when a reply can be missed.
OUTPUT_WIDGET = "import ipywidgets; ipywidgets.interact(lambda x=1: print('x' * 200_000));"

HASTY = """
from jupyter_server.base import websocket
from mdreg_widgets.server import kernels
websocket.WS_PING_INTERVAL, kernels.RECONNECT_SECONDS = 1000, 0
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
    assert wait_for(lambda: kernel not in solo.kernels(), kernels.CONNECT_SECONDS - 5)


def test_a_sleeping_laptop_loses_its_kernel_and_a_reader_stays_connected(folder):
    with start_lab("--notebooks", folder, patch=HASTY) as server:
        reader, asleep = (Visitor(server.address).open(PAGE) for _ in range(2))
        # A visitor answers the server's pings only while it waits for a reply.
        assert wait_for(
            lambda: reader.ask("button_style", {}) and not server.kernel(asleep.kernel_id), 25
        )
        assert reader.ask("button_style", {"say": "here"})["heard"][-1] == "here"
        assert "websocket_ping_timeout" not in server.output


def test_abandoned_kernels_are_culled():
    async def survivors():
        manager = kernels.SeatedKernelManager(
            kernel_spec_manager=kernels.OwnKernelSpecManager(),
            cull_idle_timeout=3600,
            cull_connected=True,
        )
        try:
            ids = {name: await manager.start_kernel() for name in ("vanished", "idle", "pooled")}
            long_ago = datetime.now(UTC) - timedelta(hours=2)
            for name, kernel_id in ids.items():
                manager.get_kernel(kernel_id).last_activity = long_ago
                manager.assign(manager.take_seat(name), kernel_id)
            manager.seats[0].connect_by = time.monotonic()
            manager.get_kernel(ids["idle"]).last_activity = long_ago
            manager.notify_connect(ids["idle"])
            manager.notify_connect(ids["pooled"])
            await manager.cull_kernels()
            return [name for name in ids if ids[name] in manager], len(manager.seats)
        finally:
            await manager.shutdown_all(now=True)

    # Playwright may hold this thread's event loop.
    with ThreadPoolExecutor() as thread:
        assert thread.submit(asyncio.run, survivors()).result() == (["pooled"], 1)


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

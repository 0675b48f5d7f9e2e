"""Voilà, cut down to the course's pages."""

import asyncio
import contextlib
import logging
import os
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import zmq
from tornado import web
from tornado.httpserver import HTTPServer
from traitlets.config import Config
from voila.app import Voila
from voila.configuration import VoilaConfiguration
from voila.static_file_handler import TemplateStaticFileHandler

from mdreg_widgets import course
from mdreg_widgets.server import classroom, handlers, network
from mdreg_widgets.server.assets import asset_routes
from mdreg_widgets.server.compression import compressing
from mdreg_widgets.server.kernels import OwnKernelSpecManager
from mdreg_widgets.server.runs import Runs
from mdreg_widgets.server.settings import TORNADO_SETTINGS, prepare_environment, voila_config

# Of Voilà's routes, a page needs these. The others list, read or render any file in the folder.
_KEPT_ROUTES = ("/voila/labextensions/", "/voila/static/")
# For scripts and sockets. Jupyter's own error page fails under Voilà, with a traceback.
_BARE_ERRORS = jinja2.Environment(loader=jinja2.DictLoader({"error.html": "{{ status_code }}"}))


def serve(
    folder: Path,
    *,
    host: str,
    port: int | None,
    students: int | None,
    lesson: str | None,
    open_browser: bool,
) -> None:
    """Serve the pages in `folder` until Ctrl-C. `lesson` is the file that the link opens."""
    if students:
        classroom.check_memory(students)
        lesson = lesson or course.read(folder)[0].file
    sockets = network.listen(host, port)
    prepare_environment()
    config = _config(folder)
    if students or not network.is_loopback(sockets):
        # 64 bits cannot be guessed over a network, and can be typed from a projector.
        config.Voila.token = secrets.token_hex(8)
    _allow_many_files()
    # Tornado takes Jupyter's ping settings for its own, and warns about them.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    # Jupyter warns of each request that it refuses, and a dead tab makes one every second.
    logging.getLogger("tornado.application").setLevel(logging.ERROR)
    # A socket's path may have only about 100 characters, and TMPDIR can take half of them.
    short_folder = "/tmp" if os.name == "posix" else None
    with tempfile.TemporaryDirectory(prefix="mdreg-lab-", dir=short_folder) as connection_dir:
        server = CourseServer(config=config, connection_dir=connection_dir)
        with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(server.run(sockets, host, students, lesson, open_browser))


def _config(folder: Path) -> Config:
    config = voila_config()
    config.Voila.root_dir = str(folder)
    config.Voila.log_level = logging.ERROR
    config.VoilaConfiguration.kernel_spec_manager_class = OwnKernelSpecManager
    config.VoilaExecutor.startup_timeout = 600
    # A page repeats a request that was not answered, so nothing need be kept for it.
    config.MappingKernelManager.buffer_offline_messages = False
    # A restarted kernel would be empty, behind a page that still looks alive.
    config.KernelRestarter.restart_limit = 0
    config.ZMQChannelsWebsocketConnection.limit_rate = False
    # Pages are stored without outputs, so there is no trust to record in the user's home.
    config.NotebookNotary.db_file = ":memory:"
    config.NotebookNotary.secret = secrets.token_bytes()
    if os.name == "posix":
        # Sockets in a private folder: no race for ports, and no other account can listen in.
        config.KernelManager.transport = "ipc"
    return config


class CourseServer(Voila):  # type: ignore[misc]
    """Reads no voila.json, so a user's settings for other dashboards cannot open this one up."""

    async def run(
        self,
        sockets: list[socket.socket],
        host: str,
        students: int | None,
        lesson: str | None,
        open_browser: bool,
    ) -> None:
        _cancel_on_signals()
        self.port = sockets[0].getsockname()[1]
        self._build(network.host_pattern(host, network.is_loopback(sockets)))
        self.room = room = classroom.Classroom(Runs(self), students)
        self.app.settings.update(room=room, seats=room.seats, course_folder=room.runs.folder)
        # Each page holds about seven sockets, and ZeroMQ stops at 1,023 by default.
        self.kernel_manager.context.set(zmq.MAX_SOCKETS, 1024 + 32 * room.seats.capacity)
        http = HTTPServer(self.app)
        try:
            duties = [room.seats.watch]
            if students and lesson:
                print(f"Getting {lesson} ready for {students} students…", flush=True)
                await room.get_ready(lesson)
                duties.append(partial(room.follow, lesson))
            http.add_sockets(sockets)
            self._announce(host, lesson, open_browser)
            await asyncio.gather(*(duty() for duty in duties))
        finally:
            http.stop()
            for seat in list(room.seats.taken):
                room.seats.free(seat)
            await room.runs.end_all()

    def _build(self, host_pattern: str) -> None:
        self.voila_configuration = VoilaConfiguration(parent=self)
        self.setup_template_dirs()
        voila = {"voila_configuration": self.voila_configuration}
        self.app = web.Application(
            **self.init_settings() | {"jinja2_env": _BARE_ERRORS},
            **TORNADO_SETTINGS,
            default_handler_class=handlers.RefusalHandler,
            default_handler_args={**voila, "status": 403},
            log_function=lambda handler: None,
        )
        kernel = r"(?P<kernel_id>[\w-]+)"
        routes: list[Any] = [
            ("/(?:voila/tree/?)?", handlers.LandingHandler, voila),
            ("/voila/render/(.*)", handlers.PageHandler, voila),
            (f"/api/kernels/{kernel}", handlers.KernelHandler),
            (f"/api/kernels/{kernel}/channels", handlers.PageSocketHandler),
            (f"/voila/api/shutdown/{kernel}", handlers.FarewellHandler),
            (r"/voila/templates/(mdreg/static/\w[\w.-]*)", TemplateStaticFileHandler),
            *asset_routes("/"),
            *(route for route in self.init_handlers() if route[0].startswith(_KEPT_ROUTES)),
            ("/login", handlers.RefusalHandler, {**voila, "status": 403}),
            ("/.*", handlers.RefusalHandler, {**voila, "status": 404}),
        ]
        if self.token:
            routes = [(path, compressing(handler), *rest) for path, handler, *rest in routes]
        self.app.add_handlers(host_pattern, routes)

    def _announce(self, host: str, lesson: str | None, open_browser: bool) -> None:
        path = f"/voila/render/{quote(lesson)}" if lesson else "/"
        query = f"?token={self.token}" if self.token else ""
        links = [f"http://{name}:{self.port}{path}{query}" for name in network.public_hosts(host)]
        lines = [
            "Share this link:" if self.token else "The course is at:",
            *(f"\n    {link}" for link in links),
            f"\nUp to {self.room.seats.capacity} pages can be open at once. Ctrl-C stops.",
        ]
        print("\n".join(lines), flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=links[:1], daemon=True).start()


def _allow_many_files() -> None:
    """The usual limit, 256 or 1,024 open files, is less than a class needs."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else min(10_240, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _cancel_on_signals() -> None:
    """Make `kill` and a closed terminal end the kernels too, as Ctrl-C does."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task

    def stop() -> None:
        if not task.cancelling():  # A second Ctrl-C must not interrupt the clearing up.
            task.cancel()

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(stop))

"""The course as plain files: a static host for them, and a reader who visits it."""

import gzip
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from mdreg_widgets.figures.words import as_html
from pages.browser import Reader
from pages.notebook import load_page, scene_at
from server.running import installed

SUB_PATH = "/teaching/autumn"
WORKED_EXAMPLES = ("09_your_data",)  # Python in the browser has no pandas
_COMPRESSED = {".html", ".css", ".js", ".mjs", ".json", ".wasm", ".svg", ".ipynb"}
_CHUNK = 16_384


def build(folder, *arguments, **options):
    """Run `mdreg-lab site`, as a lecturer does."""
    command = [installed("mdreg-lab"), "site", folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def sentence(name, panel, **settings):
    """What CPython says."""
    html = as_html(scene_at(load_page(name), panel, settings).summary)
    return BeautifulSoup(html, "html.parser").get_text()


@cache
def _gzipped(path, _modified):
    return gzip.compress(path.read_bytes(), 6)


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        host, name = self.server, urlsplit(self.path).path
        host.admit(name)
        if host.down:
            self.close_connection = True
            return
        path = Path(self.translate_path(name.removeprefix(SUB_PATH)))
        path = path / "index.html" if path.is_dir() else path
        if not (name.startswith(f"{SUB_PATH}/") and path.is_file()) or host.refuses(name):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        body = path.read_bytes()
        if host.like_pages:
            self.send_header("Cache-Control", "max-age=600")
            if compressed := host.prepare(path):
                self.send_header("Content-Encoding", "gzip")
                body = compressed
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        for start in range(0, len(body), _CHUNK):
            host.pass_on(name, chunk := body[start : start + _CHUNK])
            self.wfile.write(chunk)

    def handle(self):
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def log_message(self, *_):
        pass


class StaticHost(ThreadingHTTPServer):
    """Serves a folder under a sub-path. ``like_pages`` adds gzip and ten minutes of caching."""

    request_queue_size = 128

    def __init__(self, folder, *, like_pages=False):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.address = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        self.folder = folder
        self.like_pages = like_pages
        self.down = False
        self.missing = None  # the end of the names that get a 404
        self.bits_per_second = None  # shared by all connections
        self.sent = []  # (path, bytes)
        self._held = None
        self._free_at = 0.0
        self._line = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def prepare(self, path):
        """A file's gzip, made once, if it is of a kind that hosts compress."""
        return path.suffix in _COMPRESSED and _gzipped(path, path.stat().st_mtime_ns)

    def refuses(self, name):
        return self.missing is not None and name.endswith(self.missing)

    @contextmanager
    def holding(self, ending):
        """Files whose names end so do not arrive until the block is over."""
        self._held = (ending, release := threading.Event())
        try:
            yield
        finally:
            release.set()

    def admit(self, name):
        if self._held and name.endswith(self._held[0]):
            self._held[1].wait()

    def pass_on(self, name, chunk):
        if self.bits_per_second:
            with self._line:
                # A late wake-up must not slow the line.
                start = max(self._free_at, time.monotonic() - 0.005)
                self._free_at = done = start + 8 * len(chunk) / self.bits_per_second
            time.sleep(max(0, done - time.monotonic()))
        self.sent.append((name, len(chunk)))


class SiteReader(Reader):
    def url(self, name):
        return f"{self.address}/{name}.html"

    def python(self, state):
        """Wait until Python is "starting", "ready" or "failed"."""
        self.tab.locator(f"body[data-python={state}]").wait_for(state="attached")
        return self

    def notebook_is_ready(self):
        notebook = "window.jupyterapp?.shell.currentWidget"
        self.tab.wait_for_function(f"{notebook}?.sessionContext?.kernelDisplayStatus == 'idle'")

    def run_notebook(self):
        """In JupyterLite, run every cell, and wait for the last one."""
        self.notebook_is_ready()
        self.tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

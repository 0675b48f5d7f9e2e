"""A server started as a user starts it, with its output and its kernels open to inspection."""

import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import psutil

PATIENCE = 180  # seconds; generous, for a busy machine
LINK = r"http://\S+:[1-9]\d*/\S*"


def wait_for(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up after {patience} s.")
        time.sleep(0.05)
    return result


def installed(program):
    return Path(sys.executable).with_name(program)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """Use in a ``with`` block. Whatever it listens on, ``address`` is on loopback."""

    def __init__(self, *command, **options):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        with self._log.open("w") as output:
            self.process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.wait(PATIENCE)
        self._folder.cleanup()

    @property
    def output(self):
        return self._log.read_text()

    def printed(self, pattern, patience=PATIENCE):
        """Wait for the server to print something."""

        def found():
            assert self.process.poll() is None, f"The server stopped:\n{self.output}"
            return re.search(pattern, self.output)

        return wait_for(found, patience)[0]

    @property
    def link(self):
        return self.printed(LINK)

    @property
    def address(self):
        return f"http://127.0.0.1:{urlsplit(self.link).port}"

    @property
    def token(self):
        return parse_qs(urlsplit(self.link).query).get("token", [None])[0]

    def kernels(self):
        living = []
        for child in self.process.children():
            with suppress(psutil.NoSuchProcess):
                if any("kernel-" in argument for argument in child.cmdline()):
                    living.append(child)
        return living

    def kernel(self, kernel_id):
        """The process of one kernel, or None once it has ended."""
        for kernel in self.kernels():
            with suppress(psutil.NoSuchProcess):
                if kernel_id in " ".join(kernel.cmdline()):
                    return kernel
        return None


def start_lab(*arguments, patch=None, **options):
    """``patch`` is Python for the server's process to run first."""
    program = [installed("mdreg-lab")]
    if patch:
        program = [sys.executable, "-c", f"{patch}\nfrom mdreg_widgets.cli import main; main()"]
    return Server(*program, "--port", "0", "--no-browser", *map(str, arguments), **options)


def start_classroom(students, *arguments):
    return start_lab("--classroom", students, "--ip", "127.0.0.1", *arguments)


def start_stock_voila(folder):
    options = ["--no-browser", "--Voila.ip=127.0.0.1", f"--port={free_port()}"]
    options.append("--VoilaExecutor.skip_cells_with_tag=notebook-only")  # as mdreg-lab does
    return Server(installed("voila"), folder, *options)

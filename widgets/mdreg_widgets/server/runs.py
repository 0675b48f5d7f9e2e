"""One notebook running in one kernel, and the page that comes of it."""

import asyncio
import os
import uuid
from collections.abc import AsyncIterator
from contextlib import aclosing
from pathlib import Path
from typing import Any

from voila import __version__ as voila_version

from mdreg_widgets import course
from mdreg_widgets.server.internals import Renderer
from mdreg_widgets.server.settings import HEARTBEAT_SECONDS

type Edition = tuple[bytes, tuple[course.Entry, ...]]


class Runs:
    """Starts every run, and knows those that have not ended."""

    def __init__(self, voila: Any) -> None:
        self.voila = voila
        self.kernels = voila.kernel_manager
        self.folder = Path(voila.root_dir)
        self.living: set[Run] = set()
        self._failed: dict[str, Edition] = {}

    def start(self, file: str) -> Run:
        run = Run(self, file)
        self.living.add(run)
        return run

    def edition(self, file: str) -> Edition:
        """All that a page is made from, which changes when the lecturer saves an edit."""
        return (self.folder / file).read_bytes(), course.read(self.folder)

    def is_broken(self, file: str) -> bool:
        return self._failed.get(file) == self.edition(file)

    def report(self, run: Run) -> None:
        """Print a failure once, however many visitors meet it."""
        if self._failed.get(run.file) != run.edition:
            self._failed[run.file] = run.edition
            print(run.failure, flush=True)

    async def end_all(self) -> None:
        await asyncio.gather(*(run.end() for run in self.living))


class Run:
    def __init__(self, runs: Runs, file: str) -> None:
        self.file = file
        self.edition = runs.edition(file)
        self.kernel_id = str(uuid.uuid4())
        self.failure: str | None = None
        self._runs = runs
        self._parts: list[str] = []
        self._news = asyncio.Event()
        self._starting: asyncio.Task[Any] | None = None
        self._ending: asyncio.Task[None] | None = None
        self.rendering = asyncio.create_task(self._render())

    @property
    def kernel(self) -> Any:
        """Its manager, or None if it has not started or has ended."""
        kernels = self._runs.kernels
        return kernels.get_kernel(self.kernel_id) if self.kernel_id in kernels else None

    async def is_over(self) -> bool:
        if self._ending or not self.rendering.done():
            return bool(self._ending)
        return not (self.kernel and await self.kernel.is_alive())

    async def html(self) -> AsyncIterator[str]:
        """What has been rendered so far, and then the rest as it comes."""
        sent = 0
        while sent < len(self._parts) or not self.rendering.done():
            if sent < len(self._parts):
                fresh, sent = self._parts[sent:], len(self._parts)
                yield "".join(fresh)
                continue
            self._news.clear()
            news = asyncio.create_task(self._news.wait())
            done, _ = await asyncio.wait(
                [news, self.rendering], timeout=HEARTBEAT_SECONDS, return_when="FIRST_COMPLETED"
            )
            news.cancel()
            if not done:
                yield "<script>voila_heartbeat()</script>"

    def end(self) -> asyncio.Future[None]:
        self._ending = self._ending or asyncio.create_task(self._end())
        return asyncio.shield(self._ending)

    async def _end(self) -> None:
        if self._starting:
            await asyncio.wait([self._starting])
        if self.kernel:
            # A page's kernel has nothing to save, and a tidy exit would cost the class CPU.
            await self._runs.kernels.shutdown_kernel(self.kernel_id, now=True)
        await self.rendering
        self._runs.living.discard(self)

    async def _render(self) -> None:
        try:
            renderer = Renderer(self._runs.voila, self.file, self._note_cell_error)
            await renderer.read()
            if self._ending:
                return
            environment = os.environ | {"SERVER_SOFTWARE": f"voila/{voila_version}"}
            self._starting = asyncio.create_task(
                self._runs.kernels.start_kernel(kernel_id=self.kernel_id, path="", env=environment)
            )
            await self._starting
            async with aclosing(renderer.run(self.kernel_id, self.kernel)) as parts:
                async for part in parts:
                    if self._ending:
                        return
                    self._parts.append(part)
                    self._news.set()
        except Exception as error:
            cause = getattr(error, "log_message", None) or error
            self.failure = f"{self.file} cannot be run: {cause}"
        if self.failure and not self._ending:
            self._runs.report(self)

    def _note_cell_error(self, cell: Any, cell_index: int, execute_reply: Any) -> None:
        if "raises-exception" not in cell.metadata.get("tags", ()):
            # Cell 0 is the one that served.py adds.
            error, opening = execute_reply["content"], cell.source.strip().partition("\n")[0]
            self.failure = (
                f"{self.file} stops at cell {cell_index}, which starts with `{opening[:60]}`: "
                f"{error['ename']}: {error['evalue']}"
            )

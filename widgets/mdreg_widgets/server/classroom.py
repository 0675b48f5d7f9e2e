"""Keeps kernels ready for the lesson that a class is on, and for the one after it.

Voilà's own pools refill as soon as they are used, which competes with the class. They never follow
it to another lesson, and they hand out dead kernels and old editions of a notebook.
"""

import asyncio
import os
import time
from collections import Counter, defaultdict
from contextlib import suppress

import psutil

from mdreg_widgets import course
from mdreg_widgets.server.runs import Run, Runs
from mdreg_widgets.server.seats import Seats

KERNEL_BYTES = 100 * 2**20
_MEMORY_RESERVE = 2**30
_QUIET_SECONDS = 10
_SEATS_WITH_NO_CLASS = 20


def capacity(students: int) -> int:
    """Room for the lecturer, and for a few second tabs."""
    return students + max(2, students // 10)


def check_memory(students: int) -> None:
    needed, free = capacity(students) * KERNEL_BYTES, psutil.virtual_memory().available
    if needed > free:
        raise ValueError(
            f"A class of {students} needs about {needed / 2**30:.1f} GB of memory, and "
            f"{free / 2**30:.1f} GB is free. Use a larger machine, or JupyterHub."
        )


class Classroom:
    """With no students, it has seats and keeps nothing ready."""

    def __init__(self, runs: Runs, students: int | None) -> None:
        self.runs = runs
        self.students = students or 0
        self.seats = Seats(capacity(students) if students else _SEATS_WITH_NO_CLASS, self._hand_out)
        self.pools: defaultdict[str, list[Run]] = defaultdict(list)

    async def get_ready(self, lesson: str) -> None:
        """Fill the pool of the opening lesson, on every core."""
        while missing := self._missing(lesson):
            if not await self._heat(lesson, min(missing, os.cpu_count() or 1)):
                raise ValueError(f"Mend {lesson}, and start again.")

    async def follow(self, lesson: str) -> None:
        """Keep the pools in step with the class, for as long as the server runs."""
        while True:
            lesson = self._crowded_page() or lesson
            heated = False
            # A file may be half saved, or mistyped. A visitor's request reports that.
            with suppress(ValueError, OSError):
                heated = await self._tend(lesson)
            await asyncio.sleep(0 if heated else 0.5)

    async def discard_spoilt(self, file: str) -> None:
        """End the waiting runs whose kernel has died, or whose notebook has been edited."""
        pool = self.pools[file]
        edition = self.runs.edition(file) if pool else None
        for run in list(pool):
            if (run.edition != edition or await run.is_over()) and run in pool:
                pool.remove(run)
                run.end()

    def _hand_out(self, file: str) -> Run:
        return self.pools[file].pop(0) if self.pools[file] else self.runs.start(file)

    async def _tend(self, lesson: str) -> bool:
        files = [page.file for page in course.read(self.runs.folder)]
        wanted = files[files.index(lesson) :][:2] if lesson in files else []
        for file, pool in list(self.pools.items()):
            while pool and file not in wanted:
                pool.pop().end()
            await self.discard_spoilt(file)
        short = [file for file in wanted if self._missing(file) and not self.runs.is_broken(file)]
        if not (short and self._can_spare_a_core()):
            return False
        # The next lesson first: everyone will ask for it at once.
        file = short[-1]
        heated = await self._heat(file, 1)
        if heated and file != lesson and not self._missing(file):
            print(f"The next page is ready too: {file}", flush=True)
        return heated

    def _visitors(self) -> Counter[str]:
        return Counter(seat.run.file for seat in self.seats.taken)

    def _crowded_page(self) -> str | None:
        """The class is where most pages are open, unless they are a handful of early birds."""
        for file, count in self._visitors().most_common(1):
            if 2 * count > len(self.seats.taken) and 4 * count >= self.students:
                return file
        return None

    def _missing(self, file: str) -> int:
        """How many more kernels it takes for the students and the lecturer to have one each."""
        return max(0, self.students + 1 - self._visitors()[file] - len(self.pools[file]))

    def _can_spare_a_core(self) -> bool:
        arriving = time.monotonic() - self.seats.last_arrival < _QUIET_SECONDS
        return not arriving and psutil.virtual_memory().available > _MEMORY_RESERVE

    async def _heat(self, file: str, count: int) -> bool:
        runs = [self.runs.start(file) for _ in range(count)]
        self.pools[file] += runs
        await asyncio.wait([run.rendering for run in runs])
        for run in runs:
            if run.failure and run in self.pools[file]:
                self.pools[file].remove(run)
                run.end()
        return not any(run.failure for run in runs)

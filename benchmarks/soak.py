"""A class in Chromium on a bad network, all on loopback: does every page recover by itself?

    python benchmarks/soak.py [--visitors 30] [--faults 1000] [--seed 0]

Each visitor has a browser profile and a wire of their own, and meets one seeded fault after
another. With each fault they move a slider. The page has recovered when its sentence quotes that
value. The page is lesson 2's header and two figures, which keeps 30 tabs within one machine.
"""

import argparse
import asyncio
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path

import nbformat
from playwright.async_api import Error, async_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from mdreg_widgets.server.seats import GRACE_SECONDS
from pages.browser import CHROMIUM
from server.faults import LOSSY_SOCKET, Wire
from server.running import start_classroom, wait_for
from server.visitor import TIMEOUT

MOST_VISITORS = 60
PATIENCE_SECONDS = 180
CELLS = [
    "from mdreg_widgets.kit import Page\nfrom mdreg_widgets.lessons.fusion import LESSON",
    "page = Page(LESSON); page.header()",
    "page.figure('weights')",
    "page.figure('dependence')",
]
MOVE = """(value) => {
    const slider = document.querySelector("[data-control=r] input");
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
}"""
SHOWS = """(value) => !document.getElementById("loading")
    && document.getElementById("connection")?.hidden
    && !document.querySelector(".mdreg-panel:not([data-state=ready])")
    && document.querySelector("[data-panel=dependence] .mdreg-summary")
        ?.textContent.startsWith(`At r = ${value}`)"""
SAYS_SO = """() => Boolean(document.querySelector("#loading, #connection:not([hidden])"))"""


class Student:
    """Each fault's method returns once the fault is over."""

    def __init__(self, server, wire, tab, debugger, seed):
        self.server, self.wire, self.tab, self.debugger = server, wire, tab, debugger
        self.random = random.Random(seed)
        self.value = "0.80"

    async def move(self):
        values = [f"{step / 100:.2f}" for step in range(70)]
        self.value = self.random.choice([value for value in values if value != self.value])
        await self.tab.evaluate(MOVE, self.value)

    async def kernel_id(self):
        return await self.tab.evaluate("mdregVisit.kernel.id")

    async def outage(self, seconds=None):
        self.wire.cut()
        await self.move()
        await asyncio.sleep(seconds or self.random.uniform(1, 5))
        self.wire.mend(self.random.choice(["resume", "reset", "silent"]))

    async def outage_of_a_minute(self):
        await self.outage(60)

    async def reset_connection(self):
        await self.move()
        self.wire.reset()

    async def lost_messages(self):
        losses = self.random.choice([{"in": 1}, {"out": 1}, {"in": 1, "out": 1}, {"in": 2}])
        await self.tab.evaluate("(losses) => Object.assign(lose, losses)", losses)
        await self.move()

    async def stall(self):
        await self.move()
        await self._freeze()

    async def killed_kernel(self):
        (await asyncio.to_thread(self.server.kernel, await self.kernel_id())).kill()
        await self.move()

    async def reloads(self):
        await self._reload()
        for _ in range(self.random.randrange(3)):
            await asyncio.sleep(self.random.uniform(0, 1))
            with suppress(Error):  # the browser refuses while it swaps one page for the next
                await self.tab.reload(wait_until="commit")

    async def stall_while_loading(self):
        await self._reload()
        await asyncio.sleep(self.random.uniform(0, 2))
        await self._freeze()

    async def outage_while_loading(self):
        await self._reload()
        await asyncio.sleep(self.random.uniform(0, 2))
        self.wire.cut()
        await asyncio.sleep(self.random.uniform(1, 5))
        self.wire.mend("reset")

    async def _reload(self):
        await self.move()
        await self.tab.wait_for_function("(r) => location.search === `?r=${r}`", arg=self.value)
        await self.tab.reload(wait_until="commit")

    async def _freeze(self):
        # The debugger stops a page as a busy processor does, and leaves the processor free.
        await self.debugger.send("Debugger.enable")
        await self.debugger.send("Debugger.pause")
        await asyncio.sleep(self.random.uniform(2, 4))
        await self.debugger.send("Debugger.disable")

    async def recovers(self):
        try:
            await self.tab.wait_for_function(SHOWS, arg=self.value, polling=250)
        except Error:
            return False
        return True


# How often each fault comes, in 100, and whether the page must keep its kernel through it.
FAULTS = {
    Student.outage: (35, True),
    Student.outage_of_a_minute: (2, True),
    Student.reset_connection: (15, True),
    Student.lost_messages: (25, True),
    Student.stall: (13, True),
    Student.killed_kernel: (3, False),
    Student.reloads: (3, False),
    Student.stall_while_loading: (2, False),
    Student.outage_while_loading: (2, False),
}


async def attend(student, count, results, kernel_ids):
    weights = [weight for weight, _ in FAULTS.values()]
    for fault in student.random.choices(list(FAULTS), weights, k=count):
        kernel_ids.add(kernel_id := await student.kernel_id())
        await fault(student)
        start = time.perf_counter()
        if await student.recovers():
            lost = FAULTS[fault][1] and await student.kernel_id() != kernel_id
            outcome = "lost its kernel" if lost else "recovered"
        else:
            outcome = "said so" if await student.tab.evaluate(SAYS_SO) else "stale in silence"
        results[fault.__name__].append((outcome, time.perf_counter() - start))
        if outcome != "recovered":
            words = await student.tab.locator("#loading, #connection").all_inner_texts()
            print(f"After {fault.__name__}: {outcome}. {words}", flush=True)
            await student.tab.goto(f"{student.tab.url.partition('?')[0]}?r={student.value}")
            assert await student.recovers(), "A fresh page does not work."
        if (done := sum(map(len, results.values()))) % 100 == 0:
            print(f"{done} faults", flush=True)


async def hold_class(server, wires, faults, seed, results):
    kernel_ids, students = set(), []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        for number, wire in enumerate(wires):
            profile = await browser.new_context()
            profile.set_default_timeout(PATIENCE_SECONDS * 1000)
            await profile.add_init_script(LOSSY_SOCKET)
            tab = await profile.new_page()
            debugger = await profile.new_cdp_session(tab)
            students.append(Student(server, wire, tab, debugger, f"{seed} {number}"))
            await tab.goto(server.link.replace(server.address, wire.address))
            assert await students[-1].recovers(), "A page did not open."
        shares = [len(range(number, faults, len(wires))) for number in range(len(wires))]
        await asyncio.gather(
            *(attend(*pair, results, kernel_ids) for pair in zip(students, shares, strict=True))
        )
        for student in students:
            kernel_ids.add(await student.kernel_id())
            await student.tab.close()
        await browser.close()
    return kernel_ids


def leaked_kernels(server, pool, kernel_ids):
    """Once the class has left, the server must hold its pool and nothing else."""

    def used():
        commands = [" ".join(kernel.cmdline()) for kernel in server.kernels()]
        return sum(any(each in command for each in kernel_ids) for command in commands)

    deadline = time.monotonic() + GRACE_SECONDS + 10
    wait_for(lambda: time.sleep(1) or not used() or time.monotonic() > deadline, TIMEOUT)
    wait_for(lambda: time.sleep(1) or len(server.kernels()) >= pool, TIMEOUT)
    time.sleep(30)  # a pool that is not yet full would go on growing
    return max(used(), len(server.kernels()) - pool)


def print_table(results):
    outcomes = ("recovered", "lost its kernel", "said so", "stale in silence")
    print(f"\n| Fault | Count | {' | '.join(outcomes)} | median, s | slowest, s |")
    print("|---" + "|--:" * 7 + "|")
    everything = [row for rows in results.values() for row in rows]
    for name, rows in [*sorted(results.items()), ("all", everything)] if everything else ():
        found, seconds = zip(*rows, strict=True)
        counts = " | ".join(str(found.count(outcome)) for outcome in outcomes)
        waits = f"{statistics.median(seconds):.1f} | {max(seconds):.1f}"
        print(f"| {name.replace('_', ' ')} | {len(rows)} | {counts} | {waits} |", flush=True)


def main(visitors, faults, seed):
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), Path(folder) / "02_fusion.ipynb")
        server = running.enter_context(start_classroom(visitors, "--notebooks", folder))
        server.printed("Ctrl-C stops", TIMEOUT)
        opening = server.output
        wires = [running.enter_context(Wire(server.address)) for _ in range(visitors)]
        results = defaultdict(list)
        try:
            kernel_ids = asyncio.run(hold_class(server, wires, faults, seed, results))
        finally:
            print_table(results)
            print(f"\nThe server printed: {server.output.removeprefix(opening) or 'nothing'}")
        print(f"Leaked kernels: {leaked_kernels(server, visitors + 1, kernel_ids)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not (1 <= arguments.visitors <= MOST_VISITORS and arguments.faults > 0):
        parser.error(f"--visitors runs from 1 to {MOST_VISITORS}, and --faults from 1")
    main(arguments.visitors, arguments.faults, arguments.seed)

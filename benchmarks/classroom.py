"""A class on loopback: `mdreg-lab --classroom` beside stock Voilà serving the same notebook.

    python benchmarks/classroom.py [--students 30] [--lesson 01_three_datasets] [--no-stock]

Visitors are threads that say what a tab says, and all start at once. One is ready when it has the
page, a connection and the page's state; scripts and painting are the work of the student's own
computer, and are left out. A move sets the first panel's first slider and waits for its frame.
"""

import argparse
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from mdreg_widgets import course
from mdreg_widgets.kit import Slider, Steps
from mdreg_widgets.server.classroom import capacity
from mdreg_widgets.server.notebooks import course_folder
from server.running import start_classroom, start_stock_voila
from server.visitor import TIMEOUT, Visitor

MOST_STUDENTS = 100
ROUNDS = 5


class OurVisitor(Visitor):
    def open(self, name):
        assert self.load(name).ask_page("describe")["pages"]


class StockVisitor(Visitor):
    """With Voilà's own template, the kit talks through a widget."""

    def ask_page(self, kind, **details):
        carrier = self.widget("page")[1]["layout"].removeprefix("IPY_MODEL_")
        return self.ask_widget(carrier, self.request(kind, **details))


def page_after(lesson):
    return course.PAGES[course.PAGES.index(course.entry(lesson)) + 1].name


def together(action, visitors):
    """Each visitor's time in seconds, from a common start."""

    def timed(number):
        action(number, visitors[number])
        return time.perf_counter() - start

    with ThreadPoolExecutor(len(visitors)) as pool:
        start = time.perf_counter()
        return list(pool.map(timed, range(len(visitors))))


class FirstSlider:
    def __init__(self, name):
        self.panel, self.name, control = next(
            (panel.name, key, panel.controls[key])
            for panel in import_module(course.entry(name).module).LESSON.panels.values()
            for key in [*(panel.shown or ()), *panel.controls]
            if isinstance(panel.controls[key], Slider | Steps)
        )
        if isinstance(control, Steps):
            stops = control.values
        else:
            count = round((control.high - control.low) / control.step) + 1
            stops = [control.low + index * control.step for index in range(count)]
        self.stops = [control.text(stop) for stop in stops]

    def stop(self, student, turn):
        return self.stops[(len(self.stops) // 2 + student + turn) % len(self.stops)]

    def move(self, visitor, student, turn):
        values = {self.name: self.stop(student, turn)}
        frame = visitor.ask_page(
            "frame", values=values, panel=self.panel, refine=False, projector=False
        )
        assert not frame["failed"], frame["summary"]

    def value(self, visitor):
        return visitor.ask_page("link")["values"][self.name]


def time_slider(slider, visitors, first_turn):
    """The slowest answer when all move at once: the median of several rounds."""
    return statistics.median(
        max(together(lambda number, visitor, t=turn: slider.move(visitor, number, t), visitors))
        for turn in range(first_turn, first_turn + ROUNDS)
    )


def hold_lesson(server, kind, students, lesson):
    visitors = [kind(server.address, server.token) for _ in range(students)]
    slider = FirstSlider(lesson)
    results = {"ready": together(lambda _, visitor: visitor.open(lesson), visitors)}
    together(lambda number, visitor: slider.move(visitor, number, -1), visitors)
    # One visitor, alone, makes the moves that the whole class then makes at once.
    results["alone"] = statistics.median(
        together(lambda _, visitor, n=number: slider.move(visitor, n, 0), visitors[:1])[0]
        for number in range(1, max(students, ROUNDS) + 1)
    )
    results["all"] = time_slider(slider, visitors, 0)
    own = [slider.stop(number, ROUNDS - 1) for number in range(students)]
    assert [slider.value(visitor) for visitor in visitors] == own, "A visitor has another's state."
    kernels = [server.kernel(visitor.kernel_id) for visitor in visitors]
    results["memory"] = max(kernel.memory_info().rss for kernel in kernels) / 1e6

    def move_on(_, visitor):
        visitor.leave()
        visitor.open(page_after(lesson))

    results["next"] = together(move_on, visitors)
    return results, visitors


def overfill(server, visitors, lesson):
    """Fill the spare seats, send one visitor more, and check on those inside."""
    room = capacity(len(visitors))
    spare = [OurVisitor(server.address, server.token) for _ in range(room - len(visitors))]
    together(lambda _, visitor: visitor.open(lesson), spare)
    refusal = Visitor(server.address, server.token).get(f"/voila/render/{lesson}.ipynb")
    assert "The class is full" in refusal.text
    slider = FirstSlider(lesson)
    together(lambda number, visitor: slider.move(visitor, number, 0), visitors)
    return f"Visitor {room + 1} was told that the class is full; those inside went on working."


def rows(results):
    return {
        "Ready, slowest visitor (s)": max(results["ready"]),
        "Ready, median visitor (s)": statistics.median(results["ready"]),
        "Slider, alone (ms)": 1000 * results["alone"],
        "Slider, all at once, slowest (ms)": 1000 * results["all"],
        "Slowest ÷ alone": results["all"] / results["alone"],
        "Next lesson, slowest visitor (s)": max(results["next"]),
        "Largest kernel, resident (MB)": results["memory"],
    }


def main(students, lesson, with_stock):
    following = page_after(lesson)
    start = time.perf_counter()
    with start_classroom(students, "--lesson", lesson) as server:
        server.printed("Share this link", TIMEOUT)
        print(f"{students} students, {lesson}. Link after {time.perf_counter() - start:.0f} s;")
        server.printed("ready too", TIMEOUT)
        print(f"{following} ready too after {time.perf_counter() - start:.0f} s.", flush=True)
        results, visitors = hold_lesson(server, OurVisitor, students, lesson)
        print(overfill(server, visitors, following), "Nobody had another's state.\n", flush=True)
    ours, theirs = rows(results), {}
    if with_stock:
        with start_stock_voila(course_folder()) as server:
            theirs = rows(hold_lesson(server, StockVisitor, students, lesson)[0])
    print("| | mdreg-lab | Stock Voilà | Ratio |\n|---|---|---|---|")
    for name, value in ours.items():
        stock = f"{theirs[name]:.1f} | {theirs[name] / value:.1f}×" if theirs else " | "
        print(f"| {name} | {value:.1f} | {stock} |")


if __name__ == "__main__":
    names = [page.name for page in course.PAGES]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--lesson", choices=names[:7], default=names[0])
    parser.add_argument("--no-stock", action="store_true", help="measure mdreg-lab alone")
    arguments = parser.parse_args()
    if not 1 <= arguments.students <= MOST_STUDENTS:
        parser.error(f"--students runs from 1 to {MOST_STUDENTS}")
    main(arguments.students, arguments.lesson, not arguments.no_stock)

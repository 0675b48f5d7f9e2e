"""What the "Build it yourself" cells add to a served lesson, in processor time and memory.

Each lesson runs in fresh processes, with and without those cells, until its figures are finished.

    python benchmarks/build_cells.py [NOTEBOOK ...]
"""

import contextlib
import io
import json
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import psutil

REPEATS = 3


def serve(notebook: Path, skipped: set[str]) -> tuple[float, int, int]:
    """Seconds until the last cell has run, then resident and private memory (on Linux)."""
    namespace = {}
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in json.loads(notebook.read_bytes())["cells"]:
            if cell["cell_type"] == "code" and skipped.isdisjoint(cell["metadata"].get("tags", ())):
                exec("".join(cell["source"]), namespace)
    seconds, page = time.process_time(), namespace["page"]
    for panel in page.lesson.panels:
        page.scene(panel)
    memory = psutil.Process().memory_info()
    return seconds, memory.rss, memory.rss - memory.shared  # Kernels share their libraries' code.


def main() -> None:
    lessons = sorted((Path(__file__).parents[1] / "notebooks").glob("0[1-8]_*.ipynb"))
    print("| With over without | Time | Resident memory | Private memory |\n|---|--:|--:|--:|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        for notebook in map(Path, sys.argv[1:] or lessons):
            ratios = []
            for _ in range(REPEATS):
                full = fresh.submit(serve, notebook, {"notebook-only"}).result()
                bare = fresh.submit(serve, notebook, {"notebook-only", "build"}).result()
                ratios.append([a / b for a, b in zip(full, bare, strict=True)])
            medians = (f"{median(column):.2f}" for column in zip(*ratios, strict=True))
            print(f"| {notebook.stem} | {' | '.join(medians)} |")


if __name__ == "__main__":
    main()

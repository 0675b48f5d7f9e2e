"""The table reader beside other readers, the page on large tables, and how far its verdicts hold.

python benchmarks/your_data.py [reader] [page] [verdicts]
"""

import contextlib
import os
import sys
import tempfile
import time
from itertools import permutations
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import clevercsv
import numpy as np
import pandas as pd
import psutil

from mdreg_core import TrainingSets, fit
from mdreg_core.evaluation.comparison import COMPARED, compare
from mdreg_widgets.files import read_table
from mdreg_widgets.files.roles import Roles
from mdreg_widgets.lessons.your_data.study import Study
from pages.browser import Reader, launch_chromium, serve_lab
from pages.your_data_forms import NAME

TABULAR = Path(__file__).resolve().parents[2] / "shared" / "data" / "tabular"


def table_with_gaps(rows, width):
    """An identifier, two domains of `width` columns (one of them text), and 10% labeled rows."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 2 * width)) + rng.normal(size=(rows, 1))
    y = x @ rng.normal(size=2 * width) + rng.normal(size=rows)
    table = pd.DataFrame(x.round(2)).add_prefix("x").assign(y=y.round(2))
    table["x0"] = np.where(x[:, 0] > 0, "high", "low")
    kind = rng.choice(3, rows, p=[0.05, 0.05, 0.9])
    for index, columns in enumerate(np.split(table.columns.to_numpy(), [width, 2 * width])):
        table.loc[kind == index, columns] = np.nan
    table.insert(0, "id", np.arange(rows))
    return table


def write_tables(folder):
    paths = {}
    for rows, width in ((100_000, 3), (1_000_000, 3), (100_000, 20)):
        paths[f"{rows:,} × {2 * width + 2}"] = path = folder / f"{rows}-{width}.csv"
        table_with_gaps(rows, width).to_csv(path, index=False)
    return paths


def seconds(work, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def time_readers(paths, folder):
    print("| Table | read_table | Beside | Its time | Ratio |\n|---|---|---|---|---|")
    workbook = folder / "table.xlsx"
    table_with_gaps(100_000, 3).to_excel(workbook, index=False)
    for name, path in (paths | {"100,000 × 8, xlsx": workbook}).items():
        rivals = {
            "pandas, told the format": pd.read_csv,
            "pandas, sep=None": lambda path: pd.read_csv(path, sep=None, engine="python"),
            "CleverCSV": lambda path: clevercsv.read_dataframe(path, num_chars=10_000),
        }
        if path == workbook:
            rivals = {
                "pandas, openpyxl": lambda path: pd.read_excel(path, engine="openpyxl"),
                "pandas, calamine": lambda path: pd.read_excel(path, engine="calamine"),
            }
        ours = seconds(lambda path=path: read_table(path), 2)
        for rival, read in rivals.items():
            theirs = seconds(lambda path=path, read=read: read(path), 2 if ours < 0.5 else 1)
            print(f"| {name} | {ours:.2f} s | {rival} | {theirs:.2f} s | {theirs / ours:.1f}× |")


def largest_kernel_megabytes():
    """The peak memory of the hungriest Python below this process, where Linux tells it."""
    peaks = [0]
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(OSError, IndexError, psutil.Error):
            if "python" in process.name():
                status = Path(f"/proc/{process.pid}/status").read_text()
                peaks.append(int(status.split("VmHWM:")[1].split()[0]))
    return max(peaks) / 1024


def time_page(paths):
    print("Seconds from choosing the file; the download is from its own click.")
    print("| Table | File | Read | Sets drawn | All drawn | Download | Peak memory |")
    print("|---|---|---|---|---|---|---|")
    waits = (
        "!document.querySelector('.mdreg-form[aria-busy=true]')",
        "document.querySelector('[data-panel=sets]').dataset.state === 'ready'",
        "probes.settled()",
    )
    with launch_chromium() as browser:
        for name, path in paths.items():
            with serve_lab() as address:
                reader = Reader(browser, address).open(NAME)
                start, cells = time.perf_counter(), []
                reader.tab.locator("input[name=upload]").set_input_files(path)
                for condition in waits:
                    reader.tab.wait_for_function(condition)
                    cells.append(time.perf_counter() - start)
                assert reader.summary("comparison").startswith("Use ")
                button = reader.tab.get_by_role("button", name="Download the predictions")
                cells.append(seconds(lambda r=reader, button=button: r.download(button)))
                times = " | ".join(f"{cell:.1f} s" for cell in cells)
                size, peak = path.stat().st_size / 2**20, largest_kernel_megabytes()
                print(f"| {name} | {size:.0f} MB | {times} | {peak:.0f} MB |")
                reader.close()


def judge_verdicts(repeats=25):
    """Cut public tables into three sets, and check the page's claims on the remaining rows."""
    if not TABULAR.is_dir():
        return print("The public tables are not beside the repository.")
    rng = np.random.default_rng(0)
    tables = {path.stem: dict(np.load(path)) for path in sorted(TABULAR.glob("*.npz"))}
    trials = pd.DataFrame(
        {"Labels a domain": labels, "Table": name, "Trials": 1} | one_trial(data, labels, rng)
        for labels in (30, 100, 500)
        for name, data in tables.items()
        for _ in range(repeats)
    )
    for key, other in permutations(["Labels a domain", "Table"]):
        totals = trials.drop(columns=other).groupby(key, as_index=False).sum()
        for row in [totals.columns, ["---"] * totals.shape[1], *totals.to_numpy()]:
            print("| " + " | ".join(map(str, row)) + " |")
        print()


def one_trial(data, labels, rng):
    x1, x2, y = data["x1"], data["x2"], data["y"]
    a, b, u, test = np.split(rng.permutation(len(y)), [labels, 2 * labels, 2 * labels + 1500])
    one, two = pd.DataFrame(x1).add_prefix("a"), pd.DataFrame(x2).add_prefix("b")
    parts = one.assign(y=y).iloc[a], two.assign(y=y).iloc[b], one.join(two).iloc[u]
    roles = Roles("y", tuple(one), tuple(two), classify=False)
    study = Study(pd.concat(parts, ignore_index=True), roles, None)
    *_, result = compare(study.folds())
    sets = TrainingSets((x1[a], y[a]), (x2[b], y[b]), (x1[u], x2[u]))
    true = {
        method: np.mean((fit(sets, method).predict(x1[test], x2[test]) - y[test]) ** 2)
        for method in COMPARED
    }
    choice = result.choice
    wrong = [true[choice] > true[rival] for rival in COMPARED if result.beats(choice, rival)]
    return {
        "Left minimax": choice != "minimax",
        "For the worse": true[choice] > true["minimax"],
        "Claims": len(wrong),
        "Wrong": sum(wrong),
        "Alarms": bool(study.shifts),
    }


if __name__ == "__main__":
    parts = sys.argv[1:] or ["reader", "page", "verdicts"]
    with tempfile.TemporaryDirectory() as scratch:
        tables = write_tables(Path(scratch)) if {"reader", "page"} & set(parts) else {}
        if "reader" in parts:
            time_readers(tables, Path(scratch))
        if "page" in parts:
            time_page(tables)
    if "verdicts" in parts:
        judge_verdicts()

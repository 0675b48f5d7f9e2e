"""The table reader beside other readers, and the page on large tables.

python benchmarks/your_data.py [reader] [awkward] [page] [memory]
"""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import clevercsv
import numpy as np
import openpyxl
import pandas as pd
import psutil

from mdreg_widgets.files import read_table
from pages.browser import Reader, launch_chromium, serve_lab
from pages.your_data_forms import NAME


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


def side_by_side(name, path, rivals, repeats=3):
    ours = seconds(lambda: read_table(path), repeats)
    for rival, read in rivals.items():
        theirs = seconds(lambda read=read: read(path), repeats)
        print(f"| {name} | {ours:.3f} s | {rival} | {theirs:.3f} s | {ours / theirs:.2f}× |")


def time_readers(paths):
    print("| Table | read_table | Beside | Its time | Ours over its |\n|---|---|---|---|---|")
    told = {
        "pandas, told the format": pd.read_csv,  # on every core, for a path of 5 MB or more
        "the same on one core": lambda path: pd.read_csv(io.BytesIO(path.read_bytes())),
    }
    for name, path in paths.items():
        side_by_side(name, path, told, 7)
    name, path = next(iter(paths.items()))
    rivals = {
        "pandas, sep=None": partial(pd.read_csv, sep=None, engine="python"),
        "CleverCSV": partial(clevercsv.read_dataframe, num_chars=10_000),
    }
    side_by_side(name, path, rivals)


def time_awkward_files(folder):
    print("| Table | read_table | Beside | Its time | Ours over its |\n|---|---|---|---|---|")
    path, table = folder / "awkward.csv", table_with_gaps(100_000, 3)
    table.to_csv(path, index=False, sep=";", decimal=",", na_rep="NA", lineterminator="\r\n")
    told = {"pandas, told the format": partial(pd.read_csv, sep=";", decimal=",")}
    side_by_side("100,000 × 8, decimal commas and NA", path, told)
    told = {"pandas, told the format": pd.read_csv}
    table.assign(id="P" + table["id"].astype(str)).to_csv(path, index=False)
    side_by_side("100,000 × 8, a name in every row", path, told)
    for width in (499, 4999):
        table_with_gaps(100, width).to_csv(path, index=False)
        side_by_side(f"100 × {2 * width + 2:,}", path, told, 1)

    table[:20_000].to_excel(book := folder / "table.xlsx", index=False)
    side_by_side("20,000 × 8, xlsx", book, {"calamine": partial(pd.read_excel, engine="calamine")})
    table[:40].to_excel(book, index=False)
    noted = openpyxl.load_workbook(book)
    noted.active["AZ500000"] = "checked"
    noted.save(far := folder / "far.xlsx")
    side_by_side("40 × 8, xlsx, a note in AZ500000", far, {"no note": lambda _: read_table(book)})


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
                assert reader.summary("comparison")
                button = reader.tab.get_by_role("button", name="Download the predictions")
                cells.append(seconds(lambda r=reader, button=button: r.download(button)))
                times = " | ".join(f"{cell:.1f} s" for cell in cells)
                size, peak = path.stat().st_size / 2**20, largest_kernel_megabytes()
                print(f"| {name} | {size:.0f} MB | {times} | {peak:.0f} MB |")
                reader.close()


WHOLE_VISIT = """
import sys
from mdreg_widgets.lessons.your_data import YourDataPage
def peak():  # getrusage would count the parent's peak too
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
page = YourDataPage()
page.space.load({"table.csv": open(sys.argv[1], "rb").read()})
peaks = [peak()]
for panel in page.lesson.panels:
    page.scene(panel)
page.predictions_csv()
peaks.append(peak())
print("{:,} × {}".format(*page.space.table.shape), *(f"{p // 1024} MB" for p in peaks), sep=" | ")
"""


def measure_memory(folder, size=48 * 2**20):
    """Files of 48 MB, through the page's Python from the upload to the download. Linux only."""
    print("| Cells | Table | Peak when read | Peak in all |\n|---|---|---|---|")
    usual, wide = (table_with_gaps(20_000, width).drop(columns="id") for width in (3, 50))
    digits = wide.drop(columns="x0").round().clip(-4, 5).add(4).astype("Int64")
    for name, table in {"Two decimals": usual, "One digit": digits}.items():
        header, _, rows = table.to_csv(index=False).encode().partition(b"\n")
        rows = (rows * (size // len(rows) + 1))[:size].rpartition(b"\n")[0]
        (path := folder / "large.csv").write_bytes(header + b"\n" + rows)
        said = subprocess.check_output([sys.executable, "-c", WHOLE_VISIT, path], text=True)
        print(f"| {name} | {said.strip()} |")


if __name__ == "__main__":
    parts = sys.argv[1:] or ["reader", "awkward", "page", "memory"]
    with tempfile.TemporaryDirectory() as scratch:
        tables = write_tables(Path(scratch)) if {"reader", "page"} & set(parts) else {}
        if "reader" in parts:
            time_readers(tables)
        if "awkward" in parts:
            time_awkward_files(Path(scratch))
        if "page" in parts:
            time_page(tables)
        if "memory" in parts:
            measure_memory(Path(scratch))

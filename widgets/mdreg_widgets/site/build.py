"""`mdreg-lab site`: the steps of a build, in order."""

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

from mdreg_widgets import course
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit import assets as kit
from mdreg_widgets.server.notebooks import HOMEWORK_FILE
from mdreg_widgets.site import downloads, lite, mathematics, pages, running, runtime
from mdreg_widgets.site.folder import add_assets, check_room, files_in, replace

_BROWSER = downloads.HERE / "browser"
_MOST_KERNELS = 4


def build_site(folder: Path, notebooks: Path) -> None:
    """Write the course in ``notebooks`` as plain files. A failed build leaves ``folder`` alone."""
    entries = course.read(notebooks)
    if any(entry.name == "index" for entry in entries):
        raise ValueError("index.ipynb needs another name: index.html is the site's first page.")
    check_room(folder, ["index.html", *(f"{entry.name}.html" for entry in entries)])
    scripts = {entry: _worker_cells(notebooks / entry.file) for entry in entries}
    downloads.node_program("node")

    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch)
        _say("1/4 Packing Python for the browser")
        python = runtime.add_python(site, scripts.values())
        obstacles = dict(zip(entries, python.obstacles, strict=True))

        _say("2/4 Running the notebooks")
        assets = _add_page_assets(site)
        plans = {entry: python.plan | {"cells": scripts[entry]} for entry in entries}
        pictures = _write_lessons(site, notebooks, assets, plans, obstacles)
        homework = lite.address(HOMEWORK_FILE) if (notebooks / HOMEWORK_FILE).is_file() else None
        _write(site / "index.html", pages.landing(entries, assets, homework))
        _write_service_worker(site)

        _say("3/4 Building JupyterLite")
        editable = [entry.file for entry in entries if not obstacles[entry]]
        names = [*editable, HOMEWORK_FILE, course.CONTENTS.name, *pictures]
        lite.build_lite(site, _lite_contents(notebooks, names))
        # GitHub Pages would otherwise drop the files whose names start with "_".
        (site / ".nojekyll").touch()

        _say(f"4/4 Writing {folder}")
        replace(folder, site)
    _say(f'To look at it: python -m http.server --bind 127.0.0.1 --directory "{folder}"')


def _say(words: str) -> None:
    print(words, flush=True)


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")


def _worker_cells(path: Path) -> dict[int, str]:
    cells = running.code_cells(running.read(path), "notebook-only", "build")
    return {number: cell.source for number, cell in cells.items()}


def _add_page_assets(site: Path) -> dict[str, str]:
    served = pages.SERVER / "static"
    plotly = downloads.node_modules() / "plotly.js-cartesian-dist-min" / "plotly-cartesian.min.js"
    groups = {
        "fonts": {path.name: path.read_bytes() for path in sorted((served / "fonts").iterdir())},
        "katex": mathematics.katex_files(),
        "plotly": {"plotly.min.js": plotly.read_bytes()},
        "pages": {
            "landing.css": (served / "landing.css").read_bytes(),
            "site.css": f"{kit.styles()}\n".encode() + (_BROWSER / "site.css").read_bytes(),
            "site.js": f"{kit.script()}\n".encode() + (_BROWSER / "site.js").read_bytes(),
        },
    }
    return {
        name: address
        for group, files in groups.items()
        for name, address in add_assets(site, group, files).items()
    }


def _write_lessons(
    site: Path,
    notebooks: Path,
    assets: Mapping[str, str],
    plans: Mapping[course.Entry, Json],
    obstacles: Mapping[course.Entry, str],
) -> set[str]:
    """Returns the pictures that they show."""

    def run(entry: course.Entry) -> running.Ran:
        return running.run(notebooks / entry.file, record=bool(obstacles[entry]))

    soups = {}
    with ThreadPoolExecutor(min(_MOST_KERNELS, os.process_cpu_count() or 1)) as pool:
        for (entry, plan), ran in zip(plans.items(), pool.map(run, plans), strict=True):
            note = ""
            if obstacle := obstacles[entry]:
                note = f": its controls are fixed, since it cannot run in a browser ({obstacle})"
                recording = {"recording.json": json.dumps(ran.recording).encode()}
                plan = {"recording": add_assets(site, "recording", recording)["recording.json"]}
            _say(f"    {entry.name}{note}")
            soups[entry] = pages.lesson(entry, ran, assets, plan, obstacle)
    mathematics.typeset([(entry.file, soup) for entry, soup in soups.items()])
    addresses = {entry.file: quote(f"{entry.name}.html") for entry in plans}
    pictures = set()
    for entry, soup in soups.items():
        pictures |= pages.publish_pictures(soup, notebooks, site)
        pages.relink(soup, {HOMEWORK_FILE: lite.address(HOMEWORK_FILE)} | addresses)
        _write(site / f"{entry.name}.html", str(soup))
    return pictures


def _write_service_worker(site: Path) -> None:
    names = files_in(site)
    build = {
        "id": downloads.digest((site / name).read_bytes() for name in names),
        "pages": [quote(name) for name in names if "/" not in name],
        "assets": [quote(name) for name in names if "/" in name],
    }
    source = (_BROWSER / "offline.js").read_text(encoding="utf-8")
    _write(site / "offline.js", f"const BUILD = {json.dumps(build)};\n\n{source}")


def _lite_contents(notebooks: Path, names: Sequence[str]) -> dict[str, bytes]:
    """Only these files are published: the folder may also hold solutions and private data."""

    def content(path: Path) -> bytes:
        if path.suffix != ".ipynb":
            return path.read_bytes()
        return json.dumps(running.read(path), indent=1, ensure_ascii=False).encode()

    return {name: content(notebooks / name) for name in names if (notebooks / name).is_file()}

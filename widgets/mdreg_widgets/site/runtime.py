"""The Python of a lesson page: Pyodide, numpy and the course, cut down and compiled beforehand."""

import gzip
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import mdreg_core
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.site import downloads
from mdreg_widgets.site.downloads import HERE
from mdreg_widgets.site.folder import add_assets

type Files = dict[str, bytes]

_UNUSED_STDLIB = re.compile(
    r"""(_pyrepl|email|http|multiprocessing|sqlite3|unittest|wsgiref|xml|xmlrpc|zoneinfo)/
    | (_pydatetime|_pyio|argparse|bdb|cProfile|cmd|compileall|configparser|doctest|filecmp
      |fileinput|ftplib|getopt|gettext|imaplib|mailbox|mimetypes|modulefinder|optparse|pdb
      |pickletools|plistlib|poplib|profile|pstats|pyclbr|pydoc|shelve|smtplib|socketserver
      |symtable|tabnanny|tarfile|trace|wave|webbrowser|zipapp|logging/(config|handlers)
      |urllib/(request|robotparser))\.py
    | encodings/(?!__init__|aliases|ascii|cp437|idna|latin_1|(raw_)?unicode_escape|utf_)""",
    re.VERBOSE,
)
_UNUSED_NUMPY = re.compile(
    r"""[^/]*\.dist-info/ | .*/tests/ | .*_tests\. | .*\.(a|c|h|ini|pc|pxd|pyi|pyx)$
    | numpy/(_pyinstaller|conftest|doc|f2py|linalg/lapack_lite|random/_examples|testing)""",
    re.VERBOSE,
)
_BIG_DATA = ".npz"
_WORKER_PARTS = ("session.mjs", "worker.js")


def node(step: str, argument: object) -> Any:
    """Run a step of `node/tool.mjs`."""
    command = (downloads.node_program("node"), HERE / "node" / "tool.mjs")
    printed = downloads.run(
        f"{step} with Node.js",
        *command,
        downloads.node_modules(),
        step,
        stdin=json.dumps(argument, default=str),
    )
    return json.loads(printed)


def project_files() -> Files:
    """Both packages, by their paths in a wheel, without what only publishes the course."""
    publishing = re.compile(r"mdreg_widgets/(notebooks|server|site/(?!__init__|session\.py))")
    files = {
        path.relative_to(package.parent).as_posix(): path
        for package in (Path(mdreg_core.__file__).parent, HERE.parent)
        for path in sorted(package.rglob("*"))
        if path.is_file() and path.suffix != ".pyc"
    }
    return {name: path.read_bytes() for name, path in files.items() if not publishing.match(name)}


def write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    """The same files always give the same bytes, so browsers keep what has not changed."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _read_zip(path: Path, unused: re.Pattern[str]) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not unused.match(name)}


def _pack(folder: Path, kinds: Mapping[str, Files]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        jobs = []
        for kind, files in kinds.items():
            write_zip(source := Path(scratch) / kind, files)
            jobs.append({"source": source, "target": folder / f"{kind}.bin", "kind": kind})
        node("pack", jobs)


def interpreter() -> Path:
    """A folder whose `public` part goes into the site.

    Its big files are compressed here, since some hosts compress nothing. They are not named
    `.gz`, which other hosts would unpack on the way.
    """
    pyodide = downloads.node_modules() / "pyodide"
    wheels = [downloads.wheels()[name] for name in ("numpy", "contourpy", "mistune")]

    def fill(folder: Path) -> None:
        stdlib = _read_zip(pyodide / "python_stdlib.zip", _UNUSED_STDLIB)
        numpy = {
            name: content
            for wheel in wheels
            for name, content in _read_zip(wheel, _UNUSED_NUMPY).items()
            if not name.endswith("/")
        }
        _pack(folder, {"stdlib": stdlib, "numpy": numpy})
        (public := folder / "public").mkdir()
        (folder / "numpy.bin").move_into(public)
        for name in ("pyodide.mjs", "pyodide.asm.mjs"):
            shutil.copyfile(pyodide / name, public / name)
        for name, path in {
            "stdlib": folder / "stdlib.bin",
            "wasm": pyodide / "pyodide.asm.wasm",
        }.items():
            (public / f"{name}.bin").write_bytes(gzip.compress(path.read_bytes(), 9, mtime=0))

    recipe = [Path(__file__).read_bytes(), (HERE / "node" / "pack.py").read_bytes()]
    inputs = [*recipe, *(bytes(path) for path in (pyodide, *wheels))]
    return downloads.cached("python", inputs, "Compiling Python's library for the browser", fill)


def add_python(site: Path) -> Json:
    """Put Python into the site. Returns what `browser/worker.js` needs to start it."""

    def described(address: str) -> Json:
        return {"source": address, "size": (site / address).stat().st_size}

    public = sorted((interpreter() / "public").iterdir())
    addresses = add_assets(site, "python", {path.name: path.read_bytes() for path in public})
    files = project_files()
    data = []
    for name in [name for name in files if name.endswith(_BIG_DATA)]:
        (address,) = add_assets(site, "data", {Path(name).name: files.pop(name)}).values()
        data.append({"name": name} | described(address))
    with tempfile.TemporaryDirectory() as scratch:
        _pack(Path(scratch), {"course": files})
        packed = (Path(scratch) / "course.bin").read_bytes()
    worker = b"\n".join((HERE / "browser" / name).read_bytes() for name in _WORKER_PARTS)
    addresses |= add_assets(site, "course", {"course.bin": packed, "worker.js": worker})
    return {
        "worker": addresses["worker.js"],
        "loader": addresses["pyodide.mjs"].removesuffix("pyodide.mjs"),
        "files": {
            name.removesuffix(".bin"): described(address)
            for name, address in addresses.items()
            if name.endswith(".bin")
        },
        "data": data,
    }


def rehearse(site: Path, python: Json, scripts: Iterable[Mapping[int, str]]) -> list[str]:
    """Run each page's cells in the visitors' Python. Gives what stops each one, or ""."""
    plan = {"site": site, "stdlib": interpreter() / "stdlib.bin", "scripts": list(scripts)}
    return list(node("rehearse", python | plan))

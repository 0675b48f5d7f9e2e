"""The Python of a lesson page: compiled beforehand, and cut to the modules that pages import."""

import gzip
import io
import json
import marshal
import re
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from compression import zstd
from dataclasses import dataclass
from pathlib import Path

import mdreg_core
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.site import downloads
from mdreg_widgets.site.downloads import HERE, node
from mdreg_widgets.site.folder import add_assets

type Files = dict[str, bytes]

_LIBRARIES = ("numpy", "contourpy", "mistune")
_NEVER_RUN = re.compile(
    r"[^/]*\.dist-info/|.*/tests/|.*_tests\.|.*(/|\.(a|c|h|pxd|pyi|pyx))$|numpy/(f2py|random/_ex)"
)
_PUBLISHING = re.compile(r"mdreg_widgets/(notebooks|server|site/(?!__init__|session\.py))")
_BIG_DATA = ".npz"
_INSTALLER = HERE / "browser" / "install.py"


@dataclass(frozen=True)
class Python:
    plan: Json  # what browser/worker.js needs to start it
    obstacles: list[str]  # what stops each notebook from running in it, or ""


def project_files() -> Files:
    """Both packages, by their paths in a wheel, without what only publishes the course."""
    files = {
        path.relative_to(package.parent).as_posix(): path
        for package in (Path(mdreg_core.__file__).parent, HERE.parent)
        for path in sorted(package.rglob("*"))
        if path.is_file() and path.suffix != ".pyc"
    }
    return {name: path.read_bytes() for name, path in files.items() if not _PUBLISHING.match(name)}


def lock_file(packages: Mapping[str, Json]) -> Json:
    """Pyodide's list of the packages that it can load. Its own names some that npm lacks."""
    own = json.loads((downloads.node_modules() / "pyodide" / "pyodide-lock.json").read_bytes())
    return {"info": own["info"], "packages": packages}


def zipped(files: Mapping[str, bytes], method: int = zipfile.ZIP_STORED) -> bytes:
    """The same files always give the same bytes, so browsers keep what has not changed."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def _unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = (name for name in archive.namelist() if not _NEVER_RUN.match(name))
        return {name: archive.read(name) for name in names}


def _compiled(archive: bytes, optimize: int) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch) / "files.zip").write_bytes(archive)
        node("compile", {"path": path, "optimize": optimize})
        return path.read_bytes()


def _library(name: str, archives: Iterable[Path]) -> Files:
    """Compiled without its docstrings, to keep the download small."""
    source = zipped(
        {key: file for path in archives for key, file in _unzipped(path.read_bytes()).items()}
    )
    recipe = [path.read_bytes() for path in sorted((HERE / "node").glob("*.*"))]
    folder = downloads.cached(
        name,
        [source, bytes(downloads.node_modules()), *recipe],
        f"Compiling {name} for the browser",
        lambda draft: (draft / "compiled.zip").write_bytes(_compiled(source, optimize=2)),
    )
    return _unzipped((folder / "compiled.zip").read_bytes())


def _packed(files: Mapping[str, bytes], level: int = 19) -> bytes:
    """As browser/install.py unpacks it."""
    return zstd.compress(marshal.dumps(dict(files), 2), level=level)


def _module(path: str) -> str | None:
    """The name by which a file is imported."""
    stem = path.partition(".")[0].removesuffix("/__init__")
    return stem.replace("/", ".") if path.endswith((".pyc", ".so")) else None


def _index(spare: Iterable[str]) -> Files:
    return {"spare.index": marshal.dumps({_module(path): path for path in spare}, 2)}


def _rehearse(
    stdlib: Files, packages: Files, scripts: Iterable[Mapping[int, str]]
) -> tuple[list[str], set[str]]:
    """Run each notebook in the visitors' Python: what stops each one, and the modules loaded."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = {name: Path(scratch) / name for name in ("stdlib", "packages")}
        paths["stdlib"].write_bytes(zipped(stdlib))
        paths["packages"].write_bytes(_packed(packages | _index([]), level=1))
        found = node("rehearse", paths | {"scripts": list(scripts)})
    return found["obstacles"], set(found["modules"])


def add_python(site: Path, scripts: Iterable[Mapping[int, str]]) -> Python:
    """Big files are compressed here, since some hosts compress nothing.

    They are not named `.gz`, which other hosts would unpack on the way.
    """
    pyodide = downloads.node_modules() / "pyodide"
    stdlib = _library("stdlib", [pyodide / "python_stdlib.zip"])
    numpy = _library("numpy", [downloads.wheels()[name] for name in _LIBRARIES])
    course = _unzipped(_compiled(zipped(project_files()), optimize=0))
    obstacles, loaded = _rehearse(stdlib, numpy | course, scripts)

    def take_spare(files: Files) -> Files:
        unused = [path for path in files if _module(path) and _module(path) not in loaded]
        return {path: files.pop(path) for path in unused}

    spare = take_spare(stdlib) | take_spare(numpy) | take_spare(course)
    data = {path: course.pop(path) for path in list(course) if path.endswith(_BIG_DATA)}
    data["spare.bin"] = _packed(spare, level=12)
    archives = {
        "wasm": gzip.compress((pyodide / "pyodide.asm.wasm").read_bytes(), 9, mtime=0),
        "stdlib": gzip.compress(zipped(stdlib), 9, mtime=0),
        "numpy": _packed(numpy),
        "course": _packed(course | _index(spare)),
    }

    def published(name: str, content: bytes) -> Json:
        return {"source": add_assets(site, "python", {name: content})[name], "size": len(content)}

    loader = {name: (pyodide / name).read_bytes() for name in ("pyodide.mjs", "pyodide.asm.mjs")}
    worker = [(HERE / "browser" / name).read_bytes() for name in ("session.mjs", "worker.js")]
    plan = {
        "worker": published("worker.js", b"\n".join(worker))["source"],
        "installer": _INSTALLER.read_text(encoding="utf-8"),
        "lock": lock_file({}),
        "loader": add_assets(site, "python", loader)["pyodide.mjs"].removesuffix("pyodide.mjs"),
        "files": {name: published(f"{name}.bin", content) for name, content in archives.items()},
        "data": [{"name": path} | published(Path(path).name, file) for path, file in data.items()],
    }
    return Python(plan, obstacles)

"""JupyterLite, with the course's notebooks and every package that they import."""

import hashlib
import json
import shutil
import tempfile
import zipfile
from collections.abc import Collection, Mapping
from email import message_from_bytes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from mdreg_widgets.site import downloads, runtime

FOLDER = "lite"
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_EXTENSIONS = ("jupyterlab_widgets", "anywidget", "plotly")
_COURSE_NEEDS = ("numpy", "contourpy", "anywidget", "mistune", "pygments", "plotly")
_MARKERS = {"sys_platform": "emscripten", "python_version": "3.14", "extra": ""}
_SETTINGS = {
    "appName": "mdreg-lab",
    "exposeAppInBrowser": True,
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {"disablePyPIFallback": True}
    },
}
# The browser is the student's only disk, so save soon after each change.
_OVERRIDES = {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2}}


def address(notebook: str) -> str:
    """Of a notebook in JupyterLite, from the top of the site."""
    return f"{FOLDER}/lab/index.html?path={notebook}"


def build_lite(site: Path, contents: Mapping[str, bytes]) -> None:
    wheels = downloads.wheels()
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch)
        for name, content in contents.items():
            (path := source / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        _write_pyodide(source / "static" / "pyodide", wheels.values())
        options = {
            "apps": ["lab"],
            "output_dir": str(site / FOLDER),
            "federated_extensions": [str(wheels[name]) for name in _EXTENSIONS],
            "no_sourcemaps": True,
            "no_unused_shared_packages": True,
        }
        for name, settings in {
            "jupyter_lite_config.json": {"LiteBuildConfig": options},
            "jupyter-lite.json": {"jupyter-config-data": _SETTINGS},
            "overrides.json": _OVERRIDES,
        }.items():
            (source / name).write_text(json.dumps(settings), encoding="utf-8")
        command = (downloads.tools_python(), "-I", "-m", "jupyterlite_core", "build")
        downloads.run("build JupyterLite", *command, cwd=source)
    _give_widgets_time(site / FOLDER / "extensions" / "anywidget")
    _add_script(site / FOLDER / "lab" / "index.html", downloads.HERE / "browser" / "saves.js")


def _add_script(page: Path, script: Path) -> None:
    tag = b'<script type="module">' + script.read_bytes() + b"</script></head>"
    page.write_bytes(page.read_bytes().replace(b"</head>", tag))


def _give_widgets_time(extension: Path) -> None:
    """anywidget drops a widget that takes 2 s to start, as plotly's does on a slow computer."""
    for script in extension.glob("static/*.js"):
        source = script.read_bytes()
        script.write_bytes(source.replace(b"Signal.timeout(2000)", b"Signal.timeout(600000)"))


def _write_pyodide(folder: Path, wheels: Collection[Path]) -> None:
    """The kernel installs a wheel of the lock file when a cell first imports it."""
    pyodide = downloads.node_modules() / "pyodide"
    folder.mkdir(parents=True)
    for path in (*(pyodide / name for name in _PYODIDE_FILES), *wheels):
        shutil.copyfile(path, folder / path.name)
    _write_course_wheel(folder)
    packages = {entry["name"]: entry for entry in map(_lock_entry, sorted(folder.glob("*.whl")))}
    for entry in packages.values():
        entry["depends"] = [name for name in entry["depends"] if name in packages]
    lock = json.dumps(runtime.lock_file(packages))
    (folder / "pyodide-lock.json").write_text(lock, encoding="utf-8")


def _write_course_wheel(folder: Path) -> None:
    """From the files that are running, so that it needs no checkout."""
    release = version("mdreg-lab")
    needs = "".join(f"Requires-Dist: {name}\n" for name in _COURSE_NEEDS)
    about = {
        "METADATA": f"Metadata-Version: 2.1\nName: mdreg-lab\nVersion: {release}\n{needs}",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    files = runtime.project_files()
    files |= {
        f"mdreg_lab-{release}.dist-info/{name}": text.encode() for name, text in about.items()
    }
    wheel = folder / f"mdreg_lab-{release}-py3-none-any.whl"
    wheel.write_bytes(runtime.zipped(files, zipfile.ZIP_DEFLATED))


def _lock_entry(wheel: Path) -> dict[str, Any]:
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        path = min((name for name in names if name.endswith(".dist-info/METADATA")), key=len)
        about = message_from_bytes(archive.read(path))
    tops = {name.partition("/")[0].removesuffix(".py") for name in names}
    return {
        "name": canonicalize_name(about["Name"]),
        "version": about["Version"],
        "file_name": wheel.name,
        "install_dir": "site",
        "package_type": "package",
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "imports": sorted(filter(str.isidentifier, tops)),
        "depends": [
            canonicalize_name(need.name)
            for need in map(Requirement, about.get_all("Requires-Dist", []))
            if need.marker is None or need.marker.evaluate(_MARKERS)
        ],
    }

"""The pinned packages that a site is made of, fetched once into the user's cache."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

HERE = Path(__file__).parent
_BROWSER = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
_QUOTED_LINES = 12


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[
        :12
    ]


def run(purpose: str, *command: str | Path, cwd: Path | None = None, stdin: str = "") -> str:
    """What a program prints. If it fails, the error quotes its last words."""
    done = subprocess.run(
        command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        words = (done.stderr.strip() or done.stdout).splitlines()[-_QUOTED_LINES:]
        raise OSError("\n  ".join([f"Could not {purpose}:", *words]))
    return done.stdout


def cached(name: str, inputs: Iterable[bytes], doing: str, fill: Callable[[Path], object]) -> Path:
    """A folder that ``fill`` makes once for these inputs. An interrupted try leaves nothing."""
    cache = user_cache_path("mdreg-lab", appauthor=False, ensure_exists=True)
    folder = cache / f"{name}-{digest(inputs)}"
    if not folder.is_dir():
        print(f"{doing} (once)", flush=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            (draft := Path(scratch) / name).mkdir()
            fill(draft)
            if not folder.is_dir():  # another build may have been quicker
                draft.rename(folder)
    return folder


def _package_json() -> bytes:
    """A wheel carries it beside this module; a checkout has it at its top."""
    bundled = HERE / "package.json"
    return (bundled if bundled.is_file() else HERE.parents[2] / "package.json").read_bytes()


def node_program(name: str) -> str:
    """The path of ``node`` or ``npm``."""
    least = int(json.loads(_package_json())["engines"]["node"].removeprefix(">="))
    need = f"Building the site needs Node.js {least} or later, with npm (https://nodejs.org)"
    path = shutil.which(name)
    if path is None:
        raise OSError(f"{need}, and `{name}` is not on PATH.")
    if name == "node":
        version = run("start Node.js", path, "--version").strip()
        if int(version.removeprefix("v").partition(".")[0]) < least:
            raise OSError(f"{need}, and {path} is {version}.")
    return path


def node_modules() -> Path:
    def install(folder: Path) -> None:
        (folder / "package.json").write_bytes(_package_json())
        command = (node_program("npm"), "install", "--ignore-scripts", "--no-audit", "--no-fund")
        run("download the runtime with npm", *command, cwd=folder)

    doing = "Downloading Pyodide, KaTeX and plotly.js with npm"
    return cached("npm", [_package_json()], doing, install) / "node_modules"


def tools_python() -> Path:
    """A Python with pip and JupyterLite. In the user's own, its extension would reach Voilà."""
    pins = HERE / "pins" / "tools.txt"
    python = "Scripts/python.exe" if os.name == "nt" else "bin/python"

    def install(folder: Path) -> None:
        run("make an environment for JupyterLite", sys.executable, "-m", "venv", folder)
        run("download JupyterLite with pip", folder / python, "-m", "pip", "install", "-r", pins)

    inputs = [pins.read_bytes(), f"{sys.base_prefix} {sys.version}".encode()]
    return cached("tools", inputs, "Downloading JupyterLite with pip", install) / python


def wheels() -> dict[str, Path]:
    """The wheels for the browser's Python, by the first part of their file names."""
    pins = HERE / "pins" / "wheels.txt"

    def download(folder: Path) -> None:
        command = (tools_python(), "-m", "pip", "download", "--no-deps", "--only-binary=:all:")
        run(
            "download the browser's packages with pip",
            *command,
            *_BROWSER,
            "-r",
            pins,
            "-d",
            folder,
        )

    folder = cached(
        "wheels", [pins.read_bytes()], "Downloading numpy and others with pip", download
    )
    return {wheel.name.partition("-")[0].lower(): wheel for wheel in sorted(folder.glob("*.whl"))}


def node(step: str, argument: object) -> Any:
    """Run a step of `node/tool.mjs`."""
    command = (node_program("node"), HERE / "node" / "tool.mjs", node_modules(), step)
    return json.loads(
        run(f"{step} with Node.js", *command, stdin=json.dumps(argument, default=str))
    )

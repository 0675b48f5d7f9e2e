"""Runs a notebook in this machine's Python, for the outputs that its page opens with."""

import json
import os
import subprocess
from ast import literal_eval
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit.export import NEEDS_MATPLOTLIB

_CAPTURE = "__import__('mdreg_widgets.site.capture').site.capture"


@dataclass(frozen=True)
class Ran:
    cells: list[NotebookNode]  # with their outputs
    pages: list[Json]  # see capture.pages
    recording: list[Json]  # see capture.recording


def read(path: Path) -> NotebookNode:
    """Without outputs, which might hold a lecturer's answers."""
    try:
        notebook: NotebookNode = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    except (ValueError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook: {error}") from error
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def code_cells(notebook: NotebookNode, *skipped: str) -> dict[int, NotebookNode]:
    """By their numbers, which count all cells from 1."""
    return {
        number: cell
        for number, cell in enumerate(notebook.cells, 1)
        if cell.cell_type == "code" and set(skipped).isdisjoint(cell.metadata.get("tags", ()))
    }


def _file_requests(cells: list[NotebookNode]) -> list[tuple[str, Json]]:
    """What each export or download button asks for, with the id of its page."""
    outputs = (output.get("data", {}) for cell in cells for output in cell.get("outputs", ()))
    soup = BeautifulSoup("".join(data.get("text/html", "") for data in outputs), "html.parser")
    requests = []
    for piece in soup.select("mdreg-piece"):
        for button in piece.select("[data-action=export], [data-action=download]"):
            kind, argument = button["data-action"], json.loads(str(button["data-argument"]))
            details = argument if kind == "export" else {"name": argument}
            if details.get("format") not in NEEDS_MATPLOTLIB:
                requests.append((str(piece["data-page"]), {"type": kind} | details))
    return requests


def run(path: Path, *, record: bool) -> Ran:
    notebook = read(path)
    # With no folders to search, a user's own "python3" kernel cannot replace this Python.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    own = nbformat.v4.new_code_cell()  # type: ignore[no-untyped-call]
    scratch = NotebookNode(notebook, cells=[own])  # type: ignore[no-untyped-call]
    client = NotebookClient(scratch, manager, allow_errors=True, timeout=None)

    def execute(cell: NotebookNode, where: str) -> None:
        client.execute_cell(cell, 0)
        for output in cell.outputs:
            if output.output_type == "error":
                raise ValueError(f"{path}, {where}: {output.ename}: {output.evalue}")

    def capture(call: str) -> Any:
        own.source = f"{_CAPTURE}.{call}"
        execute(own, "finishing its figures")
        results = [out.data["text/plain"] for out in own.outputs if "execution_count" in out]
        return json.loads(literal_eval(results[0])) if results else None

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with client.setup_kernel(
        cwd=path.parent, env=environment, stderr=subprocess.DEVNULL, cleanup_kc=True
    ):
        capture(f"begin({path.stem!r})")
        for number, cell in code_cells(notebook, "notebook-only").items():
            execute(cell, f"cell {number}")
        pages = capture("pages()")
        recording = capture(f"recording({_file_requests(notebook.cells)!r})") if record else []
    return Ran(notebook.cells, pages, recording)

"""What the page's template asks of Python."""

import copy
from typing import Any

import nbformat

from mdreg_widgets.server.highlighting import highlight

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def _uses_kit(notebook: Any) -> bool:
    return any(
        cell.cell_type == "code" and "mdreg_widgets" in cell.source for cell in notebook.cells
    )


def _with_host(notebook: Any, name: str, home: str) -> Any:
    """The notebook with a cell 0, which hands the kit its transport."""
    source = f"__import__('mdreg_widgets.server.served').server.served.serve({name!r}, {home!r})"
    served = copy.copy(notebook)
    first = nbformat.v4.new_code_cell(source * _uses_kit(notebook))  # type: ignore[no-untyped-call]
    served.cells = [first, *notebook.cells]
    return served


def _completed(page_config: dict[str, Any], notebook: Any, kernel_id: str) -> dict[str, Any]:
    """Voilà's widget manager is large and opens a second socket, so only widgets bring it."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    widgets = any(_WIDGET_VIEW in output.get("data", ()) for output in outputs)
    return page_config | {
        "kernelId": kernel_id,
        "mdregKit": _uses_kit(notebook),
        "mdregWidgets": widgets,
        "federated_extensions": [
            extension
            for extension in page_config["federated_extensions"]
            if widgets or extension["name"] == "jupyterlab_pygments"
        ],
    }


FILTERS = {"highlighted": highlight, "with_host": _with_host, "completed": _completed}

"""What the launcher and the Jupyter Server extension both ask of Voilà."""

import os
import posixpath
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jupyter_server.utils import url_escape, url_path_join
from traitlets.config import Config

from mdreg_widgets import course
from mdreg_widgets.server.assets import asset_urls
from mdreg_widgets.server.filters import FILTERS
from mdreg_widgets.server.internals import WakefulClient
from mdreg_widgets.theme import STYLES

# A 50 MB upload travels as one websocket message. Tornado's default drops it at 10 MiB.
TORNADO_SETTINGS: dict[str, Any] = {"websocket_max_message_size": 64 * 2**20}

# While cells run. A page that hears nothing for four times as long loads again.
HEARTBEAT_SECONDS = 3

_THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def prepare_environment() -> None:
    """Put the template on Jupyter's search path, and give each kernel one BLAS thread."""
    search_path = [str(Path(__file__).parent / "jupyter"), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, search_path))
    # The matrices are small, and threads that wait for work starve the other visitors.
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"))


def voila_config() -> Config:
    config = Config()
    voila = config.VoilaConfiguration
    voila.template = "mdreg"
    voila.allow_template_override = "NO"
    voila.allow_theme_override = "NO"
    voila.http_keep_alive_timeout = HEARTBEAT_SECONDS
    voila.file_allowlist = []
    voila.extension_allowlist = [
        "@jupyter-widgets/jupyterlab-manager",
        "@voila-dashboards/widgets-manager8",
        "anywidget",
        "jupyterlab_pygments",
    ]
    voila.page_config_hook = _page_config
    config.KernelManager.client_factory = WakefulClient
    config.VoilaExecutor.skip_cells_with_tag = "notebook-only"
    config.VoilaExporter.filters = FILTERS
    return config


def _page_config(
    page_config: dict[str, Any],
    base_url: str,
    settings: dict[str, Any],
    notebook_path: str,
    **_: object,
) -> dict[str, Any]:
    # With both unset, Voilà typesets with its own MathJax instead of a CDN's.
    page_config.update(fullMathjaxUrl=None, mathjaxConfig=None)
    above = url_escape(posixpath.dirname(notebook_path))
    page_config["mdregHome"] = url_path_join(base_url, "voila/tree", above)
    in_jupyter = "serverapp" in settings
    page_config["mdregInJupyter"] = in_jupyter
    editor = url_path_join(base_url, "lab/tree", url_escape(notebook_path))
    page_config["mdregEditor"] = editor if in_jupyter else None
    page_config["mdregColours"] = {key: style.colour for key, style in STYLES.items()}
    page_config["mdregAssets"] = asset_urls(base_url)
    folder = Path(settings["contents_manager"].root_dir, notebook_path.strip("/"))
    pages = course.read(folder if folder.is_dir() else folder.parent)
    page_config["mdregPages"] = [{**asdict(page), "number": page.number} for page in pages]
    return page_config

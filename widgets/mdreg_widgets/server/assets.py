"""The scripts, styles and fonts that the template adds to Voilà's own."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jupyter_server.utils import url_path_join
from tornado.web import StaticFileHandler

Route = tuple[str, type, dict[str, Any]]


def _package_folder(name: str) -> Path:
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent


_OWN = Path(__file__).parent / "static"
ASSETS = {
    "plotly.min.js": _package_folder("plotly") / "package_data",
    **dict.fromkeys(["theme.css", "cells.css"], _package_folder("mdreg_widgets") / "static"),
    "landing.css": _OWN,
    "page.css": _OWN,
    "page.js": _OWN,
    **dict.fromkeys(["font.css", "inter.woff2", "inter-italic.woff2"], _OWN / "fonts"),
}


def asset_routes(base_url: str) -> list[Route]:
    return [
        (url_path_join(base_url, f"mdreg/({name})"), StaticFileHandler, {"path": str(folder)})
        for name, folder in ASSETS.items()
    ]


def asset_urls(base_url: str) -> dict[str, str]:
    """A URL that carries a version is cached for good, so only the first page pays for plotly."""
    prefix = url_path_join(base_url, "mdreg/")
    return {
        name: StaticFileHandler.make_static_url(
            {"static_path": str(folder), "static_url_prefix": prefix}, name
        )
        for name, folder in ASSETS.items()
    }

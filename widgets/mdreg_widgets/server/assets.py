"""The scripts, styles and fonts that the template adds to Voilà's own."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from jupyter_server.utils import url_path_join
from tornado.web import RequestHandler, StaticFileHandler

from mdreg_widgets.kit import assets as kit

Route = tuple[str, type, dict[str, Any]]

_OWN = Path(__file__).parent / "static"
ASSETS = {
    "plotly.min.js": kit.plotly_file().parent,
    **dict.fromkeys(["landing.css", "page.css"], _OWN),
    **dict.fromkeys(["font.css", "inter.woff2", "inter-italic.woff2"], _OWN / "fonts"),
}


@cache
def _joined() -> dict[str, str]:
    own = [(_OWN / name).read_text(encoding="utf-8") for name in ("kernel.js", "served.js")]
    return {"kit.js": "\n".join([kit.script(), *own]), "kit.css": kit.styles()}


class _JoinedHandler(RequestHandler):
    def get(self, name: str) -> None:
        kind = "javascript" if name.endswith(".js") else "css"
        self.set_header("Content-Type", f"text/{kind}; charset=utf-8")
        self.set_header("Cache-Control", f"max-age={StaticFileHandler.CACHE_MAX_AGE}")
        self.write(_joined()[name])


def asset_routes(base_url: str) -> list[Route]:
    files: list[Route] = [
        (url_path_join(base_url, f"mdreg/({name})"), StaticFileHandler, {"path": str(folder)})
        for name, folder in ASSETS.items()
    ]
    return [*files, (url_path_join(base_url, r"mdreg/(kit\.js|kit\.css)"), _JoinedHandler, {})]


def asset_urls(base_url: str) -> dict[str, str]:
    """A URL that carries a version is cached for good, so only the first page pays for plotly."""
    prefix = url_path_join(base_url, "mdreg/")
    return {
        name: StaticFileHandler.make_static_url(
            {"static_path": str(folder), "static_url_prefix": prefix}, name
        )
        for name, folder in ASSETS.items()
    } | {
        name: f"{prefix}{name}?v={hashlib.sha256(text.encode()).hexdigest()[:16]}"
        for name, text in _joined().items()
    }

"""Scripts and styles, compressed once each.

Tornado's own compression would redo a page's 10 MB for every student, on the server's one thread.
"""

import gzip
from functools import cache
from pathlib import Path

from tornado.web import StaticFileHandler


def compressing(handler: type) -> type:
    """The handler with compression added, if it serves static files."""
    if not issubclass(handler, StaticFileHandler):
        return handler
    return type(handler.__name__, (_Compressing, handler), {})


@cache
def _compressed(path: str) -> bytes:
    return gzip.compress(Path(path).read_bytes(), compresslevel=6)


class _Compressing(StaticFileHandler):
    async def get(self, path: str, include_body: bool = True) -> None:
        accepted = "gzip" in self.request.headers.get("Accept-Encoding", "")
        if not (include_body and accepted and path.endswith((".js", ".css"))):
            return await super().get(path, include_body)
        self.path = self.parse_url_path(path)
        candidate = self.get_absolute_path(self.root, self.path)
        self.absolute_path = self.validate_absolute_path(self.root, candidate)
        if self.absolute_path is None:
            return
        self.modified = self.get_modified_time()
        self.set_headers()
        self.set_header("Vary", "Accept-Encoding")
        if self.should_return_304():
            self.set_status(304)
        else:
            self.set_header("Content-Encoding", "gzip")
            self.write(_compressed(self.absolute_path))

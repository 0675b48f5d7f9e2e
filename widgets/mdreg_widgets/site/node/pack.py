"""Compiles the Python files of a zip. It runs in Pyodide, whose bytecode a visitor needs."""

import io
import marshal
import zipfile
from compression import zstd
from importlib.util import MAGIC_NUMBER

_NO_SOURCE_STAMP = bytes(12)


def pack(archive: bytes, kind: str) -> bytes:
    """A plain zip for the "stdlib"; for any other kind, what `browser/session.mjs` unpacks."""
    files = {}
    with zipfile.ZipFile(io.BytesIO(archive)) as source:
        for name in source.namelist():
            content = source.read(name)
            if name.endswith(".py"):
                # Only the course keeps its docstrings and assertions.
                level = 0 if kind == "course" else 2
                code = compile(content, name, "exec", dont_inherit=True, optimize=level)
                files[f"{name}c"] = MAGIC_NUMBER + _NO_SOURCE_STAMP + marshal.dumps(code)
            else:
                files[name] = content
    if kind != "stdlib":
        return zstd.compress(marshal.dumps(files), level=19)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as target:
        for name, content in files.items():
            target.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()

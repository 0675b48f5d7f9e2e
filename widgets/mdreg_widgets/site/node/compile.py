"""Compiles the Python files of a zip. It runs in Pyodide, whose bytecode a visitor needs."""

import io
import marshal
import zipfile
from importlib.util import MAGIC_NUMBER

_NO_SOURCE_STAMP = bytes(12)


def compile_zip(archive: bytes, optimize: int) -> bytes:
    compiled = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(compiled, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True, optimize=optimize)
                target.writestr(f"{name}c", MAGIC_NUMBER + _NO_SOURCE_STAMP + marshal.dumps(code))
            else:
                target.writestr(name, content)
    return compiled.getvalue()

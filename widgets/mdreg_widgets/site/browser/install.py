"""The first Python that a worker runs. It unpacks the archives that site/runtime.py makes."""

import marshal
import site
import sys
from compression import zstd
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

PACKAGES = Path(site.getsitepackages()[0])
SPARE = PACKAGES / "spare"


def unpack(archive: bytes, root: Path = PACKAGES) -> None:
    files = marshal.loads(zstd.decompress(archive))
    for folder in {name.rpartition("/")[0] for name in files}:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (root / name).write_bytes(content)


class SpareModules:
    """The modules that no page imported in the build. They are downloaded if one is needed."""

    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        path = marshal.loads((PACKAGES / "spare.index").read_bytes()).get(name)
        if path is None:
            return None
        if not SPARE.exists():
            unpack((PACKAGES / "spare.bin").read_bytes(), SPARE)
        return spec_from_file_location(name, SPARE / path)


def install(*archives: bytes) -> str:
    for archive in archives:
        unpack(archive)
    sys.meta_path.append(SpareModules)
    return str(PACKAGES)

"""The site's folder. A new build replaces the files of the last one, and touches no other."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from mdreg_widgets.site.downloads import digest

_LIST = ".mdreg-lab-site.json"


def files_in(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def add_assets(site: Path, group: str, files: Mapping[str, bytes]) -> dict[str, str]:
    """Returns each file's address. It changes with the contents, so no cache can be stale."""
    version = digest(part for name, content in files.items() for part in (name.encode(), content))
    addresses = {name: f"assets/{group}-{version}/{name}" for name in files}
    for name, address in addresses.items():
        (site / address).parent.mkdir(parents=True, exist_ok=True)
        (site / address).write_bytes(files[name])
    return addresses


def _last_build(folder: Path) -> set[str]:
    path = folder / _LIST
    return set(json.loads(path.read_bytes())) & set(files_in(folder)) if path.is_file() else set()


def check_room(folder: Path, names: Iterable[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, and the site needs a folder.")
    ours = _last_build(folder)
    for name in names:
        if name not in ours and (folder / name).exists():
            raise ValueError(
                f"The site would overwrite {folder / name}, which it did not write. "
                "Move that file, or choose another folder."
            )


def replace(folder: Path, draft: Path) -> None:
    old, new = _last_build(folder), files_in(draft)
    check_room(folder, new)
    folder.mkdir(parents=True, exist_ok=True)
    # Both builds are listed meanwhile, so that the next one can clear up after an interruption.
    (folder / _LIST).write_text(json.dumps([*old, *new]), encoding="utf-8")
    # What a page needs is in place before the page.
    for name in sorted(new, key=lambda name: "/" not in name):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).move(folder / name)
    for name in old.difference(new):
        (folder / name).unlink()
        with suppress(OSError):  # it stops at the first folder that is not empty
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    (folder / _LIST).write_text(json.dumps(new), encoding="utf-8")

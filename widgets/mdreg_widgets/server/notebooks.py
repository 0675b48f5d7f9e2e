"""Where the course's notebooks are, and copying them out for editing."""

import shutil
from pathlib import Path

from mdreg_widgets.course import CONTENTS, PAGES

HOMEWORK_FILE = "homework.ipynb"


def course_folder() -> Path:
    """A wheel carries the notebooks inside the package; a checkout has them at its top."""
    package = Path(__file__).resolve().parents[1]
    bundled = package / "notebooks"
    return bundled if bundled.is_dir() else package.parents[1] / "notebooks"


def copy_notebooks(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the pages, their list and the homework. Returns the files written, and those kept."""
    folder.mkdir(parents=True, exist_ok=True)
    written, kept = [], []
    names = [*(page.file for page in PAGES), HOMEWORK_FILE]
    for original in (*(course_folder() / name for name in names), CONTENTS):
        target = folder / original.name
        try:
            with original.open("rb") as source, target.open("xb") as copy:
                shutil.copyfileobj(source, copy)
        except FileExistsError:
            kept.append(target)
        else:
            written.append(target)
    return written, kept

"""Where the course's notebooks are, and copying them out for editing."""

import shutil
from pathlib import Path

from mdreg_widgets.course import PAGES

PAGE_FILES = tuple(f"{page.name}.ipynb" for page in PAGES)
HOMEWORK_FILE = "homework.ipynb"


def course_folder() -> Path:
    """A wheel carries the notebooks inside the package; a checkout has them at its top."""
    package = Path(__file__).resolve().parents[1]
    bundled = package / "notebooks"
    return bundled if bundled.is_dir() else package.parents[1] / "notebooks"


def copy_notebooks(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the pages and the homework. Returns the files written, and those left as they were."""
    folder.mkdir(parents=True, exist_ok=True)
    written, kept = [], []
    for name in (*PAGE_FILES, HOMEWORK_FILE):
        target = folder / name
        try:
            with (course_folder() / name).open("rb") as source, target.open("xb") as copy:
                shutil.copyfileobj(source, copy)
        except FileExistsError:
            kept.append(target)
        else:
            written.append(target)
    return written, kept

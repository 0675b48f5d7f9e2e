"""Where pages are shown: what carries their requests, and where their links lead."""

import os
import uuid
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mdreg_widgets import course

if TYPE_CHECKING:
    from mdreg_widgets.kit.bridge import Bridge
    from mdreg_widgets.kit.page import Page


@dataclass
class Host:
    """Carries nothing: its owner passes each request to ``page.answer``.

    Assign one to ``Page.host`` before a notebook runs.
    """

    folder: Path = Path()  # holds the course
    notebook: str | None = None  # the name of the one that is running; by default its lesson's
    home: str = "../tree"
    suffix: str = ".ipynb"  # of a link to another page
    pages: list[Page] = field(default_factory=list, repr=False)

    @cached_property
    def course(self) -> tuple[course.Entry, ...]:
        return course.read(self.folder)

    def attach(self, page: Page) -> str:
        """A page has been made. Returns its id, which is the same whenever the notebook runs."""
        self.pages.append(page)
        return f"mdreg-{len(self.pages)}"

    def show(self, page: Page) -> None:
        """Its header is about to be shown."""

    def publish(self, page: Page) -> None:
        """Its description has changed."""


class NotebookHost(Host):
    """Gives each page a widget, as JupyterLab, JupyterLite and Voilà's own template need."""

    def __init__(self) -> None:
        super().__init__(notebook=Path(os.environ.get("JPY_SESSION_NAME", "")).stem or None)
        self._bridges: dict[str, Bridge] = {}

    def attach(self, page: Page) -> str:
        vars(self).pop("course", None)  # course.toml may have been edited since the last run
        return f"mdreg-{uuid.uuid4().hex[:12]}"  # other notebooks are in the same window

    def show(self, page: Page) -> None:
        from mdreg_widgets.kit.bridge import Bridge

        if page.id not in self._bridges:
            self._bridges[page.id] = Bridge(page)
        self._bridges[page.id].connect()

    def publish(self, page: Page) -> None:
        if page.id in self._bridges:
            self._bridges[page.id].publish(page.description())

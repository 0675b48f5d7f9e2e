"""The page's two forms as widgets, and what each of their events does to the workspace."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

import anywidget
import traitlets

from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.reader import ReadOptions
from mdreg_widgets.files.wording import quoted
from mdreg_widgets.kit.frames import explain
from mdreg_widgets.lessons.your_data import forms
from mdreg_widgets.lessons.your_data.workspace import Upload, Workspace, check_upload_size

Event = dict[str, Any]


class Form(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("form.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("form.css").read_text(encoding="utf-8")

    html = traitlets.Unicode().tag(sync=True)


class Desk:
    """`changed` is called whenever the table or the roles of its columns have changed."""

    def __init__(self, space: Workspace, changed: Callable[[], None]) -> None:
        self.space, self._changed = space, changed
        self._arriving: dict[tuple[int, str], bytearray] = {}
        self.upload, self.columns = Form(), Form()
        for form in (self.upload, self.columns):
            form.on_msg(lambda form, event, buffers: form.send(self.handle(event, buffers)))
        self._show()

    def handle(self, event: Event, buffers: Sequence[memoryview | bytes] = ()) -> Event:
        """Act on one event. The browser waits for the reply, so every event gets one."""
        version, accepted = self.space.version, True
        try:
            if event["name"] == "chunk":
                self._arriving.setdefault((event["index"], event["value"]), bytearray())
                self._arriving[event["index"], event["value"]] += buffers[0]
                return {}
            self._act(event)
        except Exception as error:
            self.space.refusal = (
                error if isinstance(error, TableError) else TableError(explain(error))
            )
            self.space.refused, accepted = None, False
        if self.space.version != version:
            self._changed()
        self._show(columns=self.space.version != version)
        return {"accepted": accepted}

    def _show(self, columns: bool = True) -> None:
        self.upload.html = forms.upload_form(self.space)
        if columns:
            self.columns.html = forms.columns_form(self.space)

    def _act(self, event: Event) -> None:
        space, name, value = self.space, event["name"], event.get("value", "")
        names = list(space.domains)
        earlier = space.upload if event.get("adding") else Upload()
        match name:
            case "offer":
                self._arriving = {}
                check_upload_size(value + earlier.size)
            case "unreadable":
                raise TableError(f"The browser could not open {quoted(value)}. Is it a folder?")
            case "sent":
                space.load(Upload(self._received(earlier), earlier.options))
            case "example":
                space.use_example()
            case "guess":
                space.forget_choices()
                space.choose()
            case "target":
                space.choose(target=names[int(value)])
            case "kind":
                space.choose(classify=value == "class")
            case "split":
                space.choose(split=value == "yes")
            case _ if name.startswith("column-"):
                ends = [
                    int(end.removeprefix("column-")) for end in (name, event.get("since") or name)
                ]
                space.choose(domains=dict.fromkeys(names[min(ends) : max(ends) + 1], int(value)))
            case _:
                upload = space.refused or space.upload
                space.load(Upload(upload.files, _with_option(upload.options, name, value)))

    def _received(self, earlier: Upload) -> dict[str, bytes]:
        files = dict(earlier.files)
        arrived, self._arriving = self._arriving, {}
        for (_, name), content in arrived.items():
            if name in files:
                raise TableError(f"Two files are called {quoted(name)}. Rename one of them.")
            files[name] = bytes(content)
        return files


def _with_option(options: ReadOptions, name: str, value: str | bool) -> ReadOptions:
    changed: dict[str, object] = {key: old for key, old in options.items() if key != name}
    if value and name == "header_row":
        changed[name] = int(float(value))
    elif value and name == "missing":
        changed[name] = [mark.strip() for mark in str(value).split(";") if mark.strip()]
    elif value:
        changed[name] = value
    return cast(ReadOptions, changed)

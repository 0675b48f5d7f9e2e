"""The page's two forms, and what each of their events does to the workspace."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.reader import ReadOptions
from mdreg_widgets.files.wording import quoted
from mdreg_widgets.kit.frames import explain
from mdreg_widgets.kit.page import Buffers, Piece
from mdreg_widgets.lessons.your_data.forms import columns_form, upload_form
from mdreg_widgets.lessons.your_data.upload import File, check_upload, size_of
from mdreg_widgets.lessons.your_data.workspace import Refusal, Workspace

Event = dict[str, Any]


class Desk:
    """`changed` is called whenever the table or the roles of its columns have changed."""

    def __init__(
        self, space: Workspace, changed: Callable[[], None], piece: Callable[[str, str, str], Piece]
    ) -> None:
        self.space, self._changed, self._piece = space, changed, piece
        self._arriving: dict[tuple[int, str], list[bytes]] | None = None

    @property
    def upload(self) -> Piece:
        return self._piece("form", f"<div>{upload_form(self.space)}</div>", 'data-form="upload"')

    @property
    def columns(self) -> Piece:
        return self._piece("form", f"<div>{columns_form(self.space)}</div>", 'data-form="columns"')

    def handle(self, event: Event, buffers: Buffers = ()) -> Event:
        """Act on one event, and reply with the forms that it may have changed."""
        space, version, accepted = self.space, self.space.version, True
        try:
            if event["name"] == "chunk":
                part = self._offered().setdefault((event["index"], event["value"]), [])
                part.append(bytes(buffers[0]))
                return {"accepted": True}
            self._act(event)
        except Exception as error:
            cause = str(error) if isinstance(error, TableError) else explain(error)
            space.refusal, accepted = Refusal(TableError(cause)), False
        forms = {"upload": upload_form(space)}
        if space.version != version:
            self._changed()
        if space.version != version or event["name"] == "show":
            forms["columns"] = columns_form(space)
        unsaved = bool(space.upload.files or any(step.files for step in space.history))
        return {"accepted": accepted, "forms": forms, "unsaved": unsaved}

    def _act(self, event: Event) -> None:
        space, name, value = self.space, event["name"], event.get("value", "")
        names, adding = list(space.domains), bool(event.get("adding"))
        match name.split("-"):
            case ["offer"]:
                self._arriving, earlier = None, space.upload.files if adding else {}
                check_upload(event.get("count", 1) + len(earlier), value + size_of(earlier))
                self._arriving = {}
            case ["unreadable"]:
                raise TableError(f"The browser could not open {quoted(value)}. Is it a folder?")
            case ["sent"]:
                space.load(self._received(), adding)
            case ["example"]:
                space.use_example()
            case ["undo"] if space.history:
                space.undo()
            case ["guess"]:
                space.guess_again()
            case ["target"]:
                space.choose(target=names[int(value)])
            case ["kind"]:
                space.choose(classify=value == "class")
            case ["split"]:
                space.choose(split=value == "yes")
            case ["column", at]:
                first, last = sorted([int(at), int((event.get("since") or name).split("-")[1])])
                space.choose(domains=dict.fromkeys(names[first : last + 1], int(value)))
            case ["file", action] if event["file"] in space.upload.files:
                self._act_on_file(event["file"], action, value)
            case ["refused", action] if space.refusal and event["file"] in space.refusal.files:
                self._act_on_refused(space.refusal, event["file"], action, value)

    def _act_on_file(self, name: str, action: str, value: str | bool) -> None:
        space, waiting = self.space, self.space.refusal
        file, question = space.upload.files[name], space.upload.reports[name].question
        if action == "remove":
            return space.remove(name)
        if action == "confirm":
            file = replace(file, is_confirmed=True)
        elif action != "rename":
            file = _with_option(file, action, value)
        elif question and question.misspelt:
            file = replace(file, renamed={**file.renamed, **dict([question.misspelt])})
        space.load({name: file}, adding=True)
        if waiting and name not in waiting.files:
            space.refusal = space.refusal or waiting

    def _act_on_refused(self, refusal: Refusal, name: str, action: str, value: str | bool) -> None:
        files, self.space.refusal = dict(refusal.files), None
        if action == "remove":
            del files[name]
        else:
            files[name] = _with_option(files[name], action, value)
        if files:
            self.space.load(files, refusal.adding)

    def _offered(self) -> dict[tuple[int, str], list[bytes]]:
        if self._arriving is None:
            raise TableError("The upload was interrupted. Choose the files again.")
        return self._arriving

    def _received(self) -> dict[str, File]:
        arrived, self._arriving = self._offered(), None
        files = {}
        for (_, name), chunks in arrived.items():
            if name in files:
                raise TableError(f"Two files are called {quoted(name)}. Rename one of them.")
            files[name] = File(b"".join(chunks))
        return files


def _with_option(file: File, name: str, value: str | bool) -> File:
    changed: dict[str, object] = {key: old for key, old in file.options.items() if key != name}
    if value and name == "header_row":
        changed[name] = int(float(value))
    elif value and name == "missing":
        changed[name] = [mark.strip() for mark in str(value).split(";") if mark.strip()]
    elif value:
        changed[name] = value
    return replace(file, options=cast(ReadOptions, changed))

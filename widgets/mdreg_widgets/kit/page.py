"""A lesson in a notebook: the pieces that its cells show, and the state that they share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from html import escape
from typing import Any, ClassVar

from mdreg_widgets import course
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit import assets, layout, navigation, prose
from mdreg_widgets.kit.export import export
from mdreg_widgets.kit.frames import Run, explain
from mdreg_widgets.kit.host import Host, NotebookHost
from mdreg_widgets.kit.lesson import Lesson, Panel, Scene
from mdreg_widgets.kit.prose import Prediction, Task
from mdreg_widgets.kit.state import State

type Buffers = Sequence[bytes | memoryview]


@dataclass(frozen=True, repr=False)
class Piece:
    """Shown when it is the last line of a cell, or passed to ``display``."""

    make: Callable[[], str]  # a piece that is never shown costs nothing

    @cached_property
    def html(self) -> str:
        return self.make()

    def _repr_html_(self) -> str:
        return self.html


class Page:
    """All text arguments are Markdown with ``$maths$``.

    ``defaults`` changes where controls open and where Reset puts them, as in ``{"r": 0.3}``.
    """

    host: ClassVar[Host] = NotebookHost()
    # A link leaves out what is at its default, so an older link means these.
    former_defaults: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, lesson: Lesson, defaults: Mapping[str, Any] | None = None) -> None:
        self.lesson = lesson
        self.state = State(lesson, defaults or {})
        self.tasks: dict[str, Task] = {}
        self.predictions: list[Prediction] = []
        self._runs: dict[str, Run] = {}
        self._downloads: dict[str, Callable[[], bytes]] = {}
        self._revision = 0
        self._moved: dict[str, int] = {}  # the revision at which Python last set each control
        self.id = self.host.attach(self)

    @property
    def entry(self) -> course.Entry:
        """The page's place in the course. A copy of a notebook can have its own."""
        names = {page.name for page in self.host.course}
        name = self.host.notebook if self.host.notebook in names else None
        return course.describe(name or self.lesson.name, self.host.course)

    def header(self, *goals: str, lead: str = "") -> Piece:
        """The toolbar, title and goals. Every page starts with it."""
        self.host.show(self)
        return self._piece("header", lambda: navigation.header(self.entry, goals, lead, self.host))

    def figure(self, name: str, caption: str = "", tasks: Sequence[Task] = ()) -> Piece:
        """A panel with its controls, and its tasks beside it."""
        panel = self.lesson.panels[name]
        cards = self._task_cards(tasks, [panel])
        return self._piece(
            "figure",
            lambda: layout.figure(
                panel, self.state.controls, self._opening(panel), caption, list(cards)
            ),
        )

    def board(self, *names: str, tasks: Sequence[Task] = ()) -> Piece:
        """Several panels (all, by default) on one screen, beside all their controls."""
        panels = [self.lesson.panels[name] for name in names or self.lesson.panels]
        controls = {name: self.state.controls[name] for panel in panels for name in panel.controls}
        stages = (layout.stage(panel, self._opening(panel)) for panel in panels)
        cards = self._task_cards(tasks, panels)
        texts = self.state.texts(self.state.values)
        return self._piece(
            "board", lambda: layout.board(controls, list(stages), list(cards), texts)
        )

    def predict(
        self,
        question: str,
        options: Sequence[str],
        *,
        correct: int,
        answer: str,
        figure: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> Piece:
        """A question whose answer stays hidden until the reader commits to an option.

        ``correct`` counts from 0. With ``figure``, the answer has a button that sets that panel up.
        """
        prediction = Prediction(question, options, correct, answer, settings or {})
        self.predictions.append(prediction)
        texts = self._setup([self.lesson.panels[figure]], prediction.settings) if figure else {}
        group = f"{self.id}-prediction-{len(self.predictions)}"
        body = partial(prose.prediction, prediction, group, texts)
        return self._piece("prediction", body, f'data-figure="{figure or ""}"')

    def proof(self, text: str, title: str = "Proof") -> Piece:
        return self._piece("proof", prose.folded(title, text))

    def takeaway(self, text: str) -> Piece:
        return self._piece("takeaway", prose.takeaway(text))

    def downloads(self, files: Mapping[str, tuple[str, Callable[[], bytes]]]) -> Piece:
        """Buttons for ``{file name: (wording, make)}``; a file is made when it is asked for."""
        self._downloads |= {name: make for name, (_, make) in files.items()}
        buttons = (
            prose.button("download", escape(text), name) for name, (text, _) in files.items()
        )
        return self._piece("downloads", "".join(buttons))

    def footer(self) -> Piece:
        return self._piece("pager", navigation.pager(self.entry, self.host))

    def settings(self, name: str) -> Any:
        """A panel's settings as they are now."""
        return self.state.settings(self.lesson.panels[name])

    def scene(self, name: str) -> Scene:
        """A panel's finished scene as it is now."""
        return self._run(self.lesson.panels[name]).finish()

    def set(self, **values: Any) -> None:
        """Move controls from Python."""
        self.state.read(self.state.texts(values))
        self._moved |= dict.fromkeys(values, self._revision + 1)
        self._publish()

    def refresh(self) -> None:
        """Recompute every panel, after a change to data that the views read."""
        self._runs.clear()
        self._publish()

    def reply(self, request: Json, buffers: Buffers = ()) -> tuple[Json, list[bytes]]:
        """What a transport calls. The browser waits for each reply, so every request gets one."""
        try:
            reply, files = self.answer(request, buffers)
        except Exception as error:
            reply, files = {"error": explain(error)}, []
        if request.get("revision") != self._revision:
            reply = reply | {"description": self.description()}
        return reply, files

    def answer(self, request: Json, buffers: Buffers = ()) -> tuple[Json, list[bytes]]:
        """The answer to one request from the browser, and any file that goes with it."""
        # Values sent before the browser heard of a change made in Python must not undo it.
        values = request["values"].items()
        notices = self.state.read(
            {name: text for name, text in values if self._moved.get(name, 0) <= request["revision"]}
        )
        match request["type"]:
            case "link":
                return {"values": self.state.texts(self.state.values), "notices": notices}, []
            case "frame":
                run = self._run(self.lesson.panels[request["panel"]])
                return run.frame(refine=request["refine"], projector=request["projector"]), []
            case "export":
                names = [request["panel"]] if request["panel"] else list(self.lesson.panels)
                stem = "-".join(filter(None, [self.lesson.name, request["panel"]]))
                content = export(map(self.scene, names), request["format"])
                return {"name": f"{stem}.{request['format']}"}, [content]
            case "download":
                return {"name": request["name"]}, [self._downloads[request["name"]]()]
            case "plotly":
                return {}, [assets.plotly_file().read_bytes()]
        raise ValueError(f"Unknown request {request['type']!r}.")

    def _run(self, panel: Panel) -> Run:
        settings = self.state.settings(panel)
        if panel.name not in self._runs or self._runs[panel.name].settings != settings:
            self._runs[panel.name] = Run(panel, settings)
        return self._runs[panel.name]

    def _opening(self, panel: Panel) -> Json:
        texts = self.state.texts({name: self.state.values[name] for name in panel.controls})
        return {"values": texts, "revision": self._revision, "frame": self._run(panel).frame()}

    def _setup(self, panels: Sequence[Panel], settings: Mapping[str, Any]) -> dict[str, str]:
        # An answer quotes numbers, so it starts from the lesson's defaults, whatever the page's.
        defaults = {name: value for panel in panels for name, value in panel.defaults.items()}
        return self.state.texts(defaults | dict(settings))

    def _task_cards(self, tasks: Sequence[Task], panels: Sequence[Panel]) -> Iterator[str]:
        self.tasks |= {task.title: task for task in tasks}
        group = f"{self.id}-{panels[0].name}"
        setups = [self._setup(panels, task.settings) for task in tasks]
        return (prose.task(task, index, group, setups[index]) for index, task in enumerate(tasks))

    def _piece(self, kind: str, body: str | Callable[[], str], attributes: str = "") -> Piece:
        tag = f'<mdreg-piece class="mdreg mdreg-{kind}" data-page="{self.id}" {attributes}>'
        return Piece(lambda: f"{tag}{body() if callable(body) else body}</mdreg-piece>")

    def _publish(self) -> None:
        self._revision += 1
        self.host.publish(self)

    def description(self) -> Json:
        """What the browser needs to bring the pieces to life."""
        defaults = self.state.texts(self.state.defaults)
        return {
            "id": self.id,
            "name": self.entry.name,
            "revision": self._revision,
            "former": self.state.texts(self.former_defaults),
            "moved": dict(self._moved),
            "values": self.state.texts(self.state.values),
            "controls": {
                name: control.spec() | {"label": control.label, "default": defaults[name]}
                for name, control in self.state.controls.items()
            },
        }

"""What a lesson declares: panels, each a view from frozen settings to a scene."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, get_type_hints

from mdreg_widgets.figures import Scene as Scene
from mdreg_widgets.kit.controls import Control


@dataclass(frozen=True)
class Panel:
    """``view`` takes an instance of ``settings`` and returns a scene, or yields ever better ones.

    The controls named in ``shown`` are in view (the first three, by default) and the rest are in a
    drawer. ``heaviest`` holds the slowest settings, for the benchmark.
    """

    name: str
    settings: type[Any]
    view: Callable[[Any], Scene | Iterator[Scene]]
    _: KW_ONLY
    shown: Sequence[str] | None = None
    heaviest: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def controls(self) -> dict[str, Control]:
        hints = get_type_hints(self.settings, include_extras=True)
        return {item.name: hints[item.name].__metadata__[0] for item in fields(self.settings)}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {item.name: item.default for item in fields(self.settings)}

    def scenes(self, settings: Any) -> Iterator[Scene]:
        result = self.view(settings)
        texts = {name: kind.text(getattr(settings, name)) for name, kind in self.controls.items()}
        for scene in [result] if isinstance(result, Scene) else result:
            yield replace(scene, settings=texts)

    def scene(self, **values: Any) -> Scene:
        """The finished scene at the defaults, changed by ``values``."""
        *_, last = self.scenes(self.settings(**values))
        return last


class Lesson:
    """The panels of one page of the course. Settings with the same name are one control."""

    def __init__(self, name: str, *panels: Panel) -> None:
        self.name = name
        self.panels = {panel.name: panel for panel in panels}
        self.controls: dict[str, Control] = {}
        self.defaults: dict[str, Any] = {}
        for panel in panels:
            for key, control in panel.controls.items():
                default = panel.defaults[key]
                first = (
                    self.controls.setdefault(key, control),
                    self.defaults.setdefault(key, default),
                )
                if first != (control, default):
                    raise ValueError(
                        f"The panels of {name} declare {key!r} in two ways. Inherit it from one "
                        "class to share it, or give each its own name."
                    )

"""The values of one page's controls, and how a link sets them."""

from collections.abc import Mapping
from typing import Any

from mdreg_widgets.kit.lesson import Lesson, Panel

_LONGEST_QUOTE = 40  # characters of a link that a notice repeats


class State:
    def __init__(self, lesson: Lesson, defaults: Mapping[str, Any]) -> None:
        self.controls = lesson.controls
        self.defaults = lesson.defaults | {
            name: self.controls[name].parse(text) for name, text in self.texts(defaults).items()
        }
        self.values = dict(self.defaults)

    def settings(self, panel: Panel) -> Any:
        return panel.settings(**{name: self.values[name] for name in panel.controls})

    def texts(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Values as the browser holds them. Refuses any that its control cannot reach."""
        return {name: self._text(name, value) for name, value in values.items()}

    def read(self, texts: Mapping[str, str]) -> list[str]:
        """Take values from a link or the browser; returns a notice for each that is unusable."""
        notices = []
        for name, text in texts.items():
            if name not in self.controls:
                notices.append(f"This page has no setting called “{name[:_LONGEST_QUOTE]}”.")
                continue
            control = self.controls[name]
            try:
                self.values[name] = control.parse(text)
            except ValueError:
                self.values[name] = self.defaults[name]
                notices.append(
                    f"“{control.label}” cannot be “{text[:_LONGEST_QUOTE]}”, "
                    f"so it has its default, {control.text(self.defaults[name])}."
                )
        return notices

    def _text(self, name: str, value: Any) -> str:
        if name not in self.controls:
            raise ValueError(f"No control is named {name!r}; there are {', '.join(self.controls)}.")
        control = self.controls[name]
        try:
            reachable = control.parse(control.text(value)) == value
        except TypeError, ValueError:
            reachable = False
        if not reachable:
            raise ValueError(f"The control {name!r} cannot be set to {value!r}.")
        return control.text(value)

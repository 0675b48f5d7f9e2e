"""The written pieces of a page, from Markdown to HTML. The notebook's host typesets the maths."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from inspect import cleandoc
from string import ascii_uppercase
from typing import Any

from mdreg_widgets.kit.export import FORMATS


@dataclass(frozen=True)
class Task:
    """Its button puts the figure's controls at their defaults, changed by ``settings``.

    The button stands before the prompt, which describes the figure as the button leaves it.
    """

    title: str
    prompt: str
    answer: str
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Prediction:
    question: str
    options: Sequence[str]
    correct: int
    answer: str
    settings: Mapping[str, Any]


@cache
def _renderer() -> Callable[[str], object]:
    import mistune  # Python in the browser imports this module, but renders no Markdown.

    return mistune.create_markdown(escape=False, plugins=["math", "table"])


def markdown(text: str) -> str:
    return str(_renderer()(cleandoc(text)))


def _inline(text: str) -> str:
    return markdown(text).strip().removeprefix("<p>").removesuffix("</p>")


def button(action: str, text: str, argument: object = None, attributes: str = "") -> str:
    return (
        f'<button type="button" data-action="{action}" '
        f'data-argument="{escape(json.dumps(argument))}" {attributes}>{text}</button>'
    )


def export_buttons(panel: str | None) -> str:
    buttons = (button("export", name.upper(), {"format": name, "panel": panel}) for name in FORMATS)
    return f'<span class="mdreg-export"><span>Export</span>{"".join(buttons)}</span>'


def task(source: Task, index: int, group: str, texts: Mapping[str, str]) -> str:
    return (
        f'<details class="mdreg-task" name="{group}"{" open" * (index == 0)}>'
        f"<summary><b>{index + 1}</b><span>{_inline(source.title)}</span></summary>"
        f"{button('set', 'Set it up', texts)}{markdown(source.prompt)}"
        f'<details class="mdreg-answer"><summary>Answer</summary>{markdown(source.answer)}'
        "</details></details>"
    )


def prediction(source: Prediction, group: str, texts: Mapping[str, str]) -> str:
    options = "".join(
        f"<label{' data-correct' * (index == source.correct)}>"
        f'<input type="radio" name="{group}"><b>{ascii_uppercase[index]}</b>'
        f"<span>{_inline(option)}</span></label>"
        for index, option in enumerate(source.options)
    )
    show = button("show", "Show it in the figure", texts) if texts else ""
    return (
        f'<div class="mdreg-eyebrow">Predict</div><div id="{group}">{markdown(source.question)}'
        f'</div><fieldset aria-labelledby="{group}">{options}</fieldset>'
        + button("commit", "Commit to this answer", attributes="disabled")
        + '<div class="mdreg-reveal" tabindex="-1" hidden>'
        '<strong class="mdreg-right">Right.</strong><strong class="mdreg-wrong">Not quite.</strong>'
        f"{markdown(source.answer)}{show}</div>"
    )


def folded(title: str, text: str) -> str:
    return f"<details><summary>{_inline(title)}</summary>{markdown(text)}</details>"


def takeaway(text: str) -> str:
    return f'<div class="mdreg-eyebrow">Takeaway</div>{markdown(text)}'

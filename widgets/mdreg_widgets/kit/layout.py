"""The HTML around live figures: where the controls, charts, sentence and tasks go."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from mdreg_widgets.figures import Scene, to_html
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.figures.words import as_html
from mdreg_widgets.kit import prose
from mdreg_widgets.kit.controls import Control
from mdreg_widgets.kit.lesson import Panel


def _control_row(
    names: Iterable[str], controls: Mapping[str, Control], texts: Mapping[str, str]
) -> str:
    cells = "".join(
        f'<div class="mdreg-control" data-control="{name}">{controls[name].html(texts[name])}</div>'
        for name in names
    )
    return f'<div class="mdreg-controls mathjax_ignore">{cells}</div>' if cells else ""


def stage(panel: Panel, opening: Json) -> str:
    """``opening`` is the first frame, so that a chart appears without waiting for the kernel."""
    return (
        f'<div class="mdreg-panel mathjax_ignore" data-panel="{panel.name}" data-state="loading" '
        f'data-opening="{escape(json.dumps(opening, separators=(",", ":")))}">'
        '<progress max="1" value="0" aria-label="Progress of the computation"></progress>'
        '<div class="mdreg-stage"><div class="mdreg-tables"></div></div>'
        '<p class="mdreg-summary" aria-live="polite"></p></div>'
    )


def still(scene: Scene) -> str:
    """A scene that needs no script. As a panel's first child, it stays until a live one comes."""
    parts = [*map(to_html.still_chart, scene.figures), *map(to_html.table, scene.tables)]
    return (
        f'<div class="mdreg-still"><div class="mdreg-stage">{"".join(parts)}</div>'
        f'<p class="mdreg-summary">{as_html(scene.summary)}</p></div>'
    )


def figure(
    panel: Panel, controls: Mapping[str, Control], opening: Json, caption: str, tasks: Sequence[str]
) -> str:
    shown = list(panel.controls)[:3] if panel.shown is None else panel.shown
    texts = opening["values"]
    others = _control_row((name for name in panel.controls if name not in shown), controls, texts)
    drawer = f'<details class="mdreg-drawer"><summary>More controls</summary>{others}</details>'
    foot = (drawer if others else "") + _actions(panel)
    return (
        f'<div class="mdreg-main">{_control_row(shown, controls, texts)}{stage(panel, opening)}'
        f'{_caption(caption)}<div class="mdreg-foot">{foot}</div></div>{_tasks(tasks)}'
    )


def board(
    controls: Mapping[str, Control],
    stages: Sequence[str],
    tasks: Sequence[str],
    texts: Mapping[str, str],
) -> str:
    groups: dict[str, list[str]] = {}
    for name, control in controls.items():
        groups.setdefault(control.group, []).append(name)
    side = "".join(
        f'<div class="mdreg-eyebrow">{escape(group)}</div>' + _control_row(names, controls, texts)
        for group, names in groups.items()
    )
    return (
        f'<div class="mdreg-side">{side}</div>'
        f'<div class="mdreg-main">{"".join(stages)}</div>{_tasks(tasks)}'
    )


def _actions(panel: Panel) -> str:
    link = prose.button("copy", "Link", panel.name, 'title="Copy a link to this figure"')
    return f'<span class="mdreg-actions">{link}{prose.export_buttons(panel.name)}</span>'


def _caption(text: str) -> str:
    return f'<div class="mdreg-caption">{prose.markdown(text)}</div>' if text else ""


def _tasks(tasks: Sequence[str]) -> str:
    heading = '<div class="mdreg-eyebrow">Try it</div>'
    return f'<div class="mdreg-tasks">{heading}{"".join(tasks)}</div>' if tasks else ""

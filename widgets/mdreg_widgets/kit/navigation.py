"""A page's header and pager: its place in the course, and the links to the rest."""

from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from mdreg_widgets.course import Entry
from mdreg_widgets.kit.host import Host
from mdreg_widgets.kit.prose import _inline, button, export_buttons, markdown


def header(entry: Entry, goals: Sequence[str], lead: str, host: Host) -> str:
    place = entry.topic if entry.number is None else f"Lesson {entry.number} · {entry.topic}"
    tools = (
        button("reset", "Reset")
        + button("projector", "Projector", attributes='aria-pressed="false"')
        + button("copy", "Copy link")
        + export_buttons(None)
    )
    items = "".join(f"<li>{_inline(goal)}</li>" for goal in goals)
    return (
        '<div class="mdreg-bar"><span class="mdreg-place">'
        f'<a class="mdreg-home" href="{escape(host.home)}" target="_self">mdreg-lab</a>'
        f"<span>{escape(place)} · {entry.minutes} min</span></span>"
        f'<span class="mdreg-tools">{tools}</span></div>'
        '<div class="mdreg-notices mathjax_ignore" role="status"></div>'
        f"<h1>{escape(entry.title)}</h1>"
        + (f'<div class="mdreg-lead">{markdown(lead)}</div>' if lead else "")
        + (f'<ul class="mdreg-goals" aria-label="Goals">{items}</ul>' if goals else "")
    )


def pager(entry: Entry, host: Host) -> str:
    padded = (None, *host.course, None)
    neighbours = padded[host.course.index(entry) :: 2][:2] if entry in host.course else ()
    links = "".join(
        f'<a class="mdreg-{way.lower()}" href="{quote(page.name)}{host.suffix}">'
        f"<small>{way}</small>{escape(page.title)}</a>"
        for way, page in zip(("Previous", "Next"), neighbours, strict=False)
        if page is not None
    )
    return f'<nav aria-label="Lessons">{links}</nav>'

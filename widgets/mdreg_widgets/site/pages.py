"""A notebook that has run, as one HTML file."""

import json
import mimetypes
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, FileSystemLoader

from mdreg_widgets import theme
from mdreg_widgets.course import Entry
from mdreg_widgets.figures.to_plotly import Json
from mdreg_widgets.kit.export import NEEDS_MATPLOTLIB
from mdreg_widgets.server.highlighting import highlight
from mdreg_widgets.site import lite
from mdreg_widgets.site.downloads import HERE
from mdreg_widgets.site.folder import add_assets
from mdreg_widgets.site.mathematics import Verbatim, markdown
from mdreg_widgets.site.running import Ran

SERVER = HERE.parent / "server"
_NEEDS_PYTHON = (
    ":is(.mdreg-control, .mdreg-form) :is(input, select, textarea, button), "
    "[data-action=set], [data-action=show]"
)


@cache
def _templates() -> Environment:
    """They extend the server's, so that both ways to publish look the same."""
    folders = [HERE / "templates", SERVER / "jupyter" / "nbconvert" / "templates" / "mdreg"]
    return Environment(loader=FileSystemLoader(folders))


def landing(course: Sequence[Entry], assets: Mapping[str, str], homework: str | None) -> str:
    colours = {key: look.colour for key, look in theme.STYLES.items()}
    template = _templates().get_template("site-landing.html")
    return template.render(
        pages=course, assets=assets, colours=colours, prefix="", suffix=".html", homework=homework
    )


def lesson(
    entry: Entry, ran: Ran, assets: Mapping[str, str], python: Json, obstacle: str
) -> BeautifulSoup:
    """``python`` tells browser/site.js how to answer. With an ``obstacle``, controls are fixed."""

    html = (
        _templates()
        .get_template("site-lesson.html")
        .render(
            entry=asdict(entry),
            cells=ran.cells,
            assets=assets,
            plan=python | {"pages": [page["description"] for page in ran.pages]},
            editor=None if obstacle else lite.address(quote(entry.file)),
            markdown=markdown,
            highlight=highlight,
        )
    )
    soup = BeautifulSoup(html, "html.parser")
    for page in ran.pages:
        for panel in soup.select(f"[data-page={page['description']['id']}] .mdreg-panel"):
            _finish(panel, page)
    for button in soup.select("[data-action=export]"):
        if json.loads(str(button["data-argument"]))["format"] in NEEDS_MATPLOTLIB:
            button.decompose()
    if obstacle:
        _fix_controls(soup, entry)
    else:
        for tools in soup.select(".mdreg-tools"):
            address = lite.address(quote(entry.file))
            link = {"class": "mdreg-editor", "href": address}
            tools.insert(0, soup.new_tag("a", attrs=link, string="Open as a notebook"))
    return soup


def _finish(panel: Tag, page: Json) -> None:
    name, description = str(panel["data-panel"]), page["description"]
    opening = json.loads(str(panel["data-opening"]))
    opening |= {
        "values": {key: description["values"][key] for key in opening["values"]},
        "revision": description["revision"],
        "frame": page["frames"][name],
    }
    panel["data-opening"] = json.dumps(opening, separators=(",", ":"))
    panel.insert(0, Verbatim(page["stills"][name]))


def _fix_controls(soup: BeautifulSoup, entry: Entry) -> None:
    notes = _templates().get_template("site-notes.html").make_module({"entry": entry})
    for control in soup.select(_NEEDS_PYTHON):
        control["disabled"] = ""
    for controls in soup.select(".mdreg-figure > .mdreg-main:has(.mdreg-control), .mdreg-side"):
        controls.insert(0, Verbatim(notes.fixed_controls()))  # type: ignore[attr-defined]
    for form in soup.select(".mdreg-form"):
        form.insert_before(Verbatim(notes.fixed_form()))  # type: ignore[attr-defined]
    for header in soup.select(".mdreg-header"):
        header.insert_after(Verbatim(notes.how_to_run()))  # type: ignore[attr-defined]


def publish_pictures(soup: BeautifulSoup, notebooks: Path, site: Path) -> set[str]:
    """Copy the pictures that a page shows from the course's folder. Returns their names there."""
    names = set()
    for picture in soup.select("img[src]"):
        url = urlsplit(str(picture["src"]))
        path = Path(os.path.normpath(notebooks.resolve() / unquote(url.path)))
        if url.scheme or url.netloc:
            continue
        is_picture = (mimetypes.guess_file_type(path)[0] or "").startswith("image/")
        if not (is_picture and path.is_file() and path.is_relative_to(notebooks.resolve())):
            raise ValueError(f"A page shows {url.path}, which is not a picture in {notebooks}.")
        address = add_assets(site, "picture", {path.name: path.read_bytes()})[path.name]
        picture["src"] = quote(address)
        names.add(path.relative_to(notebooks.resolve()).as_posix())
    return names


def relink(soup: BeautifulSoup, addresses: Mapping[str, str]) -> None:
    """Point links at notebooks to their places in the site."""
    for link in soup.select("a[href]"):
        url = urlsplit(str(link["href"]))
        address = addresses.get(unquote(url.path).removeprefix("./"))
        if address and not url.netloc:
            link["href"] = (
                address
                + f"?{url.query}" * bool(url.query)
                + f"#{url.fragment}" * bool(url.fragment)
            )

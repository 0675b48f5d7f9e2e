"""The `mdreg-lab` command. Each action imports only what it needs."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from mdreg_widgets import course
from mdreg_widgets.server.notebooks import copy_notebooks, course_folder


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _parser().parse_args(argv)
    try:
        arguments.action(arguments)
    except (ValueError, OSError, ImportError) as error:
        sys.exit(f"mdreg-lab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mdreg-lab",
        description="Serve the course on regression from two domains, or run a command below.",
    )
    parser.set_defaults(action=_serve)
    parser.add_argument("--port", type=_port, help="default: 8866, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--classroom",
        type=_students,
        metavar="N",
        help="get ready for N students, and print a link with a token for them",
    )
    parser.add_argument(
        "--lesson",
        help="the page that the link opens, by number or name (default for a class: the first)",
    )
    parser.add_argument(
        "--ip",
        metavar="ADDRESS",
        help="address or host name to listen on; any but loopback adds a token "
        "(default: 127.0.0.1, or 0.0.0.0 for a class)",
    )
    parser.add_argument(
        "--notebooks", type=Path, metavar="FOLDER", help="serve your edited copies of the pages"
    )
    parser.add_argument(
        "--grid", type=Path, metavar="FILE.npz", help="show GRID features on the digits page"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    notebooks = commands.add_parser("notebooks", help="copy the notebooks, overwriting nothing")
    notebooks.add_argument("folder", type=Path, metavar="FOLDER")
    notebooks.set_defaults(action=_notebooks)

    site = commands.add_parser("site", help="write the course as plain files, for any web host")
    site.add_argument("folder", type=Path, metavar="FOLDER")
    site.add_argument(
        "--notebooks",
        type=Path,
        metavar="FOLDER",
        default=argparse.SUPPRESS,
        help="publish your own course",
    )
    site.set_defaults(action=_site)

    figures = commands.add_parser("figures", help="export the course's figures for slides")
    figures.add_argument("folder", type=Path, metavar="FOLDER")
    figures.add_argument("--format", choices=["svg", "pdf"], default="svg")
    figures.set_defaults(action=_figures)

    grid = commands.add_parser("grid", help="turn a copy of the GRID corpus into features")
    grid.add_argument("corpus", type=Path, metavar="CORPUS")
    grid.add_argument("--out", type=Path, metavar="FILE.npz", required=True)
    grid.set_defaults(action=_grid)
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port, which runs from 0 to 65535")
    return int(text)


def _students(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of students")
    return int(text)


def _lesson(text: str, pages: Sequence[course.Entry]) -> str:
    for page in pages:
        if text in (page.name, page.file) or (text.isdecimal() and int(text) == page.number):
            return page.file
    names = ", ".join(page.name for page in pages)
    raise ValueError(f"The course has no page {text!r}; it has {names}.")


def _course_folder(arguments: argparse.Namespace) -> Path:
    folder: Path = (arguments.notebooks or course_folder()).resolve()
    pages = course.read(folder)
    if not pages:
        raise ValueError(
            f"{folder} holds no page of the course. `mdreg-lab notebooks FOLDER` copies them."
        )
    if missing := [page.file for page in course.listed(folder) if page not in pages]:
        print(f"Left out, because they are not in {folder}: {', '.join(missing)}", flush=True)
    return folder


def _serve(arguments: argparse.Namespace) -> None:
    folder = _course_folder(arguments)
    lesson = arguments.lesson and _lesson(arguments.lesson, course.read(folder))
    if arguments.grid:
        from mdreg_widgets.files.grid.features import load

        load(arguments.grid)
        os.environ["MDREG_LAB_GRID"] = str(arguments.grid.resolve())

    # This optional checker of address formats takes as long to import as all the rest.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from mdreg_widgets.server.app import serve

    serve(
        folder,
        host=arguments.ip or ("0.0.0.0" if arguments.classroom else "127.0.0.1"),
        port=arguments.port,
        students=arguments.classroom,
        lesson=lesson,
        open_browser=not arguments.no_browser,
    )


def _notebooks(arguments: argparse.Namespace) -> None:
    written, kept = copy_notebooks(arguments.folder)
    for path in kept:
        print(f"Kept {path}, which was there already.")
    print(f"Copied {len(written)} files to {arguments.folder}.")


def _site(arguments: argparse.Namespace) -> None:
    from mdreg_widgets.site.build import build_site

    build_site(arguments.folder, _course_folder(arguments))


def _figures(arguments: argparse.Namespace) -> None:
    from mdreg_widgets.slides import export_figures

    paths = export_figures(arguments.folder, arguments.format)
    print(f"Wrote {len(paths)} figures to {arguments.folder}.")


def _grid(arguments: argparse.Namespace) -> None:
    from mdreg_widgets.files.grid.command import run

    run(arguments.corpus, arguments.out)


if __name__ == "__main__":
    main()

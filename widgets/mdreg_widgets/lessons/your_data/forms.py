"""The HTML of the two forms. All that comes from a user's file is escaped here."""

from collections.abc import Mapping, Sequence
from html import escape

import pandas as pd

from mdreg_widgets.files.reader import ReadOptions
from mdreg_widgets.files.roles import LEFT_OUT, SHARED
from mdreg_widgets.files.wording import counted, quoted, shortened
from mdreg_widgets.lessons.your_data.upload import MAX_UPLOAD_BYTES, File, FileError, Report
from mdreg_widgets.lessons.your_data.workspace import Refusal, Workspace

_AUTOMATIC = {"": "Automatic"}
_CHOICES = {
    "separator": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"},
    "decimal": {".": "Point, as in 1,234.5", ",": "Comma, as in 1.234,5"},
    "encoding": {
        "utf-8": "Unicode (UTF-8)",
        "cp1252": "Western European",
        "mac-roman": "Western European, old Mac",
        "cp1250": "Central European",
        "cp1257": "Baltic",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "cp874": "Thai",
        "gb18030": "Chinese, simplified",
        "cp950": "Chinese, traditional",
        "cp932": "Japanese",
        "cp949": "Korean",
    },
}


def upload_form(space: Workspace) -> str:
    accept = 'type="file" multiple accept=".csv,.tsv,.txt,.tab,.data,.xlsx,.xlsm"'
    upload, own = space.upload, bool(space.upload.files)
    add = f'<label class="mdreg-pick">Add files<input name="add" {accept}></label>'
    drop = (
        f'<div class="mdreg-drop">{add * own}<label class="mdreg-pick{" second" * own}">'
        f'Choose {"other " * own}files<input name="upload" {accept}></label>'
        f"<small>or drop {'more' if own else 'them'} here. "
        f"CSV, TSV or xlsx, up to {MAX_UPLOAD_BYTES // 2**20} MB. "
        "Nothing is stored.</small></div>"
    )
    source = "your table" if len(upload.used) == 1 else f"your {len(upload.used)} files"
    loaded = (
        f"<b>{source}</b>: {_size(space.table.shape)}, with the target "
        f"{escape(quoted(space.roles.target))}. {_button('example', 'Back to the example')}"
        if own
        else f"<b>the example</b>, {_size(space.table.shape)}: diabetes patients, with an "
        "examination (domain 1), blood tests (domain 2) and the disease’s progress a year later "
        "(the target)."
    )
    undo = _button("undo", f"Undo {space.history[-1].change}") if space.history else ""
    files = (_file(name, file, upload.reports[name]) for name, file in upload.files.items())
    return (
        f"{drop}{_refusal(space.refusal) if space.refusal else ''}"
        f'<p class="mdreg-loaded">{"Still showing" if space.refusal else "Showing"} {loaded} {undo}'
        f"</p>{_notes(upload.notes)}{''.join(files)}"
    )


def _refusal(refusal: Refusal) -> str:
    error = refusal.error
    cards: list[str] = []
    for name, file in refusal.files.items():
        if isinstance(error, FileError) and error.file == name:
            options = _reading_options("refused", file.options, error.sheets, error.option)
            cards.insert(0, _card("refused", name, "not read", options))
        else:
            cards.append(_card("refused", name, "waiting", ""))
    alert = f'<p role="alert">{escape(str(error))}</p>'
    return f'<div class="mdreg-refusal">{alert}{"".join(cards)}</div>'


def _file(name: str, file: File, report: Report) -> str:
    asked = ""
    if question := report.question:
        answers = _button("file-confirm", "Use it as it is")
        if question.misspelt:
            wording = "Read {} as {}".format(*map(quoted, question.misspelt))
            answers = f"{_button('file-rename', wording)} {answers}"
        text = f"This file is not used yet. {escape(question.text)}"
        asked = f'<p class="mdreg-question" role="alert">{text} {answers}</p>'
    renamed = [f"Read {quoted(old)} as {quoted(new)}." for old, new in file.renamed.items()]
    options = _reading_options("file", file.options, report.sheets, None)
    return _card(
        "file", name, _size(report.shape), asked + _notes(renamed + report.notes) + options
    )


def _card(kind: str, name: str, about: str, body: str) -> str:
    return (
        f'<div class="mdreg-file" data-file="{escape(name)}" role="group" '
        f'aria-label="{escape(name)}"><p><b>{escape(name)}</b> <small>{about}</small> '
        f"{_button(f'{kind}-remove', 'Remove')}</p>{body}</div>"
    )


def _size(shape: tuple[int, int]) -> str:
    return f"{counted(shape[0], 'row')} × {counted(shape[1], 'column')}"


def _notes(notes: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in notes)}</ul>" * bool(notes)


def _button(name: str, wording: str) -> str:
    return f'<button type="button" name="{name}">{escape(wording)}</button>'


def _reading_options(kind: str, options: ReadOptions, sheets: list[str], asked: str | None) -> str:
    def select(name: str, label: str, choices: Mapping[str, str]) -> str:
        field = _select(f"{kind}-{name}", {**_AUTOMATIC, **choices}, str(options.get(name, "")))
        return _control(label, field, asked == name)

    header = (
        f'<input name="{kind}-header_row" type="number" min="0" placeholder="Automatic" '
        f'value="{options.get("header_row", "")}">'
    )
    missing = (
        f'<input name="{kind}-missing" placeholder="such as -999; unknown" '
        f'value="{escape("; ".join(options.get("missing", ())))}">'
    )
    has_sheets = len(sheets) > 1 or "sheet" in options
    strays = " checked" * options.get("strays_are_gaps", False)
    fields = [
        select("sheet", "Sheet", {name: name for name in sheets}) * has_sheets,
        _control("Header row (0 for none)", header, asked == "header_row"),
        select("separator", "Separator", _CHOICES["separator"]) * (not sheets),
        select("decimal", "Decimal mark", _CHOICES["decimal"]),
        select("encoding", "Encoding", _CHOICES["encoding"]) * (not sheets),
        _control("More marks for a gap", missing),
        '<div class="mdreg-control"><label class="mdreg-toggle"><input type="checkbox" '
        f'name="{kind}-strays_are_gaps"{strays}>Words among numbers are gaps</label></div>',
    ]
    return (
        f'<details class="mdreg-drawer"{" open" * bool(asked)}><summary>Reading options</summary>'
        f'<div class="mdreg-controls">{"".join(fields)}</div></details>'
    )


def columns_form(space: Workspace) -> str:
    """Columns are named by position in the fields, so that their names stay out of the markup."""
    names, roles = list(space.domains), space.roles
    targets = {str(at): name for at, name in enumerate(names)}
    kinds = {"number": "A number", "class": "A class"}
    uses = {"no": "As it is", "yes": "Hide cells, to score against the truth"}
    split = "yes" if space.split else "no"
    fields = [
        _control("Target", _select("target", targets, str(names.index(roles.target)))),
        _control("The target is", _select("kind", kinds, "class" if roles.classify else "number")),
        _control("Use the table", _select("split", uses, split)) * space.can_split,
    ]
    # One more domain is always on offer.
    count = max(2, *space.domains.values()) + 1
    offered = {at: f"Domain {at}" for at in range(1, count + 1)}
    offered |= {SHARED: "Shared", LEFT_OUT: "Leave out"}
    heads = "".join(
        f'<th scope="col" class="role"><span class="ink-domain{role}">'
        f"{wording.replace('Domain', '<span class=noun>Domain</span>')}</span></th>"
        for role, wording in offered.items()
    )
    rows = "".join(_column_row(space, at, name, offered) for at, name in enumerate(names))
    return (
        f'<div class="mdreg-controls" data-split="{split}">{"".join(fields)}</div>'
        '<div class="mdreg-scroll"><table class="mdreg-columns"><thead><tr>'
        '<th scope="col">Column</th><th scope="col" class="holds">Holds</th>'
        f'<th scope="col" class="filled">Filled</th>{heads}</tr></thead><tbody>{rows}</tbody>'
        "</table></div><small>Shift-click sets a run of columns. "
        f"{_button('guess', 'Guess again')}</small>"
    )


def _column_row(space: Workspace, at: int, name: str, offered: Mapping[int, str]) -> str:
    column = space.table[name]
    share = float(column.notna().mean())
    filled = "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
    facts = (
        f'<td class="holds">{escape(_holds(column))}</td><td class="filled">{escape(filled)}</td>'
    )
    if name == space.roles.target:
        return (
            f'<tr class="target"><th scope="row">{escape(name)}</th>{facts}'
            f'<td class="role" colspan="{len(offered)}">Target</td></tr>'
        )
    radios = "".join(
        f'<td class="role"><label><input type="radio" name="column-{at}" value="{role}" '
        f'aria-label="{escape(name)}: {wording}"{" checked" * (role == space.domains[name])}>'
        "</label></td>"
        for role, wording in offered.items()
    )
    why = f"<small>{space.reasons[name]}</small>" * bool(space.reasons[name])
    return f'<tr><th scope="row">{escape(name)}{why}</th>{facts}{radios}</tr>'


def _holds(column: pd.Series) -> str:
    values = column.dropna()
    if values.empty:
        return ""
    if column.dtype.kind in "if":
        return " to ".join(f"{end:,.6g}".replace("-", "−") for end in (values.min(), values.max()))
    examples = ", ".join(shortened(list(values.head(1000).unique()[:12]), 18))
    return examples if len(examples) <= 40 else f"{examples[:39]}…"


def _control(label: str, field: str, asked: bool = False) -> str:
    return (
        f'<div class="mdreg-control{" asked" * asked}">'
        f'<label><span class="mdreg-name">{label}</span>{field}</label></div>'
    )


def _select(name: str, choices: Mapping[str, str], chosen: str) -> str:
    options = "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(text)}</option>'
        for value, text in choices.items()
    )
    return f'<select name="{name}">{options}</select>'

"""The HTML of the two forms. All that comes from a user's file is escaped here."""

from collections.abc import Mapping
from html import escape

import pandas as pd

from mdreg_widgets.files.wording import counted
from mdreg_widgets.lessons.your_data.workspace import MAX_UPLOAD_BYTES, Upload, Workspace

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
_ROLES = {1: "Domain 1", 2: "Domain 2", 0: "Leave out"}


def upload_form(space: Workspace) -> str:
    accept = 'type="file" multiple accept=".csv,.tsv,.txt,.tab,.data,.xlsx,.xlsm"'
    own = bool(space.upload.files)
    add = f'<label class="mdreg-pick second">Add a file<input name="add" {accept}></label>'
    drop = (
        f'<div class="mdreg-drop"><label class="mdreg-pick">Choose {"other " * own}files'
        f'<input name="upload" {accept}></label>{add * own}<small>or drop them here. '
        f"CSV, TSV or xlsx, up to {MAX_UPLOAD_BYTES // 2**20} MB. Nothing is stored.</small></div>"
    )
    refusal = (
        f'<p class="mdreg-refusal" role="alert">{escape(str(space.refusal))}</p>'
        if space.refusal
        else ""
    )
    size = f"{counted(len(space.table), 'row')} × {space.table.shape[1]:,} columns"
    loaded = (
        f"<b>{escape(' + '.join(space.upload.files))}</b>, {size}. "
        '<button type="button" name="example">Back to the example</button>'
        if own
        else f"<b>the example</b>, {size}: diabetes patients, with an examination (domain 1), "
        "blood tests (domain 2) and the disease’s progress a year later (the target)."
    )
    notes = "".join(f"<li>{escape(note)}</li>" for note in space.notes)
    shown = (
        f'<p class="mdreg-loaded">{"Still showing" if space.refusal else "Showing"} {loaded}</p>'
        + (f"<ul>{notes}</ul>" if notes else "")
    )
    if space.refusal and space.refused:
        return drop + refusal + _reading_options(space.refused, [], space.refusal.option) + shown
    options = _reading_options(space.upload, space.sheets, None) if own else ""
    return drop + refusal + shown + options


def _reading_options(upload: Upload, sheets: list[str], asked: str | None) -> str:
    options = upload.options

    def select(name: str, label: str, choices: Mapping[str, str]) -> str:
        field = _select(name, {**_AUTOMATIC, **choices}, str(options.get(name, "")))
        return _control(label, field, asked == name)

    header = (
        '<input name="header_row" type="number" min="0" max="300" placeholder="Automatic" '
        f'value="{options.get("header_row", "")}">'
    )
    missing = (
        '<input name="missing" placeholder="such as -999; unknown" '
        f'value="{escape("; ".join(options.get("missing", ())))}">'
    )
    has_sheets = len(sheets) > 1 or "sheet" in options
    strays = " checked" * options.get("strays_are_gaps", False)
    fields = [
        select("sheet", "Sheet", {name: name for name in sheets}) * has_sheets,
        _control("Header row (0 for none)", header, asked == "header_row"),
        select("separator", "Separator", _CHOICES["separator"]),
        select("decimal", "Decimal mark", _CHOICES["decimal"]),
        select("encoding", "Encoding", _CHOICES["encoding"]),
        _control("More marks for a gap", missing),
        '<div class="mdreg-control"><label class="mdreg-toggle"><input type="checkbox" '
        f'name="strays_are_gaps"{strays}>Words among numbers are gaps</label></div>',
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
    heads = "".join(
        f'<th scope="col" class="role"><span class="ink-domain{role}">{wording}</span></th>'
        for role, wording in _ROLES.items()
    )
    rows = "".join(_column_row(space, at, name) for at, name in enumerate(names))
    return (
        f'<div class="mdreg-controls" data-split="{split}">{"".join(fields)}</div>'
        '<div class="mdreg-scroll"><table class="mdreg-columns"><thead><tr>'
        '<th scope="col">Column</th><th scope="col" class="holds">Holds</th>'
        f'<th scope="col" class="filled">Filled</th>{heads}</tr></thead><tbody>{rows}</tbody>'
        "</table></div><small>Shift-click sets a run of columns. "
        '<button type="button" name="guess">Guess again</button></small>'
    )


def _column_row(space: Workspace, at: int, name: str) -> str:
    column = space.table[name]
    share = float(column.notna().mean())
    filled = "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
    facts = (
        f'<td class="holds">{escape(_holds(column))}</td><td class="filled">{escape(filled)}</td>'
    )
    if name == space.roles.target:
        return (
            f'<tr class="target"><th scope="row">{escape(name)}</th>{facts}'
            '<td class="role" colspan="3">Target</td></tr>'
        )
    reason = space.reasons[name] or "filled in both labeled sets" * (not space.guessed.get(name))
    radios = "".join(
        f'<td class="role"><label><input type="radio" name="column-{at}" value="{role}" '
        f'aria-label="{escape(name)}: {wording}"{" checked" * (role == space.domains[name])}>'
        "</label></td>"
        for role, wording in _ROLES.items()
    )
    why = f"<small>{reason}</small>" if reason else ""
    return f'<tr><th scope="row">{escape(name)}{why}</th>{facts}{radios}</tr>'


def _holds(column: pd.Series) -> str:
    values = column.dropna()
    if values.empty:
        return ""
    if column.dtype.kind in "if":
        return " to ".join(f"{end:,.6g}".replace("-", "−") for end in (values.min(), values.max()))
    examples = ", ".join(values.head(1000).unique()[:12])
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

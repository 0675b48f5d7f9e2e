"""One visitor's data and choices. Files are held in memory, and nowhere else."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mdreg_widgets.files import roles
from mdreg_widgets.files.hiding import complete_rows
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.reader import ReadOptions
from mdreg_widgets.files.roles import LEFT_OUT, SHARED, Roles
from mdreg_widgets.files.wording import quoted
from mdreg_widgets.lessons.your_data import example
from mdreg_widgets.lessons.your_data.upload import MAX_UPLOAD_BYTES, File, Upload

LEAST_TO_SPLIT = 50  # fewer rows leave too few hidden labels to score
_UNDO_BYTES = 2 * MAX_UPLOAD_BYTES


@dataclass(frozen=True)
class Choices:
    """What the user has overruled. Columns go by name, to outlast a change of files."""

    target: str | None = None
    classify: bool | None = None
    split: bool | None = None
    domains: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Refusal:
    """Files that were turned down. They wait, since another reading option may settle it."""

    error: TableError
    files: Mapping[str, File] = field(default_factory=dict)
    adding: bool = False


@dataclass(frozen=True)
class Step:
    """What there was before a change."""

    change: str
    files: Mapping[str, File]
    choices: Choices
    likely_target: str | None


class Workspace:
    choices: Choices
    domains: dict[str, int]  # each column's role
    roles: Roles

    def __init__(self) -> None:
        self.version = 0  # counts changes, so that results can be kept until the next
        self.history: list[Step] = []
        self.refusal: Refusal | None = None
        self._adopt(Upload({}), Choices(), None)

    def load(self, files: Mapping[str, bytes | File], adding: bool = False) -> None:
        """Take on files, in place of the others or beside them. A refusal changes nothing else."""
        new = {name: File(f) if isinstance(f, bytes) else f for name, f in files.items()}
        earlier = self.upload.files
        try:
            upload = Upload({**earlier, **new} if adding else new)
        except TableError as error:
            # A traceback would keep the half-read table alive.
            error.__traceback__ = error.__cause__ = error.__context__ = None
            self.refusal = Refusal(error, new, adding)
            return
        # Files that hold nothing of the target are rows to predict, and no reason to guess anew.
        target, arrived = self.roles.target, set(upload.used) - set(self.upload.used)
        likely = None if roles.files_with(upload.table, target) & arrived else target
        if adding and earlier:
            choices, likely = self.choices, likely if arrived else self._likely_target
        else:
            is_new_version = earlier and {*self.table.columns} <= {*upload.table.columns}
            choices, likely = self.choices if is_new_version else Choices(), None
        self._change("the last change of files", upload, choices, likely)
        self.refusal = None
        self._read_placeholders_as_gaps(arrived)

    def _read_placeholders_as_gaps(self, arrived: set[str]) -> None:
        found = roles.placeholders(self.table, self.roles.target)
        files, notes = dict(self.upload.files), []
        for name in found.keys() & arrived:
            marks = [*files[name].options.get("missing", ()), found[name]]
            files[name] = replace(
                files[name], options=files[name].options | ReadOptions(missing=marks)
            )
            notes.append(
                f"The target is {quoted(found[name])} in every row of {quoted(name)} and nowhere "
                "else, so that is now a mark for a gap in its reading options."
            )
        if notes:
            self._adopt(Upload(files), self.choices, self.roles.target)
            self.upload.notes += notes

    def remove(self, name: str) -> None:
        files = {other: file for other, file in self.upload.files.items() if other != name}
        choices = self.choices if files else Choices()
        self._change(f"removing {quoted(name)}", Upload(files), choices, None)

    def use_example(self) -> None:
        self._change("going back to the example", Upload({}), Choices(), None)
        self.refusal = None

    def guess_again(self) -> None:
        self._change("guessing again", self.upload, Choices(), None)

    def undo(self) -> None:
        step = self.history.pop()
        self._adopt(Upload(step.files), step.choices, step.likely_target)
        self.refusal = None

    def choose(
        self,
        *,
        target: str | None = None,
        classify: bool | None = None,
        split: bool | None = None,
        domains: Mapping[str, int] | None = None,
    ) -> None:
        """Overrule guesses. A column's domain is a number from 1, `SHARED` or `LEFT_OUT`."""
        now, domains = self.choices, domains or {}
        if target is not None:
            now = replace(now, target=target, classify=None)
        elif classify is not None or any(domains.values()):
            now = replace(now, target=self.roles.target)
        if any(domains.values()):
            # Whoever moves a column has seen the others, and wants them to stay where they are.
            domains = {name: at for name, at in self.domains.items() if at} | dict(domains)
        self.choices = Choices(
            now.target,
            now.classify if classify is None else classify,
            now.split if split is None else split,
            {**now.domains, **domains},
        )
        self._settle()

    def loading(self) -> tuple[list[str], list[str]]:
        return self.upload.loading()

    def _change(self, change: str, upload: Upload, choices: Choices, likely: str | None) -> None:
        if self.upload.files or self.choices != Choices():
            self.history.append(Step(change, self.upload.files, self.choices, self._likely_target))
        while _size(self.history) > _UNDO_BYTES:
            del self.history[0]
        self._adopt(upload, choices, likely)

    def _adopt(self, upload: Upload, choices: Choices, likely_target: str | None) -> None:
        self.upload, self.table = upload, upload.table
        self.choices, self._likely_target = choices, likely_target
        self._unusable = roles.reasons_to_leave_out(self.table)
        self._settle()

    def _settle(self) -> None:
        """Guess whatever the user has not chosen."""
        table, choices = self.table, self.choices
        target = choices.target or ""
        if target not in table:
            choices = replace(choices, classify=None)
            target = roles.guess_target(table, self._unusable, self._likely_target)
        self.reasons = self._unusable | roles.strangers(table, target, self._unusable)
        guessed = roles.guess_domains(table, target, self.reasons)
        if not self.upload.files:
            guessed = {name: 1 if name in example.EXAMINATION else 2 for name in guessed}
        chosen = {name: at for name, at in choices.domains.items() if name in table}
        domains = dict.fromkeys(table.columns, LEFT_OUT) | _merged(guessed, chosen)
        self.domains = _renumbered(domains | {target: LEFT_OUT})
        classify = roles.is_class(table[target]) if choices.classify is None else choices.classify
        self.roles = Roles.of(target, self.domains, classify)

        self.complete_rows = complete = int(complete_rows(table, target, self.roles.blocks).sum())
        self.can_split = complete >= LEAST_TO_SPLIT and len(self.roles.blocks) > 1
        # Rows without a label are rows to predict, which deserve every label there is.
        is_complete = complete >= 0.95 * len(table) and bool(table[target].notna().all())
        self.split = self.can_split and (is_complete if choices.split is None else choices.split)
        self.version += 1


def _size(history: list[Step]) -> int:
    return sum({id(f.data): len(f.data) for step in history for f in step.files.values()}.values())


def _merged(guessed: Mapping[str, int], chosen: Mapping[str, int]) -> dict[str, int]:
    """A column that the user has not placed goes where most of its guessed block was put."""
    numbers = {SHARED: SHARED}
    for block in sorted({*guessed.values()} - {SHARED}):
        put = Counter(chosen[n] for n, at in guessed.items() if at == block and chosen.get(n))
        numbers[block] = max(put, key=put.__getitem__, default=max([0, *chosen.values()]) + block)
    return {name: numbers[at] for name, at in guessed.items()} | dict(chosen)


def _renumbered(domains: dict[str, int]) -> dict[str, int]:
    """Number the domains 1, 2, 3… A lone one keeps its number, since the user is not done."""
    used = sorted({at for at in domains.values() if at > 0})
    numbers = {old: new for new, old in enumerate(used, 1)} if len(used) > 1 else {}
    return {name: numbers.get(at, at) for name, at in domains.items()}

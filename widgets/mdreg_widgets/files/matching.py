"""Whether each of several files belongs with the others, judged by the names of its columns."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from mdreg_widgets.files.wording import listed, quoted

_MOST_MISSPELT = 10  # a file with more names of its own is another source
_LEAST_LIKENESS = 0.75


@dataclass(frozen=True)
class Question:
    text: str
    misspelt: tuple[str, str] | None = None  # a name, and the one that was probably meant


def questions(
    names: Mapping[str, Collection[str]], informative: Mapping[str, Collection[str]]
) -> dict[str, Question]:
    """What to ask about the files that may be mistakes.

    For each file, `names` has its columns, and `informative` those that hold measurements.
    """
    folded = {file: {name.casefold() for name in each} for file, each in informative.items()}
    linked = max((_linked_to(file, folded) for file in folded), key=len)
    known = set().union(*(folded[file] for file in linked))
    asked = {}
    for file in folded.keys() - linked:
        common = [name for name in informative[file] if name.casefold() in known]
        asked[file] = Question(
            f"It shares {f'only {listed(common)}' if common else 'no measurement'} with the other "
            "files. Remove it, or add a file that has both its columns and theirs."
        )
    return asked | _misspellings({file: each for file, each in names.items() if file in linked})


def _linked_to(first: str, columns: Mapping[str, set[str]]) -> set[str]:
    """Two files are linked if one has at least half of the other's columns."""
    linked = [first]
    for file in linked:
        linked += [
            other
            for other, theirs in columns.items()
            if other not in linked
            and 2 * len(columns[file] & theirs) >= max(min(len(columns[file]), len(theirs)), 1)
        ]
    return set(linked)


def _misspellings(names: Mapping[str, Collection[str]]) -> dict[str, Question]:
    """A name that one file alone has is suspect, if that file lacks one much like it."""
    files_with = Counter(name.casefold() for each in names.values() for name in each)
    spelled = {name.casefold(): name for each in names.values() for name in each}
    asked, earlier = {}, set()
    for file, each in names.items():
        own = {name.casefold() for name in each}
        alone = [name for name in each if files_with[name.casefold()] == 1]
        lacking = [key for key in spelled.keys() - own if key in earlier or files_with[key] > 1]
        for name in alone if len(alone) <= _MOST_MISSPELT else ():
            # "sensor 1" is no misspelling of "sensor 2".
            alike = [key for key in lacking if re.sub(r"\D", "", key) == re.sub(r"\D", "", name)]
            for key in get_close_matches(name.casefold(), alike, 1, _LEAST_LIKENESS):
                text = f"It lacks the column {quoted(spelled[key])}, and alone has {quoted(name)}."
                asked[file] = Question(text, (name, spelled[key]))
        earlier |= own
    return asked

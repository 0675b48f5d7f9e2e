"""The methods that the playground compares: the library's, and the student's own."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import mdreg_core
import mdreg_widgets
from mdreg_core.population.own_methods import OwnMethod
from mdreg_widgets.kit import word

# Where this project, other installed packages and Python's own modules are.
_NOT_THEIRS = (
    *mdreg_core.__path__,
    *mdreg_widgets.__path__,
    str(Path(np.__file__).parents[1]),
    str(Path(traceback.__file__).parent),
)


@dataclass(frozen=True)
class Contender:
    """A method as the page names and colours it."""

    key: str  # in a scene's numbers
    method: str
    style: str
    name: str
    constant: bool = False  # fitted with the constant classes, whatever the controls say

    @property
    def word(self) -> str:
        return word(self.style, self.name)


@dataclass(frozen=True, kw_only=True)
class Own(Contender):
    """A student's method."""

    function: OwnMethod = field(compare=False)
    # Each entry is new to the caches, since a function may read variables that have changed.
    _identity: object = field(default_factory=object)
    _failure: list[str] = field(default_factory=list, compare=False)

    @property
    def failure(self) -> str:
        """The latest error, as a sentence that starts with a space."""
        return "".join(self._failure)

    @contextmanager
    def attempt(self, where: str) -> Iterator[None]:
        """Note an error and carry on: a method may fail at one setting and work at the rest."""
        try:
            yield
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            theirs = [f for f in frames if not f.filename.startswith(_NOT_THEIRS)]
            line = "".join(f", in {f.name}, line {f.lineno}, “{f.line}”" for f in theirs[-1:])
            cause = f"{type(error).__name__}: {str(error).rstrip('.')}"
            self._failure[:] = [f" At {where}, {self.word} failed{line}. {cause}."]


def library(method: str, name: str) -> Contender:
    return Contender(method, method, method, name)


ORACLE = library("oracle", "oracle")
# Imputing into a straight class gives ξ* itself, so that work is done once.
IMPUTE_AS_MINIMAX = Contender("impute", "minimax", "impute", "impute")

"""The results for a workspace at given settings. The latest are kept, since panels share them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdreg_core.evaluation.comparison import COMPARED, Comparison, compare
from mdreg_widgets import theme
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.wording import counted, quoted
from mdreg_widgets.kit import Choice, Seed, Steps
from mdreg_widgets.lessons.your_data.study import FOLDS, LEAST_LABELS, Split, Study
from mdreg_widgets.lessons.your_data.workspace import Workspace

RECOMMENDED = "recommended"
_LABELS = (0, 10, 20, 30, 50, 75, 100, 150, 200, 500, 1000, 5000)
_CLASSES = {name: name.capitalize() for name in ("linear", "quadratic", "spline")}
_CLASSES["auto"] = "Chosen from the data"
_METHODS = {RECOMMENDED: "The recommended one"}
_METHODS |= {name: theme.style(name).name.capitalize() for name in COMPARED}


@dataclass(frozen=True)
class SetSettings:
    labels1: Annotated[int, Steps("Labels kept in domain 1", "L₁", _LABELS)] = 50
    labels2: Annotated[int, Steps("Labels kept in domain 2", "L₂", _LABELS)] = 50


@dataclass(frozen=True)
class FitSettings(SetSettings):
    seed: Annotated[int, Seed()] = 0
    class1: Annotated[str, Choice("Class 𝒜, for domain 1", _CLASSES)] = "linear"
    class2: Annotated[str, Choice("Class ℬ, for domain 2", _CLASSES)] = "linear"


@dataclass(frozen=True)
class PredictSettings(FitSettings):
    method: Annotated[str, Choice("Method", _METHODS)] = RECOMMENDED


@dataclass(frozen=True)
class Predictions:
    study: Study
    settings: PredictSettings  # with the recommended method named
    values: NDArray[np.generic]

    @property
    def method(self) -> str:
        return self.settings.method

    def table(self) -> pd.DataFrame:
        """The user's rows in their order, with two more columns."""
        added = {
            f"predicted {self.study.roles.target}": self.values,
            "predicted from": self.study.predicted_from,
        }
        table = self.study.table.copy()
        for name, values in added.items():
            while name in table:
                name += " (new)"
            table[name] = values
        return table


class Analysis:
    def __init__(self, space: Workspace) -> None:
        self.space = space
        self._version = space.version
        self._studies = lru_cache(2)(lambda split: Study(space.table, space.roles, split))
        self._scoring: tuple[object, list[Comparison], Iterator[Comparison]] | None = None
        self._predictions: Predictions | None = None

    def study(self, settings: SetSettings) -> Study:
        space, split = self.space, None
        if space.split:
            # The labels leave a fifth of the rows, at least, to be scored.
            most = 2 * space.complete_rows // 5
            seed = settings.seed if isinstance(settings, FitSettings) else 0
            split = Split((min(settings.labels1, most), min(settings.labels2, most)), seed)
        if self._version != space.version:
            self._version, self._scoring, self._predictions = space.version, None, None
            self._studies.cache_clear()
        return self._studies(split)

    def comparisons(self, settings: FitSettings) -> Iterator[tuple[int, Comparison]]:
        """The number of folds done and the comparison so far; nothing if the sets are too small."""
        study = self._fittable(settings)
        if why_not_compared(study):
            return
        key = study, settings.class1, settings.class2
        if self._scoring is None or self._scoring[0] != key:
            # With labels in one domain only, every method is that domain's fit: equation (7).
            methods = COMPARED if all(study.labels) else COMPARED[:1]
            classes = settings.class1, settings.class2
            steps = compare(study.folds(), methods, *classes, crossed=study.split is None)
            self._scoring = key, [], steps
        _, done, steps = self._scoring
        for count in range(max(len(done), 1), FOLDS + 1):
            if len(done) < count:
                try:
                    done.append(next(steps))
                except Exception:
                    self._scoring = None  # a generator that has raised is spent
                    raise
            yield count, done[count - 1]

    def predictions(self, settings: PredictSettings) -> Predictions:
        study, kept = self._fittable(settings), self._predictions
        if settings.method == RECOMMENDED:
            scored = list(self.comparisons(settings))
            settings = replace(settings, method=scored[-1][1].choice if scored else COMPARED[0])
        if kept is None or kept.study is not study or kept.settings != settings:
            values = study.predict(settings.method, settings.class1, settings.class2)
            self._predictions = kept = Predictions(study, settings, values)
        return kept

    def _fittable(self, settings: SetSettings) -> Study:
        study = self.study(settings)
        if not any(study.labels):
            raise TableError(
                f"No row has both a value of {quoted(study.roles.target)} and a domain, so there "
                "is nothing to learn from."
            )
        if not study.pairs:
            raise TableError(
                "No row has both domains. Only such pairs show how the two relate, so add some: "
                "they need no label."
            )
        return study


def why_not_compared(study: Study) -> str:
    for domain, labels in enumerate(study.labels, 1):
        if 0 < labels < LEAST_LABELS:
            return (
                f"domain {domain} has {counted(labels, 'label')}, and scoring needs {LEAST_LABELS}"
            )
    pairs = len(study.hidden_rows) if study.split else study.pairs
    if pairs < LEAST_LABELS:
        return f"there are too few pairs ({pairs}), and scoring needs {LEAST_LABELS}"
    return ""

"""The results for a workspace at given settings. The latest are kept, since panels share them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Annotated

import pandas as pd

from mdreg_core import Model
from mdreg_core.evaluation.comparison import COMPARED, Comparison, compare
from mdreg_core.numerics.arrays import Array
from mdreg_widgets import theme
from mdreg_widgets.files.predictions import predicted_from, with_predictions
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.files.wording import counted, listed, quoted
from mdreg_widgets.kit import Choice, Seed, Steps
from mdreg_widgets.lessons.your_data.study import FOLDS, Hiding, Study
from mdreg_widgets.lessons.your_data.workspace import Workspace

RECOMMENDED = "recommended"
LEAST_LABELS = 10  # fewer give no standard error worth showing
_LABELS = (0, 10, 20, 30, 50, 75, 100, 150, 200, 500, 1000, 5000)
_CLASSES = {"auto": "Adaptive"}
_CLASSES |= {name: name.capitalize() for name in ("linear", "quadratic", "spline")}
_METHODS = {RECOMMENDED: "The recommended one"}
_METHODS |= {name: theme.style(name).name.capitalize() for name in COMPARED}


@dataclass(frozen=True)
class SetSettings:
    labels1: Annotated[int, Steps("Labels kept in domain 1", "L₁", _LABELS)] = 50
    labels2: Annotated[int, Steps("Labels kept in each other domain", "L₂", _LABELS)] = 50


@dataclass(frozen=True)
class FitSettings(SetSettings):
    seed: Annotated[int, Seed()] = 0
    class1: Annotated[str, Choice("Class 𝒜, for domain 1", _CLASSES)] = "auto"
    class2: Annotated[str, Choice("Class ℬ, for the others", _CLASSES)] = "auto"


@dataclass(frozen=True)
class PredictSettings(FitSettings):
    method: Annotated[str, Choice("Method", _METHODS)] = RECOMMENDED


@dataclass(frozen=True)
class Predictions:
    study: Study
    settings: PredictSettings  # with the recommended method named
    model: Model

    @property
    def method(self) -> str:
        return self.settings.method

    @cached_property
    def outputs(self) -> Array:
        """For each row a number, or each class's probability."""
        return self.study.rows.predict(self.model)

    @cached_property
    def sources(self) -> pd.Categorical[str]:
        return predicted_from(self.study.rows.shown, len(self.study.roles.blocks))

    def table(self) -> pd.DataFrame:
        study = self.study
        target = study.roles.target
        return with_predictions(study.table, target, self.outputs, self.sources, study.classes)


class Analysis:
    def __init__(self, space: Workspace) -> None:
        self.space = space
        self._version = space.version
        self._studies = lru_cache(2)(lambda hiding: Study(space.table, space.roles, hiding))
        self._scoring: tuple[object, list[Comparison], Iterator[Comparison]] | None = None
        self._predictions: Predictions | None = None

    def study(self, settings: SetSettings) -> Study:
        space, hiding = self.space, None
        if space.split:
            # The labels leave a fifth of the rows, at least, to be scored.
            blocks = len(space.roles.blocks)
            most = 4 * space.complete_rows // (5 * blocks)
            labels = [settings.labels1, *[settings.labels2] * (blocks - 1)]
            seed = settings.seed if isinstance(settings, FitSettings) else 0
            hiding = Hiding(tuple(min(count, most) for count in labels), seed)
        if self._version != space.version:
            self._version, self._scoring, self._predictions = space.version, None, None
            self._studies.cache_clear()
        return self._studies(hiding)

    def comparisons(self, settings: FitSettings) -> Iterator[tuple[int, Comparison]]:
        """The number of folds done and the comparison so far; nothing if the sets are too small."""
        study = self._fittable(settings)
        if why_not_compared(study):
            return
        key = study, settings.class1, settings.class2
        if self._scoring is None or self._scoring[0] != key:
            self._scoring = key, [], compare_methods(study, settings.class1, settings.class2)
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
            model = study.fit(settings.method, settings.class1, settings.class2)
            self._predictions = kept = Predictions(study, settings, model)
        return kept

    def _fittable(self, settings: FitSettings) -> Study:
        study = self.study(settings)
        blocks = study.roles.blocks
        if not labeled_blocks(study):
            raise TableError(
                f"No row has both a value of {quoted(study.roles.target)} and a domain, so there "
                "is nothing to learn from."
            )
        for first, second in needed_pairs(study):
            if not study.count(first, second):
                raise TableError(
                    f"No row has both domain {first + 1} ({listed(blocks[first])}) and domain "
                    f"{second + 1} ({listed(blocks[second])}). Only such pairs show how the two "
                    "relate, so add some: they need no label."
                )
        study.check_classes(settings.class1, settings.class2)
        return study


def compare_methods(
    study: Study, class1: str = "auto", class2: str = "auto"
) -> Iterator[Comparison]:
    # With labels in one domain only, every method is that domain's fit: equation (7).
    labeled = labeled_blocks(study)
    # "domain1" and "domain2" mean those two, so with other labeled domains they are left out.
    methods = COMPARED if labeled == [0, 1] else COMPARED[:-2] if labeled[1:] else COMPARED[:1]
    crossed, inputs = study.hiding is None, study.rows.scored_from(study.loss)
    return compare(
        study.folds(), methods, class1, class2, loss=study.loss, inputs=inputs, crossed=crossed
    )


def labeled_blocks(study: Study) -> list[int]:
    return [at for at in range(len(study.roles.blocks)) if study.count(at, labeled=True)]


def needed_pairs(study: Study) -> list[tuple[int, int]]:
    """The blocks that must occur together: each two with labels, or the only two."""
    return [(0, 1)] if len(study.roles.blocks) == 2 else [*combinations(labeled_blocks(study), 2)]


def why_not_compared(study: Study) -> str:
    needs = f"and scoring needs {LEAST_LABELS}"
    for block in labeled_blocks(study):
        if (labels := study.count(block, labeled=True)) < LEAST_LABELS:
            return f"domain {block + 1} has {counted(labels, 'label')}, {needs}"
    for pair in needed_pairs(study):
        if (pairs := len(study.hidden_rows) if study.hiding else study.count(*pair)) < LEAST_LABELS:
            return f"there are too few pairs ({pairs}), {needs}"
    return ""

"""The digits page's GRID panel, which exists when MDREG_LAB_GRID names a feature file."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Annotated

import numpy as np

from mdreg_core.digits import BOTH, ROWS, Outcome, Row
from mdreg_widgets import theme
from mdreg_widgets.files.grid.experiment import DOMAINS, Experiment, TooFewClipsError, prepare
from mdreg_widgets.files.grid.features import FLOOR_DB, Features, load
from mdreg_widgets.files.grid.table import PAPER_ACCURACY
from mdreg_widgets.kit import Panel, Scene, Seed, Steps, word
from mdreg_widgets.lessons.digits.figures import Bar, Column, accuracy_bars, confusion, examples
from mdreg_widgets.lessons.digits.rows import (
    BORROWED1,
    BORROWED2,
    row_name,
    row_style,
    table_summary,
)

EXAMPLES = 4
QUICK_PAIRS = 500  # Up to here the table is quick enough to show whole.
ALL = 100_000
LABEL_COUNTS = (0, 10, 20, 30, 50, 100, ALL)


@dataclass(frozen=True)
class Speech:
    audio_labels: Annotated[int, Steps("Audio labels", "L₁", LABEL_COUNTS, {ALL: "all"})] = ALL
    video_labels: Annotated[int, Steps("Video labels", "L₂", LABEL_COUNTS, {ALL: "all"})] = ALL
    speech_seed: Annotated[int, Seed()] = 0


@dataclass(frozen=True)
class _Prepared:
    """All that the panel needs, so that the clips themselves need not stay in memory."""

    experiment: Experiment | None
    description: str
    truth: list[int]
    columns: list[Column]


def speech_panels() -> list[Panel]:
    path = os.environ.get("MDREG_LAB_GRID")
    return [Panel("speech", Speech, partial(speech, path))] if path else []


def speech(path: str, settings: Speech) -> Iterator[Scene]:
    if not _prepared.cache_info().currsize:
        yield Scene(summary="Opening the feature file and fitting its PCA.", progress=0.02)
    prepared = _prepared(path, settings.speech_seed)
    experiment = prepared.experiment
    if experiment is None:
        clips = [examples("The first clips", prepared.truth, prepared.columns, 190)]
        yield Scene(clips, prepared.description)
        return
    split = experiment.split.first(
        min(settings.audio_labels, len(experiment.split.labeled1)),
        min(settings.video_labels, len(experiment.split.labeled2)),
    )
    if not len(split.labeled1) and not len(split.labeled2):
        yield Scene(summary="With no labels for audio or video there is nothing to fit.")
        return
    outcomes: dict[Row, Outcome] = {}
    for row, outcome in experiment.run(split):
        outcomes[row] = outcome
        if len(split.unlabeled) > QUICK_PAIRS and len(outcomes) < len(ROWS):
            yield _scene(prepared, outcomes, progress=len(outcomes) / len(ROWS))
    yield _scene(prepared, outcomes, progress=1.0)


def _name(row: Row) -> str:
    return theme.style(row.method).name if row.inputs == BOTH else row_name(row, DOMAINS)


def _scene(prepared: _Prepared, outcomes: dict[Row, Outcome], progress: float) -> Scene:
    bars = [
        Bar(
            _name(row),
            row_style(row),
            [outcomes[row]] if row in outcomes else [],
            stale=row not in outcomes and progress < 1,
        )
        for row in ROWS
    ]
    paper = {ROWS.index(row): accuracy for row, accuracy in PAPER_ACCURACY.items()}
    columns = [
        replace(
            column, read_as=outcomes[row].predicted[:EXAMPLES].tolist() if row in outcomes else []
        )
        for column, row in zip(prepared.columns, (BORROWED1, BORROWED2), strict=True)
    ]
    figures = [accuracy_bars("Labels from → tested on, then fused", bars, paper, height=290)]
    figures += [
        confusion(word(row_style(row), row_name(row, DOMAINS)), outcomes[row])
        for row in (BORROWED2, BORROWED1)
        if row in outcomes
    ][:1]
    strips = examples("Read with the other domain's labels", prepared.truth, columns, 190)
    return Scene(
        [*figures, replace(strips, min_width=640)],
        f"{table_summary(outcomes, DOMAINS)} {prepared.description}",
        progress=progress,
        numbers={_name(row): outcome.accuracy for row, outcome in outcomes.items()},
    )


@lru_cache(maxsize=1)
def _prepared(path: str, seed: int) -> _Prepared:
    features = load(path)
    try:
        experiment = prepare(features, seed)
    except TooFewClipsError as error:
        first = list(range(len(features.digit))[:EXAMPLES])
        return _Prepared(None, str(error), *_pictures(features, first))
    shown = experiment.split.test[:EXAMPLES].tolist()
    return _Prepared(experiment, experiment.description, *_pictures(features, shown))


def _pictures(features: Features, clips: list[int]) -> tuple[list[int], list[Column]]:
    spectrograms = 1 - features.spectrogram[clips, ::-1].astype(float) / FLOOR_DB
    lips = features.lips[clips].transpose(0, 2, 1, 3)
    strips = (lips.max() - lips.reshape(*lips.shape[:2], -1)) / max(int(np.ptp(lips)), 1)
    return features.digit[clips].tolist(), [
        Column("spectrogram", list(spectrograms), 2.0),
        Column("lips, eight frames", list(strips), 0.86 * strips.shape[2] / strips.shape[1]),
    ]

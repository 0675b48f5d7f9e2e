"""The three panels: the sets, the comparison and the predictions."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from mdreg_core.evaluation.comparison import COMPARED
from mdreg_widgets.files.problems import TableError
from mdreg_widgets.kit import Lesson, Panel, Scene
from mdreg_widgets.lessons.your_data import figures, sentences
from mdreg_widgets.lessons.your_data.analysis import (
    RECOMMENDED,
    Analysis,
    FitSettings,
    Predictions,
    PredictSettings,
    SetSettings,
    why_not_compared,
)
from mdreg_widgets.lessons.your_data.study import FOLDS, PAIRS

_KINDS = ("Labeled 1", "Labeled 2", "Pairs", "Complete", "One domain", "No domain")
_PREVIEW_ROWS = 7
_QUICK_CELLS = 50_000  # a smaller table is scored before a frame could be drawn


def sets_view(analysis: Analysis, settings: SetSettings) -> Iterator[Scene]:
    study = analysis.study(settings)
    shares = study.filled_shares()
    kinds = sorted({*range(PAIRS + 1), *shares})
    names, counts = [_KINDS[kind] for kind in kinds], [study.counts[kind] for kind in kinds]
    widths = len(study.roles.domain1), len(study.roles.domain2)
    yield Scene(
        [
            figures.pattern(names, [shares.get(kind) for kind in kinds], widths),
            figures.sizes(names, counts),
        ],
        sentences.about_sets(study, settings),
        numbers=dict(zip(names, counts, strict=True)),
    )


def comparison_view(analysis: Analysis, settings: FitSettings) -> Iterator[Scene]:
    study = analysis.study(settings)
    quick = study.table.size < _QUICK_CELLS and settings.class1 == settings.class2 == "linear"
    for done, result in analysis.comparisons(settings):
        if done < FOLDS and quick:
            continue
        finished = done == FOLDS
        yield Scene(
            figures.comparison(result, against_truth=study.split is not None),
            sentences.verdict(study, result) if finished else f"Scored {done} of {FOLDS} folds…",
            progress=done / FOLDS,
            numbers={"comparison": result},
        )
    if reason := why_not_compared(study):
        yield Scene(
            summary=f"These data cannot tell the methods apart: {reason}. "
            "Keep the default, minimax."
        )


def predictions_view(analysis: Analysis, settings: PredictSettings) -> Iterator[Scene]:
    study = analysis.study(settings)
    if study.table.size >= _QUICK_CELLS:
        yield Scene(summary="Predicting…", progress=0.0)
        for done, _ in analysis.comparisons(settings) if settings.method == RECOMMENDED else ():
            yield Scene(summary="Predicting…", progress=done / (FOLDS + 1))
    elif settings.method == RECOMMENDED:
        # The default method is the likely advice, so it stands in while the others are scored.
        likely = analysis.predictions(replace(settings, method=COMPARED[0]))
        yield replace(_predictions_scene(likely), progress=0.5)
    yield _predictions_scene(analysis.predictions(settings))


def _predictions_scene(predictions: Predictions) -> Scene:
    study = predictions.study
    target = study.table[study.roles.target]
    if study.split:
        rows = study.hidden_rows
        given = target.to_numpy()[rows]
        figure = figures.against_truth(
            given, predictions.values[rows], predictions.method, study.roles.classify
        )
    else:
        figure = figures.spread(predictions.values, predictions.method, study.roles.classify)
    first = slice(_PREVIEW_ROWS)
    preview = figures.preview(
        target.to_numpy()[first], predictions.values[first], study.predicted_from[first]
    )
    return Scene(
        [figure],
        sentences.about_predictions(predictions),
        tables=[preview],
        numbers={"predictions": predictions.values},
    )


def _worded(view: Callable[[Any], Iterator[Scene]], settings: Any) -> Iterator[Scene]:
    """A table that cannot be used is an answer to the user, not a failure of the page."""
    try:
        yield from view(settings)
    except TableError as error:
        yield Scene(summary=str(error))


def make_lesson(analysis: Analysis) -> Lesson:
    def panel(
        name: str, settings: type, view: Callable[..., Iterator[Scene]], *shown: str
    ) -> Panel:
        heaviest: dict[str, object] = {"labels1": 150, "labels2": 150}
        if settings is not SetSettings:
            heaviest |= {"class1": "auto", "class2": "auto"}
        worded = partial(_worded, partial(view, analysis))
        return Panel(name, settings, worded, shown=shown, heaviest=heaviest)

    return Lesson(
        "09_your_data",
        panel("sets", SetSettings, sets_view, "labels1", "labels2"),
        panel("comparison", FitSettings, comparison_view, "class1", "class2", "seed"),
        panel("predictions", PredictSettings, predictions_view, "method"),
    )

"""The panels: the sets, the comparison, the effects and the predictions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdreg_core import UnidentifiedError
from mdreg_core.evaluation.comparison import COMPARED
from mdreg_core.evaluation.effects import column_effects, domain_shares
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
from mdreg_widgets.lessons.your_data.study import FOLDS

_MOST_SETS = 12
_MOST_EFFECTS = 19
_PREVIEW_ROWS = 7
_QUICK_CELLS = 50_000  # a smaller table is scored before a frame could be drawn


def sets_view(analysis: Analysis, settings: SetSettings) -> Iterator[Scene]:
    study = analysis.study(settings)
    members, styles = defaultdict(list), {}
    for at, each in enumerate(study.sets):
        name = sentences.set_name(each, len(study.roles.blocks))
        name = name if at < _MOST_SETS or not each.used else "Other"
        members[name].append(each.rows)
        alone = figures.block_style(each.blocks[0]) if len(each.blocks) == 1 else "neutral"
        styles[name] = alone if each.labeled and each.used else "unlabeled"
    rows = {name: np.concatenate(parts) for name, parts in members.items()}
    counts = {name: len(each) for name, each in rows.items()}
    shares = [[*study.filled[at].mean(axis=0), study.labeled[at].mean()] for at in rows.values()]
    yield Scene(
        [
            figures.pattern(list(rows), np.array(shares), study.roles),
            figures.sizes(list(rows), list(counts.values()), list(styles.values())),
        ],
        sentences.about_sets(study, settings),
        numbers=counts,
    )


def comparison_view(analysis: Analysis, settings: FitSettings) -> Iterator[Scene]:
    study = analysis.study(settings)
    quick = study.table.size < _QUICK_CELLS and settings.class1 == settings.class2 == "linear"
    for done, result in analysis.comparisons(settings):
        if done < FOLDS and quick:
            continue
        finished = done == FOLDS
        yield Scene(
            figures.comparison(
                result, against_truth=bool(study.hiding), classify=study.roles.classify
            ),
            sentences.verdict(study, result) if finished else f"Scored {done} of {FOLDS} folds…",
            progress=done / FOLDS,
            numbers={"comparison": result},
        )
    if reason := why_not_compared(study):
        yield Scene(
            summary=f"These data cannot tell the methods apart: {reason}. "
            "Keep the default, minimax."
        )


def _fitted_view(
    draw: Callable[[Predictions], Scene], analysis: Analysis, settings: PredictSettings
) -> Iterator[Scene]:
    study = analysis.study(settings)
    if study.table.size >= _QUICK_CELLS:
        yield Scene(summary="Fitting…", progress=0.0)
        for done, _ in analysis.comparisons(settings) if settings.method == RECOMMENDED else ():
            yield Scene(summary="Fitting…", progress=done / (FOLDS + 1))
    elif settings.method == RECOMMENDED:
        # The default method is the likely advice, so it stands in while the others are scored.
        likely = analysis.predictions(replace(settings, method=COMPARED[0]))
        yield replace(scene := draw(likely), progress=0.5)
        if analysis.predictions(settings) is likely:
            yield scene
            return
    yield draw(analysis.predictions(settings))


def _effects_scene(predictions: Predictions) -> Scene:
    study, model = predictions.study, predictions.model
    sample = study.sample()
    shares = domain_shares(model, sample)
    effects = sorted(column_effects(model, sample), key=lambda each: -each.sizes.max())
    drawn = [each for each in effects[:_MOST_EFFECTS] if np.ptp(each.predictions, axis=0).any()]
    names = [str(study.encoding.names[each.column]) for each in drawn]
    return Scene(
        figures.effects(study.roles, shares, drawn, study.encoding, study.classes),
        sentences.about_effects(predictions, shares, names),
        numbers={"shares": shares, "effects": dict(zip(names, drawn, strict=True))},
    )


def _predictions_scene(predictions: Predictions) -> Scene:
    study, first = predictions.study, slice(_PREVIEW_ROWS)
    target, values = study.whole_target.to_numpy(), study.labels(predictions.outputs)
    style, classify = predictions.method, study.roles.classify
    if study.hiding:
        rows = study.hidden_rows
        figure = figures.against_truth(target[rows], values[rows], style, classify)
    else:
        figure = figures.spread(values, style, classify)
    classes = [] if study.classes is None else study.classes.tolist()
    sources = predictions.sources[first].tolist()
    return Scene(
        [figure],
        sentences.about_predictions(predictions),
        tables=[figures.preview(target[first], values[first], sources, classes)],
        numbers={"predictions": values},
    )


def _worded(view: Callable[[Any], Iterator[Scene]], settings: Any) -> Iterator[Scene]:
    """A table that cannot be used is an answer to the user, not a failure of the page."""
    try:
        yield from view(settings)
    except (TableError, UnidentifiedError) as error:
        yield Scene(summary=str(error))


def make_lesson(analysis: Analysis) -> Lesson:
    def panel(
        name: str, settings: type, view: Callable[..., Iterator[Scene]], *shown: str
    ) -> Panel:
        heaviest: dict[str, object] = {"labels1": 150, "labels2": 150}
        worded = partial(_worded, partial(view, analysis))
        return Panel(name, settings, worded, shown=shown, heaviest=heaviest)

    return Lesson(
        "09_your_data",
        panel("sets", SetSettings, sets_view, "labels1", "labels2"),
        panel("comparison", FitSettings, comparison_view, "class1", "class2", "seed"),
        panel("effects", PredictSettings, partial(_fitted_view, _effects_scene), "method"),
        panel("predictions", PredictSettings, partial(_fitted_view, _predictions_scene), "method"),
    )

"""The handwriting panels: Table 1, its confusion matrices, and fusion beside its rivals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mdreg_core.digits import BOTH, FUSION, TABLE_1, Outcome, Row
from mdreg_widgets import theme
from mdreg_widgets.kit import Choice, Scene, word
from mdreg_widgets.lessons.digits import trials
from mdreg_widgets.lessons.digits.figures import Bar, Column, accuracy_bars, confusion, examples
from mdreg_widgets.lessons.digits.rows import (
    BORROWED1,
    BORROWED2,
    EXAMPLES,
    FUSED,
    OWN1,
    OWN2,
    percent,
    row_name,
    row_style,
    table_summary,
)
from mdreg_widgets.lessons.digits.trials import Trial

SPLITS = 5
_AVERAGE = Row(BOTH, BOTH, "average")
COMPARED = {"borrowed": BORROWED2, "all-labels": Row(BOTH, (2,)), "fused": FUSED}


@dataclass(frozen=True)
class Comparison(Trial):
    compare: Annotated[
        str,
        Choice(
            "Compare with",
            {
                "borrowed": "view 1's labels, view 2 at test",
                "all-labels": "all labels, view 2 at test",
                "fused": "all labels, both views at test",
            },
        ),
    ] = "borrowed"


Draw = Callable[[dict[Row, Outcome], list[Row]], Scene]


def _refined(trial: Trial, rows: Sequence[Row], draw: Draw) -> Iterator[Scene]:
    """Draw the quick rows at once, and then bring the stale ones up to date one by one."""
    if reason := trials.obstacle(trial):
        yield Scene(summary=reason)
        return
    rows = [row for row in rows if trial.has_labels(row)]
    stale = [row for row in rows if not trials.is_quick(trial, row)]
    outcomes = {row: trials.latest[row] for row in stale if row in trials.latest}
    outcomes |= trials.outcomes(trial, [row for row in rows if row not in stale])
    while stale:
        scene = draw(outcomes, stale)
        summary = f"{scene.summary} Still fitting…"
        yield replace(scene, summary=summary, progress=1 / (1 + len(stale)))
        outcomes |= trials.outcomes(trial, [stale.pop(0)])
    yield draw({row: outcomes[row] for row in rows}, stale)


def table(trial: Trial) -> Iterator[Scene]:
    rows = (*TABLE_1, FUSED)

    def draw(outcomes: dict[Row, Outcome], stale: list[Row]) -> Scene:
        bars = [
            Bar(
                row_name(row, trial.names),
                row_style(row),
                [outcomes[row]] if row in outcomes else [],
                row in stale,
            )
            for row in rows
        ]
        fresh = {row: outcome for row, outcome in outcomes.items() if row not in stale}
        columns = [
            _column(trial.view1, trial.names[0], trial.seed, fresh.get(BORROWED1)),
            _column(trial.view2, trial.names[1], trial.seed, fresh.get(BORROWED2)),
        ]
        truth = trials.view(trial.view1)[1][trials.split(trial.seed).test[:EXAMPLES]].tolist()
        return Scene(
            [
                accuracy_bars("Labels from → tested on", bars),
                examples("Read with the other view's labels", truth, columns),
            ],
            table_summary(outcomes, trial.names, stale),
            numbers={row_name(row, trial.names): o.accuracy for row, o in fresh.items()},
        )

    return _refined(trial, rows, draw)


def _column(view: str, name: str, seed: int, outcome: Outcome | None) -> Column:
    """Pixels as the image that they are; any other view as a bar code of its features."""
    x = trials.view(view)[0]
    shown = x[trials.split(seed).test[:EXAMPLES]]
    read_as = outcome.predicted[:EXAMPLES].tolist() if outcome else []
    if view == "pixels":
        return Column(name, list(shown.reshape(-1, 16, 15) / x.max()), 0.8, read_as)
    ink = (shown - x.min(axis=0)) / np.ptp(x, axis=0)
    return Column(name, list(ink[:, None, :]), 2.4, read_as)


def mistakes(trial: Comparison) -> Iterator[Scene]:
    rows = (OWN2, COMPARED[trial.compare])

    def draw(outcomes: dict[Row, Outcome], stale: list[Row]) -> Scene:
        figures, sentences, numbers = [], [], {}
        for key, row in zip(("own", "compared"), rows, strict=True):
            name = word(row_style(row), row_name(row, trial.names))
            if row in stale:
                figures.append(confusion(f"{name}, fitting…", outcomes.get(row)))
                continue
            if row not in outcomes:
                figures.append(confusion(f"{name}: no labels", None))
                sentences.append(f"There are no labels for {name}.")
                continue
            counts = outcomes[row].confusion
            swaps = np.triu(counts + counts.T, 1)
            a, b = np.unravel_index(swaps.argmax(), swaps.shape)
            wrong = counts.sum() - counts.trace()
            figures.append(confusion(name, outcomes[row]))
            sentences.append(
                f"With {name}, {wrong} of {counts.sum()} digits are misread, and the commonest "
                f"mix-up is {a} with {b} ({swaps[a, b]} times)."
            )
            numbers[key] = counts
        return Scene(figures, " ".join(sentences), numbers=numbers)

    return _refined(trial, rows, draw)


def fusion(trial: Trial) -> Iterator[Scene]:
    if reason := trials.obstacle(trial):
        yield Scene(summary=reason)
        return
    if not trial.has_labels(FUSED):
        yield Scene(summary="One view has no labels, so there is only one classifier to use.")
        return
    outcomes: dict[Row, list[Outcome]] = {row: [] for row in (*FUSION, OWN1, OWN2)}
    # One quick row first, so that a slider gets an answer; then each split's rows in one pass.
    steps = [(0, [_AVERAGE]), (0, [row for row in outcomes if row != _AVERAGE])]
    steps += [(draw, list(outcomes)) for draw in range(1, SPLITS)]
    if not trial.is_linear:
        yield replace(_fusion_scene(trial, outcomes), progress=0.0)
    for done, (draw, rows) in enumerate(steps, 1):
        # Each press of "Draw again" brings splits that are all new.
        found = trials.outcomes(replace(trial, seed=SPLITS * trial.seed + draw), rows)
        for row, outcome in found.items():
            outcomes[row].append(outcome)
        yield replace(_fusion_scene(trial, outcomes), progress=done / len(steps))


def _fusion_scene(trial: Trial, outcomes: dict[Row, list[Outcome]]) -> Scene:
    alone = {OWN1: f"{trial.names[0]} alone", OWN2: f"{trial.names[1]} alone"}
    bars = [
        Bar(
            alone.get(row, theme.style(row.method).name),
            row_style(row),
            list(found) or ([trials.latest[row]] if row in trials.latest else []),
            stale=not found,
        )
        for row, found in outcomes.items()
    ]
    scores = {row_style(r): np.array([o.accuracy for o in found]) for r, found in outcomes.items()}
    summary = "Fitting each method on the first split…"
    if splits := min(map(len, scores.values())):
        mean = {style: percent(values.mean()) for style, values in scores.items()}
        lead = scores["minimax"][:splits] - scores["average"][:splits]
        summary = (
            f"{word('minimax', 'Minimax')} (the regularised estimate) reads {mean['minimax']} "
            "of the digits and the "
            f"{word('average')} {mean['average']}. Of {splits} random splits, minimax wins "
            f"{np.sum(lead > 0)} and loses {np.sum(lead < 0)}. "
            f"The {word('plug-in')} formula reads {mean['plug-in']}."
        )
    return Scene(
        [accuracy_bars("Both views at test time", bars, height=290)], summary, numbers=scores
    )

"""The playground's top row: one draw of the three sets, the fits to it, and their risks."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from mdreg_core import Model, fit
from mdreg_core.fitting import fit_each
from mdreg_core.numerics.arrays import Array
from mdreg_core.population.exact import Additive
from mdreg_core.sets import lone_domain
from mdreg_widgets.kit import Scene, number, word
from mdreg_widgets.lessons.playground import figures
from mdreg_widgets.lessons.playground.setup import (
    CONSTANTS,
    IMPUTE_AS_MINIMAX,
    MANY,
    DrawSettings,
    Predictor,
    Setup,
)
from mdreg_widgets.lessons.scenarios import EQUATIONS

_MEANINGS = {
    "fusion": "Both domains have labels, and both are seen at test time",
    "single-domain training": "X{unlabeled} is seen but has no labels, so minimax ignores it",
    "side information": "X{absent} is absent at test time, but its labels can still help",
    "cross-modality": "Only X{present} has labels, and only X{present} is seen at test time",
    "shared representation": "Only X{absent} has labels, and only X{present} is seen at test time",
}


def draw_view(settings: DrawSettings) -> Iterator[Scene]:
    if settings.scenario is None:
        yield Scene(
            summary="With no labels there is nothing to fit: the pairs relate X₁ to X₂, "
            "but nothing relates either to Y. Raise L₁ or L₂."
        )
        return
    world, population = settings.world, settings.population
    sets = world.sample(*settings.labels, settings.pairs, settings.seed)
    present = lone_domain(settings.inputs)

    methods = sorted({"domain1", "domain2", *(p.method for p in settings.predictors)})
    models = fit_each(sets, methods, *settings.classes)
    fits = {
        p: _from(fit(sets, p.method, *CONSTANTS) if p.constant else models[p.method], present)
        for p in settings.predictors
    }

    # Many features are drawn along the one direction that Y depends on.
    direction = np.full(world.features, world.features**-0.5)
    line = np.outer(figures.X_GRID, direction).squeeze()
    charts, wide = [], world.features > 1
    for domain, (x, y) in enumerate(sets.labeled):
        oracle = population.conditional(world.regression, "x2" if domain else "x1")
        curves = {("oracle", "" if domain == present else "oracle"): oracle(line)}
        if domain == present:
            curves |= {(p.style, p.name.split(", ")[-1]): fits[p](line) for p in settings.drawn}
        elif len(y):
            own = f"domain{domain + 1}"
            curves[own, "fit"] = _from(models[own], domain)(line)
        charts.append(figures.labeled_set(domain, x @ direction, y, curves, present, wide))
    nodes = (np.outer(x, direction) for x in np.meshgrid(figures.X_GRID, figures.X_GRID))
    surface = models["minimax"].predict(*nodes).reshape(len(line), -1)
    u1, u2 = (x @ direction for x in sets.unlabeled)
    charts.append(figures.pairs(u1, u2, surface, wide))

    def scene(scores: dict[Predictor, dict[str, float]], verdict: str, progress: float) -> Scene:
        rows = {word(p.style, p.name): score for p, score in scores.items()}
        return Scene(
            charts,
            f"{_scenario(settings)} {verdict}",
            tables=[figures.risk_table("Fitted to this draw", rows, "estimated")],
            progress=progress,
            numbers={p.style: score for p, score in scores.items()},
        )

    if settings.is_wide:
        yield scene({p: {} for p in fits}, "Scoring the fits…", 0.5)
    scores = {p: settings.risks(function) for p, function in fits.items()}
    minimax, *rivals = settings.predictors
    best = min((p for p in rivals if p.method != minimax.method), key=lambda p: scores[p]["mse"])
    verdict = (
        f"In this draw, {word('minimax')} has MSE {number(scores[minimax]['mse'])} and its best "
        f"rival, {word(best.style, best.name)}, has {number(scores[best]['mse'])}."
    )
    yield scene(scores, verdict + _notes(settings), 1.0)


def _from(model: Model, present: int | None) -> Callable[..., Array]:
    """A model's prediction as a function of the domains that are present."""
    if present is None:
        return Additive(model.phi, model.psi)  # far quicker to integrate than `predict`
    return partial(model.predict, None) if present else model.predict


def _scenario(setup: Setup) -> str:
    name, present = str(setup.scenario), lone_domain(setup.inputs) or 0
    meaning = _MEANINGS[name].format(
        present="₁₂"[present], absent="₂₁"[present], unlabeled="₁₂"[bool(setup.labels1)]
    )
    return f"{word('you', name.capitalize())} {meaning}: equation ({EQUATIONS[name]})."


def _notes(setup: Setup) -> str:
    """Why two rows agree, or a control has no effect."""
    if setup.shape == "many" and (setup.target, *setup.classes) != (
        "linear",
        setup.class1,
        setup.class2,
    ):
        return f" With {MANY} features, the target and any curved class are held at linear."
    if IMPUTE_AS_MINIMAX in setup.predictors:
        absent = int(setup.inputs == "x1")
        return f" As {'𝒜ℬ'[absent]} is {setup.classes[absent]}, imputing gives ξ* itself."
    if setup.scenario in ("cross-modality", "single-domain training"):
        return " With known moments they are the same; only their estimation differs."
    return ""

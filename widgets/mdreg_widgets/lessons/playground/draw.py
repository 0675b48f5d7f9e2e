"""The playground's top row: one draw of the three sets, the fits to it, and their risks."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from mdreg_core import Model, TrainingSets, fit
from mdreg_core.classes import ADAPTIVE
from mdreg_core.fitting import fit_each
from mdreg_core.population.exact import Additive
from mdreg_core.population.own_methods import Predict
from mdreg_core.sets import Inputs, lone_domain
from mdreg_widgets import theme
from mdreg_widgets.figures import Figure
from mdreg_widgets.kit import Scene, number, word
from mdreg_widgets.lessons.playground import figures
from mdreg_widgets.lessons.playground.contenders import (
    IMPUTE_AS_MINIMAX,
    ORACLE,
    Contender,
    Own,
    library,
)
from mdreg_widgets.lessons.playground.settings import DrawSettings
from mdreg_widgets.lessons.playground.setup import CONSTANTS, MANY, Setup
from mdreg_widgets.lessons.scenarios import EQUATIONS

_MEANINGS = {
    "fusion": "Both domains have labels, and both are seen at test time",
    "single-domain training": "X{unlabeled} is seen but has no labels, so minimax ignores it",
    "side information": "X{absent} is absent at test time, but its labels can still help",
    "cross-modality": "Only X{present} has labels, and only X{present} is seen at test time",
    "shared representation": "Only X{absent} has labels, and only X{present} is seen at test time",
}
_UNUSED_SLIDER = {
    "cross-modality": " L₂ is held at 0.",
    "shared-representation": " L₁ is held at 0.",
}


def draw_view(settings: DrawSettings, own: tuple[Own, ...]) -> Iterator[Scene]:
    setup = settings.setup(own)
    if setup.scenario is None:
        count = {"cross-modality": "L₁", "shared-representation": "L₂"}.get(settings.inputs)
        yield Scene(
            summary="With no labels there is nothing to fit: the pairs relate X₁ to X₂, "
            f"but nothing relates either to Y. Raise {count or 'L₁ or L₂'}."
        )
        return
    sets = setup.world.sample(*setup.labels, setup.pairs, settings.seed)
    ours = [c for c in setup.contenders if c not in own]
    methods = sorted({"domain1", "domain2", *(c.method for c in ours)})
    models, present = fit_each(sets, methods, *setup.classes), lone_domain(setup.inputs)
    fits = {
        c: _from(fit(sets, c.method, *CONSTANTS) if c.constant else models[c.method], present)
        for c in ours
    }
    scores: dict[Contender, dict[str, float]] = {c: {} for c in setup.contenders}
    for contender in own:
        if found := setup.own_fit(contender, settings.seed):
            fits[contender], scores[contender] = found
    charts = _charts(setup, sets, models, fits)

    def scene(verdict: str, progress: float) -> Scene:
        return Scene(
            charts,
            f"{_scenario(setup)}{_UNUSED_SLIDER.get(settings.inputs, '')} {verdict}",
            tables=[figures.risk_table("Fitted to this draw", scores, "estimated")],
            progress=progress,
            numbers={c.key: score for c, score in scores.items()},
        )

    if setup.is_wide:
        yield scene("Scoring the fits…", 0.5)
    scores |= {c: setup.risks(fits[c]) for c in ours}
    minimax, *rivals = ours
    if own:
        yield scene(_own_verdict(scores, minimax, own, setup.inputs), 1.0)
        return
    best = min((c for c in rivals if c.method != minimax.method), key=lambda c: scores[c]["mse"])
    verdict = (
        f"In this draw, regularised {word('minimax')} has MSE {number(scores[minimax]['mse'])} "
        f"and its best rival, {best.word}, has {number(scores[best]['mse'])}."
    )
    yield scene(verdict + _notes(setup), 1.0)


def _charts(
    setup: Setup, sets: TrainingSets, models: dict[str, Model], fits: dict[Contender, Predict]
) -> list[Figure]:
    world, present = setup.world, lone_domain(setup.inputs)
    # Many features are drawn along the one direction that Y depends on.
    direction = np.full(world.features, world.features**-0.5)
    line = np.outer(figures.X_GRID, direction).squeeze()
    charts, wide = [], world.features > 1
    for domain, (x, y) in enumerate(sets.labeled):
        oracle = setup.population.conditional(world.regression, "x2" if domain else "x1")
        curves = {ORACLE: oracle(line)}
        if domain == present:
            curves |= {c: fits[c](line).ravel() for c in setup.drawn if c in fits}
        elif len(y):
            method = f"domain{domain + 1}"
            curves[library(method, theme.style(method).name)] = _from(models[method], domain)(line)
        charts.append(figures.labeled_set(domain, x @ direction, y, curves, present, wide))
    nodes = (np.outer(x, direction) for x in np.meshgrid(figures.X_GRID, figures.X_GRID))
    surface = models["minimax"].predict(*nodes).reshape(len(line), -1)
    u1, u2 = (x @ direction for x in sets.unlabeled)
    return [*charts, figures.pairs(u1, u2, surface, wide)]


def _own_verdict(
    scores: dict[Contender, dict[str, float]],
    minimax: Contender,
    own: Sequence[Own],
    inputs: Inputs,
) -> str:
    """By the risk that the theorem for these inputs is about."""
    risk, name = ("mse", "MSE") if inputs == "both" else ("regret", "regret")
    found = [
        f"{c.word} has {name} {number(scores[c][risk])} "
        f"({number(scores[c]['worst ' + risk])} at worst)"
        for c in (*own, minimax)
        if scores[c]
    ]
    return f"In this draw, {'; '.join(found)}." + "".join(c.failure for c in own if not scores[c])


def _from(model: Model, present: int | None) -> Predict:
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
    as_chosen = setup.target == "linear" and setup.classes == (setup.class1, setup.class2)
    if setup.shape == "many" and not as_chosen:
        return f" With {MANY} features, the target and any curved class are held at linear."
    if ADAPTIVE in setup.classes:
        return " For worst cases and known moments, the adaptive class counts as all functions."
    if IMPUTE_AS_MINIMAX in setup.contenders:
        absent = int(setup.inputs == "x1")
        return f" As {'𝒜ℬ'[absent]} is {setup.classes[absent]}, imputing gives ξ* itself."
    if setup.scenario in ("cross-modality", "single-domain training"):
        return " With known moments they are the same; only their estimation differs."
    return ""

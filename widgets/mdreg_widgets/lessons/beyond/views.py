"""The settings of each panel, and its view."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from mdreg_widgets.files.wording import joined
from mdreg_widgets.kit import Choice, Lesson, Panel, Scene, Slider, Toggle, number, word
from mdreg_widgets.lessons.beyond import figures, patterns
from mdreg_widgets.lessons.beyond.figures import COLUMNS, Entrant
from mdreg_widgets.lessons.beyond.patterns import DOMAINS, Columns, Pattern, Y
from mdreg_widgets.lessons.beyond.signs import Signs

# Each switch, and the columns of its set. A name lists them, with domains counted from 1.
SETS: dict[str, Columns] = {
    "set1y": (0, Y),
    "set2y": (1, Y),
    "set3y": (2, Y),
    "set12": (0, 1),
    "set13": (0, 2),
    "set23": (1, 2),
    "set12y": (0, 1, Y),
    "set13y": (0, 2, Y),
    "set123": (0, 1, 2),
}
_RIVALS = {
    "bet": ("Bet on one world", Entrant("bet", "you")),
    "least-squares": ("Least squares, (1 + ρ*)/2", Entrant("least squares", "plug-in")),
    "average": ("Average two classifiers", Entrant("average", "average")),
    "product": ("Multiply two classifiers", Entrant("product", "sum")),
}
_MINIMAX, _ORACLE = Entrant("minimax", "minimax"), Entrant("oracle", "oracle")
_ONE, _AVERAGE = Entrant("one domain", "domain1"), Entrant("average", "average")


def _switch(name: str) -> Toggle:
    return Toggle(f"({', '.join(COLUMNS[i] for i in SETS[name])})")


@dataclass(frozen=True)
class PatternSettings:
    set1y: Annotated[bool, _switch("set1y")] = True
    set2y: Annotated[bool, _switch("set2y")] = True
    set3y: Annotated[bool, _switch("set3y")] = True
    set12: Annotated[bool, _switch("set12")] = True
    set13: Annotated[bool, _switch("set13")] = True
    set23: Annotated[bool, _switch("set23")] = True
    set12y: Annotated[bool, _switch("set12y")] = False
    set13y: Annotated[bool, _switch("set13y")] = False
    set123: Annotated[bool, _switch("set123")] = False
    r: Annotated[float, Slider("Dependence", "r", 0.0, 0.9, 0.05)] = 0.5


def pattern_view(settings: PatternSettings) -> Scene:
    switches = {columns: getattr(settings, name) for name, columns in SETS.items()}
    pattern = Pattern([columns for columns, on in switches.items() if on])
    covariance = patterns.covariance(settings.r)
    charts = [figures.sets(switches), figures.moments(pattern, covariance)]
    if not pattern.labeled:
        return Scene(charts, "No set shows y, so there is nothing to fit. Switch one on.")

    alone = [patterns.projection(covariance, (domain,)) for domain in pattern.labeled]
    weights = {
        _ONE: alone[0],
        _AVERAGE: np.mean(alone, axis=0),
        _MINIMAX: patterns.projection(covariance, pattern.usable),
    }
    mse = {entrant: patterns.mse(covariance, w) for entrant, w in weights.items()}
    unpaired = pattern.unpaired(pattern.labeled)
    causes = [f"{_named((d,))} has no label" for d in DOMAINS if d not in pattern.labeled]
    causes += [f"no set shows both {_named(pair)}" for pair in unpaired]
    cause = "; ".join(causes) or "every covariance is known"
    unknown = ", but your sets cannot show that" if unpaired else ""
    summary = (
        f"{cause[0].upper()}{cause[1:]}. So {word('minimax')} uses {_named(pattern.usable)}, and "
        f"has MSE {number(mse[_MINIMAX])}. The {word('average')} of the labeled domains' own fits "
        f"has {number(mse[_AVERAGE])}{unknown}."
    )
    numbers = {"mse": {entrant.name: value for entrant, value in mse.items()}}
    return Scene([*charts, figures.errors(mse)], summary, numbers=numbers)


def _named(domains: Columns) -> str:
    return joined([COLUMNS[domain].upper() for domain in domains])


@dataclass(frozen=True)
class SignSettings:
    t: Annotated[float, Slider("Hidden moment", "t", *figures.HIDDEN_RANGE, 0.01)] = 0.1
    rival: Annotated[str, Choice("Rival", {key: text for key, (text, _) in _RIVALS.items()})] = (
        "bet"
    )
    mean: Annotated[float, Slider("Mean of Y", "m", 0.0, 0.3, 0.05)] = 0.0


def signs_view(settings: SignSettings) -> Scene:
    signs, (_, rival) = Signs(settings.mean), _RIVALS[settings.rival]
    t, worlds = float(np.clip(settings.t, *signs.possible)), np.linspace(*signs.possible, 81)
    predicted = {_MINIMAX: signs.minimax(), rival: signs.rival(settings.rival)}
    curves = {entrant: signs.log_loss(chances, worlds) for entrant, chances in predicted.items()}
    curves[_ORACLE] = signs.log_loss(signs.oracle(worlds), worlds)
    loss = {entrant: float(signs.log_loss(chances, t)) for entrant, chances in predicted.items()}

    held = "" if t == settings.t else f"No world has t = {number(settings.t)}, so t is held. "
    name = f"bet on t = {number(signs.bet)}" if settings.rival == "bet" else rival.name
    worst = float(curves[rival].max())
    summary = (
        f"{held}{word('minimax', 'Minimax')} has log loss {number(loss[_MINIMAX], 3)} in every "
        f"world. The rival, {word(rival.style, name)}, has {number(loss[rival], 3)} at "
        f"t = {number(t)}, and {number(worst, 3)} in its worst world."
    )
    return Scene(
        [figures.chances(signs.oracle(t), predicted), figures.losses(worlds, curves, t)],
        summary,
        feasible={"t": signs.possible},
        numbers={
            "loss": {"minimax": loss[_MINIMAX], "rival": loss[rival], "rival's worst": worst},
            "chances": {entrant.name: chances for entrant, chances in predicted.items()},
            "curves": {entrant.name: values for entrant, values in curves.items()},
        },
    )


LESSON = Lesson(
    "10_beyond",
    Panel("pattern", PatternSettings, pattern_view, shown=list(SETS)),
    Panel("signs", SignSettings, signs_view),
)

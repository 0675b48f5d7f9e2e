"""The playground's two panels, and how a student's methods join them."""

from dataclasses import asdict, replace
from functools import partial

from mdreg_core import METHODS
from mdreg_core.population.own_methods import OwnMethod, by_name, train
from mdreg_widgets.kit import Lesson, Page, Panel, Scene
from mdreg_widgets.lessons.playground.contenders import Own
from mdreg_widgets.lessons.playground.curves import curves_view
from mdreg_widgets.lessons.playground.draw import draw_view
from mdreg_widgets.lessons.playground.settings import CurveSettings, DrawSettings

_HEAVIEST = {
    "shape": "curved",
    "target": "wavy",
    "r": 0.95,
    "labels1": 1000,
    "labels2": 1000,
    "pairs": 2000,
    "class1": "nonparametric",
    "class2": "nonparametric",
    "inputs": "x1",
}
_OWN_STYLES = ("you", "plug-in-ls", "nature")  # No method of the library has these here.


def _lesson(own: tuple[Own, ...]) -> Lesson:
    return Lesson(
        "playground",
        Panel("draw", DrawSettings, partial(draw_view, own=own), heaviest=_HEAVIEST),
        Panel("curves", CurveSettings, partial(curves_view, own=own), heaviest=_HEAVIEST),
    )


LESSON = _lesson(())


def compare_with(page: Page, *methods: OwnMethod, **named: OwnMethod) -> Scene:
    """Put your methods in the page's curves and tables, in place of any that were there.

    A method is a function from ``TrainingSets`` to a predictor ``(x1, x2) -> y``, or a
    scikit-learn estimator. Returns the table of the present draw.
    """
    found = by_name(methods) | named
    if len(found) > len(_OWN_STYLES):
        raise ValueError(f"The charts hold {len(_OWN_STYLES)} of your methods, not {len(found)}.")
    if taken := found.keys() & {*METHODS, "oracle", "mean"}:
        raise ValueError(f"The page has a method called {taken.pop()!r}. Give yours another name.")

    # A trial, so that a mistake is raised in the student's cell, with its traceback.
    settings = page.settings("draw")
    if (setup := settings.setup()).scenario:
        sets = setup.world.sample(*setup.labels, setup.pairs, settings.seed)
        for method in found.values():
            setup.population.mse(train(method, sets, setup.inputs), setup.inputs)

    entries = zip(found.items(), _OWN_STYLES, strict=False)
    page.lesson = _lesson(
        tuple(Own(key, "", style, key, function=f) for (key, f), style in entries)
    )
    scene = page.lesson.panels["draw"].scene(**asdict(settings))
    page.refresh()
    return replace(scene, figures=())

"""The page kit: controls → frozen settings → a view → a scene → the page."""

from mdreg_widgets.figures.words import number, word
from mdreg_widgets.kit.controls import Choice, Seed, Slider, Steps, Toggle
from mdreg_widgets.kit.host import Host
from mdreg_widgets.kit.lesson import Lesson, Panel, Scene
from mdreg_widgets.kit.page import Page
from mdreg_widgets.kit.prose import Task

__all__ = [
    "Choice",
    "Host",
    "Lesson",
    "Page",
    "Panel",
    "Scene",
    "Seed",
    "Slider",
    "Steps",
    "Task",
    "Toggle",
    "number",
    "word",
]

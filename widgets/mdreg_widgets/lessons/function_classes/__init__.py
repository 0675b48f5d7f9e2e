"""Lesson 4: the innovation of domain 2, the choice of both classes, and what no classes reach."""

from mdreg_widgets.lessons.function_classes.views import LESSON

__all__ = ["LESSON"]

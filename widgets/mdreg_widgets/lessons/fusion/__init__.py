"""Lesson 2: the weights that fuse two predictions, from three correlations."""

from mdreg_widgets.lessons.fusion.views import LESSON

__all__ = ["LESSON"]

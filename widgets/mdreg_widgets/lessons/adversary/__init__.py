"""Lesson 3: the worlds that the three data sets cannot tell apart, and Theorem 1."""

from mdreg_widgets.lessons.adversary.views import LESSON

__all__ = ["LESSON"]

"""Lesson 7: what the pairs are worth when labels or inputs are missing."""

from mdreg_widgets.lessons.missing_labels.views import LESSON

__all__ = ["LESSON"]

"""Lesson 5: equation (8) with estimated moments, against its regularised and naive rivals."""

from mdreg_widgets.lessons.few_labels.views import LESSON

__all__ = ["LESSON"]

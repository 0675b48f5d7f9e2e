"""Lesson 1: the three sets, why they cannot be joined, and what one labeled set can tell."""

from mdreg_widgets.lessons.three_datasets.views import LESSON

__all__ = ["LESSON"]

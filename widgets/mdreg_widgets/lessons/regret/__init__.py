"""Lesson 6: predicting from one domain by averaging the fused surface, which is Theorem 2."""

from mdreg_widgets.lessons.regret.views import LESSON

__all__ = ["LESSON"]

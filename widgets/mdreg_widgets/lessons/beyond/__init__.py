"""Lesson 10: any pattern of sets, and minimax probabilities. Neither is in the paper."""

from mdreg_widgets.lessons.beyond.views import LESSON

__all__ = ["LESSON"]

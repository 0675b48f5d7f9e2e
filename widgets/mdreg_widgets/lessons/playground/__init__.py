"""The playground: every control of the course on one screen."""

from mdreg_widgets.lessons.playground.board import LESSON, compare_with

__all__ = ["LESSON", "compare_with"]

"""Lesson 4's table follows the one list of classes."""

import subprocess
import sys

SCRIPT = """
import mdreg_core
mdreg_core.CLASSES["twin-of-cubic"] = mdreg_core.CLASSES["cubic"]
from mdreg_widgets.lessons.function_classes import LESSON
scene = LESSON.panels["classes"].scene(table_class1="twin-of-cubic")
table, names = scene.numbers["table"], list(scene.figures[0].x.names.values())
assert names == ["const.", "linear", "quadr.", "cubic", "spline", "all", "twin"], names
assert table.shape == (7, 7) and abs(table[6] - table[3]).max() < 1e-9
print(scene.summary)
"""


def test_an_added_class_gets_its_own_row_column_and_label():
    summary = subprocess.check_output([sys.executable, "-c", SCRIPT], encoding="utf-8")
    assert "With all functions in both domains, minimax has 0.25," in summary

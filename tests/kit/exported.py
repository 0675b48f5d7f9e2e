"""Reads a scene's CSV back, as a student's program would."""

import csv
import io

from mdreg_widgets.kit.export import export


def records(scene):
    return list(csv.DictReader(io.StringIO(export([scene], "csv").decode("utf-8-sig"))))

"""The scheduler of Monte Carlo rounds."""

from itertools import count

import numpy as np
import pytest

from mdreg_core import Curve
from mdreg_widgets.lessons import rounds
from mdreg_widgets.lessons.rounds import Rounds, together


@pytest.fixture(autouse=True)
def every_round_is_slow(monkeypatch):
    monkeypatch.setattr(rounds, "perf_counter", count().__next__)


def seeds(*repeats):
    """Rounds in which each repeat's value is its round's seed."""
    return Rounds(lambda n, seed: {"a": Curve(np.full((1, n), seed))}, repeats)


def test_rounds_add_up_and_keep_their_place():
    work = seeds(1, 2, 1)
    assert next(iter(work))[1] == 0.25
    found = [(curves["a"].samples[0].tolist(), progress) for curves, progress in work]
    assert found == [([0], 0.25), ([0, 1, 1], 0.75), ([0, 1, 1, 2], 1)]
    assert [progress for _, progress in work] == [1]


def test_the_part_most_behind_goes_next():
    frames = together([seeds(3, 1), seeds(1, 1, 2)])
    sizes = [[part["a"].samples.size for part in parts] for parts, _ in frames]
    assert sizes == [[3, 1], [3, 2], [3, 4], [4, 4]]


def test_empty_parts_are_shown_only_on_request():
    frames = together([seeds(2), seeds(2)], allow_empty=True)
    assert [[bool(part) for part in parts] for parts, _ in frames][-2:] == [
        [True, False],
        [True] * 2,
    ]


def test_two_panels_can_share_one():
    work = seeds(1, 1)
    waiting = iter(work)
    next(waiting)
    list(work)
    assert [progress for _, progress in waiting] == [1]

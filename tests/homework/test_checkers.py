"""Each solution passes, and each usual mistake fails with its own hint."""

import re

import numpy as np
import pytest

from homework.mistakes import MISTAKES, VARIANTS
from mdreg_widgets.homework import check
from pages.notebook import cells

SEEDS = range(3)
SOLUTIONS = dict(
    enumerate(
        (
            cell.source
            for cell in cells("homework_solutions")
            if re.match(r'def .*\n +"""', cell.source)
        ),
        start=1,
    )
)


def solution(exercise, old="", new=""):
    assert old in SOLUTIONS[exercise]
    defined = {}
    exec(SOLUTIONS[exercise].replace(old, new), {"np": np}, defined)
    (function,) = defined.values()
    return function


@pytest.mark.parametrize(("exercise", "old", "new"), [(n, "", "") for n in SOLUTIONS] + VARIANTS)
def test_a_sound_solution_passes(exercise, old, new):
    for seed in SEEDS:
        report = check(exercise, solution(exercise, old, new), seed=seed)
        assert report.stage == "passed", report


@pytest.mark.parametrize(("exercise", "old", "new", "words"), MISTAKES)
def test_a_usual_mistake_gets_its_hint(exercise, old, new, words):
    for seed in SEEDS:
        report = check(exercise, solution(exercise, old, new), seed=seed)
        assert not report
        assert words in report.hint, report


@pytest.mark.parametrize(
    ("exercise", "result", "stage"),
    [
        *((n, None, "type") for n in SOLUTIONS),
        *((n, "0.5", "type") for n in SOLUTIONS),
        (1, [[1.0], [1.0, 2.0]], "type"),
        (4, 1j, "type"),
        (5, (1.0, 2.0), "type"),
        *((n, np.zeros((7, 9)), "shape") for n in (1, 2, 3, 4, 6, 7, 8, 9)),
        (5, (0.0, 0.0, 0.0), "shape"),
        (1, np.full(40, np.nan), "value"),
        (2, np.full((2, 2, 2), np.nan), "value"),
        (4, np.inf, "value"),
        (6, (np.nan, 1.0), "value"),
        (6, (-8.0, 10.0), "value"),
    ],
)
def test_type_shape_and_value_are_checked_apart(exercise, result, stage):
    assert check(exercise, lambda *_: result, seed=0).stage == stage


def test_an_error_is_reported_as_text_with_its_line():
    def broken(r):
        raise KeyError("<b>")

    report = check(6, broken)
    assert report.stage == "runs"
    assert 'KeyError at “raise KeyError("<b>")”' in repr(report)
    assert "&lt;b&gt;" in report._repr_html_()


@pytest.mark.parametrize("exercise", SOLUTIONS)
def test_inputs_are_fresh_unless_seeded(exercise):
    def inputs(**options):
        seen, function = [], solution(exercise)
        check(exercise, lambda *given: seen.append(repr(given)) or function(*given), **options)
        return seen

    assert inputs() != inputs()
    assert inputs(seed=1) == inputs(seed=1)


@pytest.mark.parametrize(("exercise", "result"), [(1, np.zeros(40)), (3, np.zeros(3)), (4, 0.0)])
def test_a_report_does_not_quote_the_answer(exercise, result):
    first, second = (repr(check(exercise, lambda *_: result, seed=seed)) for seed in (0, 1))
    assert first == second


def test_a_wrong_call_names_its_cause():
    with pytest.raises(ValueError, match="1 to 9, not 10"):
        check(10, print)
    with pytest.raises(ValueError, match="function itself"):
        check(6, (-0.5, 1.0))

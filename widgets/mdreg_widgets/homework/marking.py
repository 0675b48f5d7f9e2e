"""Runs a student's function on an exercise's cases, and finds the first thing that is wrong."""

import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.numerics.arrays import Array
from mdreg_widgets.homework.report import Report

Shape = tuple[int, ...]


class Mistake(Exception):
    """What is wrong with an answer. Neither part gives the right answer away."""

    def __init__(self, finding: str, hint: str = "", stage: str = "value") -> None:
        self.finding, self.hint, self.stage = finding, hint, stage


@dataclass(frozen=True)
class Case:
    """One call. `judge` gets an array for each of `returns`, and raises `Mistake` to object."""

    about: str
    arguments: Sequence[Any]
    returns: Mapping[str, Shape]
    judge: Callable[..., None]
    _: KW_ONLY
    hint_for_error: Callable[[Exception], str] = lambda _: ""


def compare(
    name: str,
    answer: Array,
    expected: ArrayLike,
    tolerance: float,
    signatures: Mapping[str, ArrayLike],
    otherwise: str,
) -> None:
    """`signatures` maps the hint for each usual mistake to the answer that it leads to."""

    def matches(target: ArrayLike) -> bool:
        size = np.abs(np.nan_to_num(target, posinf=0.0)).max()
        return bool(np.allclose(answer, target, rtol=0, atol=tolerance * size))

    if matches(expected):
        return
    hint = next((hint for hint, wrong in signatures.items() if matches(wrong)), otherwise)
    fault = "holds NaN" if np.isnan(answer).any() else "is not within the tolerance"
    raise Mistake(f"{name} {fault}.", hint)


def mark(exercise: int, function: Callable[..., Any], cases: Iterable[Case]) -> Report:
    count = 0
    for case in cases:
        try:
            case.judge(*_arrays(_call(function, case), case.returns))
        except NotImplementedError:
            return Report(exercise, "not started", "Write the function above, then run this again.")
        except Mistake as mistake:
            finding = f"With {case.about}: {mistake.finding}"
            return Report(exercise, mistake.stage, finding, mistake.hint)
        count += 1
    return Report(exercise, "passed", f"Right on all {count} fresh inputs.")


def _call(function: Callable[..., Any], case: Case) -> Any:
    try:
        # A copy, because a function may work in place.
        return function(*deepcopy(case.arguments))
    except NotImplementedError:
        raise
    except Exception as error:
        _, *frames = traceback.extract_tb(error.__traceback__)
        where = f" at “{frames[0].line}”" if frames and frames[0].line else ""
        finding = f"your function raised {type(error).__name__}{where}: {error}"
        raise Mistake(finding, case.hint_for_error(error), "runs") from error


def _arrays(result: Any, returns: Mapping[str, Shape]) -> list[Array]:
    if result is None:
        raise Mistake("your function returned None.", "Is a return statement missing?", "type")
    parts = [result] if len(returns) == 1 else result
    if not isinstance(parts, tuple | list) or len(parts) != len(returns):
        raise Mistake(f"the result must be a tuple ({', '.join(returns)}).", stage="type")
    arrays = [_numbers(name, part) for name, part in zip(returns, parts, strict=True)]
    for (name, shape), array in zip(returns.items(), arrays, strict=True):
        if array.shape != shape:
            spare_axis = array.squeeze().shape == shape
            hint = "It has a spare axis of length 1, as a column does." if spare_axis else ""
            wanted = f"have {shape}" if shape else "be a single number"
            raise Mistake(f"{name} has shape {array.shape}, but should {wanted}.", hint, "shape")
    return arrays


def _numbers(name: str, value: Any) -> Array:
    try:
        return np.asarray(value).astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        finding = f"{name} is a {type(value).__name__}, but must be a real number or an array."
        raise Mistake(finding, stage="type") from error

"""Exercise 9: the log loss of additive logits, without a complete example."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_widgets.homework.marking import Case, compare
from mdreg_widgets.homework.planting import joined_rows_hint, repeated_sets

_POPULATION = 310
_COPIES = 2, 3, 5
_TOLERANCE = 1e-6
_NAME = "the log loss"
_OVERFLOWING = 1_000.0  # exp overflows past 709


def cases(rng: np.random.Generator) -> Iterator[Case]:
    split = "Write −log softmax as two terms, and ask which set shows each."
    yield _case(rng, "three classes", 3, split)
    yield _case(rng, "two classes", 2, split)
    yield _case(rng, "seven classes", 7, split)
    overflow = "exp overflows. Subtract each row's largest logit first, or use np.logaddexp.reduce."
    yield _case(rng, "very large logits", 3, overflow, scale=_OVERFLOWING)


def _case(rng: np.random.Generator, about: str, classes: int, hint: str, scale: float = 1) -> Case:
    """The answer comes from complete examples, which the student's function never sees."""
    y = rng.integers(classes, size=_POPULATION)
    own1, own2 = (scale * (np.eye(classes)[y] + rng.normal(size=(len(y), classes))) for _ in "12")

    def loss(logits: Array) -> float:
        return float(np.mean(np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(y)), y]))

    expected = loss(own1 + own2)
    true1, true2 = (own[np.arange(len(y)), y].mean() for own in (own1, own2))
    normaliser = expected + true1 + true2
    signatures = {
        "This adds the two domains' own losses. The normaliser needs both logits at once: "
        "which set shows them?": loss(own1) + loss(own2),
        "The sign is flipped: this is the log likelihood.": -expected,
        "Use the natural logarithm.": expected / np.log(2),
        "One labeled set's term is missing.": expected + true2,
        "The other labeled set has a term too.": expected + true1,
        "The true class's logit is φ + ψ: add the two means, and do not average them.": (
            normaliser - (true1 + true2) / 2
        ),
        "The true class's logit lowers the loss, so subtract it.": normaliser + true1 + true2,
    }
    return Case(
        about,
        repeated_sets(rng, own1, own2, y, _COPIES),
        {_NAME: ()},
        lambda answer: compare(_NAME, answer, expected, _TOLERANCE, signatures, hint),
        hint_for_error=partial(joined_rows_hint, sizes=[n * _POPULATION for n in _COPIES]),
    )

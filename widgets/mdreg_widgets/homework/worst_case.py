"""Exercise 4: a rival's worst-case MSE on a finite alphabet."""

from collections.abc import Iterator

import numpy as np

from mdreg_core.numerics.arrays import Array
from mdreg_widgets.homework.marking import Case, compare

_TOLERANCE = 1e-6
_NAME = "the worst-case MSE"


def cases(rng: np.random.Generator) -> Iterator[Case]:
    independent = np.outer(rng.uniform(1, 5, 5), rng.uniform(1, 5, 3))
    dependent = rng.uniform(1, 3, (4, 5)) + 12 * np.eye(4, 5)
    yield _case(
        rng,
        "equally likely pairs",
        np.ones((3, 4)),
        "Find s first, then split h into its projection onto 𝒞 and the rest.",
    )
    yield _case(
        rng,
        "independent domains",
        independent,
        "It works when all pairs are equally likely. Weight every norm, and the projection, "
        "by the law of the pairs.",
    )
    yield _case(
        rng,
        "dependent domains",
        dependent,
        "It works for independent domains. Adding the two conditional means projects onto 𝒞 "
        "only then: solve for both parts together.",
    )
    yield _case(
        rng,
        "a rival inside 𝒞",
        dependent,
        "Here h⊥ is zero, and rounding can push a difference of squares below that.",
        interaction=0.0,
    )


def _case(
    rng: np.random.Generator, about: str, law: Array, hint: str, interaction: float = 1.0
) -> Case:
    law = law / law.sum()

    def additive() -> Array:
        return np.asarray(rng.normal(size=(len(law), 1)) + rng.normal(size=law.shape[1]))

    def norm(table: Array) -> float:
        return float(np.sqrt((law * table**2).sum()))

    # A table whose rows and columns sum to zero, divided by the law, is orthogonal to 𝒞.
    balanced = np.diff(np.diff(np.pad(rng.normal(size=np.subtract(law.shape, 1)), 1), axis=0))
    outside = interaction * rng.uniform(0.4, 0.8) * balanced / law / norm(balanced / law)
    rho, s = additive(), rng.uniform(1.2, 1.8)
    h, c = rho + additive() + outside, norm(rho) ** 2 + s**2

    def mse_when_nature_adds(z: Array) -> float:
        return norm(rho + z - h) ** 2 + s**2 - norm(z) ** 2

    harmless = mse_when_nature_adds(0 * outside)
    push = s * outside / (norm(outside) or 1.0)
    expected, best = mse_when_nature_adds(-push), mse_when_nature_adds(push)
    signatures = {
        "This is the MSE when Y − ρ* is pure noise. Nature can correlate it with h.": harmless,
        "This is the best case: nature gives Z the other sign.": best,
        "The cross term is half of what it should be.": (harmless + expected) / 2,
        "The cross term needs norms, not their squares.": harmless + 2 * (s * norm(outside)) ** 2,
        "This lets nature oppose all of h − ρ*, but Y − ρ* must stay orthogonal to 𝒞.": (
            (s + norm(h - rho)) ** 2
        ),
        "‖Z‖² is not all of c: subtract ‖ρ*‖².": (
            c + norm(h - rho) ** 2 + (expected - harmless) * np.sqrt(c) / s
        ),
    }
    return Case(
        about,
        (law, rho, c, h),
        {_NAME: ()},
        lambda answer: compare(_NAME, answer, expected, _TOLERANCE, signatures, hint),
    )

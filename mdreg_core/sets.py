"""The three data sets of Section 2, validated once."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.numerics.arrays import Array
from mdreg_core.numerics.checks import as_matrix, check_choice, check_same

Inputs = Literal["both", "x1", "x2"]
Given = Sequence[ArrayLike] | None

_PARTS = {
    "labeled1": ("x1", "y"),
    "labeled2": ("x2", "y"),
    "unlabeled": ("x1", "x2"),
    "labeled_pairs": ("x1", "x2", "y"),
}


class UnidentifiedError(ValueError):
    """The sets lack a kind of example that the answer depends on."""


def lone_domain(inputs: Inputs) -> int | None:
    """0 or 1 for the only domain that is present at test time, None for both."""
    domains = {"both": None, "x1": 0, "x2": 1}
    check_choice("inputs", inputs, domains)
    return domains[inputs]


class TrainingSets:
    """Labeled examples (x₁, y), labeled examples (x₂, y) and unlabeled pairs (x₁, x₂).

    A set may be None or empty. The paper has no `labeled_pairs` (x₁, x₂, y), but real tables
    often hold a few, and they are used too. Each attribute is a tuple of read-only 2-D arrays.
    """

    def __init__(
        self,
        labeled1: Given = None,
        labeled2: Given = None,
        unlabeled: Given = None,
        labeled_pairs: Given = None,
    ) -> None:
        given = dict(zip(_PARTS, (labeled1, labeled2, unlabeled, labeled_pairs), strict=True))
        sets = {name: _read_set(name, parts) for name, parts in given.items()}
        width = {part: _common_width(part, sets) for part in ("x1", "x2", "y")}
        targets = [parts[-1] for name, parts in given.items() if parts and "y" in sets[name]]
        if not targets:
            raise UnidentifiedError(
                "There are no labels: labeled1 and labeled2 are both None or empty"
            )

        def get(name: str, part: str) -> Array:
            return sets[name].get(part, np.empty((0, width[part])))

        self.labeled1 = get("labeled1", "x1"), get("labeled1", "y")
        self.labeled2 = get("labeled2", "x2"), get("labeled2", "y")
        self.unlabeled = get("unlabeled", "x1"), get("unlabeled", "x2")
        self.labeled_pairs = tuple(get("labeled_pairs", part) for part in ("x1", "x2", "y"))
        self.scalar_target = all(np.ndim(target) == 1 for target in targets)

    @property
    def labeled(self) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
        """The two labeled sets, to index by domain."""
        return self.labeled1, self.labeled2

    def features(self, domain: int) -> list[Array]:
        """Every array that holds examples of a domain, counted from 0."""
        return [self.labeled[domain][0], self.unlabeled[domain], self.labeled_pairs[domain]]

    def labels(self, domain: int) -> tuple[Array, Array]:
        """All the (x, y) of a domain, those of the labeled pairs included."""
        x, y = self.labeled[domain]
        return np.vstack([x, self.labeled_pairs[domain]]), np.vstack([y, self.labeled_pairs[2]])

    @property
    def targets(self) -> list[Array]:
        """Every array that holds labels."""
        return [self.labeled1[1], self.labeled2[1], self.labeled_pairs[2]]

    @property
    def sizes(self) -> dict[str, int]:
        """The number of examples in each set."""
        return {name: len(getattr(self, name)[0]) for name in _PARTS}

    def __repr__(self) -> str:
        return f"<TrainingSets of sizes {self.sizes}>"


def _read_set(name: str, given: Given) -> dict[str, Array]:
    """A set's arrays by part; nothing for an empty set."""
    parts = _PARTS[name]
    if given is None or (isinstance(given, tuple | list) and not given):
        return {}
    if not isinstance(given, tuple | list) or len(given) != len(parts):
        held = f"{len(given)} items" if isinstance(given, tuple | list) else type(given).__name__
        raise ValueError(f"{name} must be a tuple ({', '.join(parts)}), but held {held}")
    arrays = {part: as_matrix(x, f"{part} of {name}") for part, x in zip(parts, given, strict=True)}
    check_same("rows", {f"{part} of {name}": len(x) for part, x in arrays.items()})
    return arrays if len(arrays[parts[0]]) else {}


def _common_width(part: str, sets: dict[str, dict[str, Array]]) -> int:
    widths = {f"{part} of {name}": s[part].shape[1] for name, s in sets.items() if part in s}
    check_same("columns", widths)
    return max(widths.values(), default=0)

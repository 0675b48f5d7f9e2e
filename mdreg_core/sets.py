"""The data of Section 2: sets of examples, none of which needs to be complete.

In code, domains are counted from 0. Only the paper's names, such as `x1`, count from 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from mdreg_core.numerics.arrays import Array
from mdreg_core.numerics.checks import Layout, as_weights, check_choice, check_same

Inputs = Literal["both", "x1", "x2"]
Domains = tuple[int, ...]


class UnidentifiedError(ValueError):
    """The sets lack a kind of example that the answer depends on."""


def lone_domain(inputs: Inputs) -> int | None:
    """The only domain that is present at test time, or None for both."""
    domains = {"both": None, "x1": 0, "x2": 1}
    check_choice("inputs", inputs, domains)
    return domains[inputs]


def present(x: Sequence[Any]) -> Domains:
    """The positions that do not hold None."""
    return tuple(domain for domain, values in enumerate(x) if values is not None)


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows that show the same domains. `x` has an array for each domain, or None if absent."""

    x: Sequence[Any]
    y: Any = None
    weights: Any = None

    @cached_property
    def shown(self) -> Domains:
        return present(self.x)

    @property
    def row_weights(self) -> Array:
        return np.ones((len(self), 1)) if self.weights is None else np.asarray(self.weights)

    def __len__(self) -> int:
        return len(self.x[self.shown[0]])

    def take(self, rows: Any) -> Examples:
        *x, y, weights = (a if a is None else a[rows] for a in (*self.x, self.y, self.weights))
        return Examples(tuple(x), y, weights)


class Sets:
    """Any number of domains, and sets of `Examples` that show any of them, with labels or without.

    `names` describes the domains in error messages. `shared` is the position of a domain that every
    set shows; curved classes let it interact with each other domain. After the checks, every array
    is read-only and has two axes.

        Sets([Examples((a, None, None), y), Examples((None, b, c), z), Examples((a2, b2, c2))])
    """

    def __init__(
        self,
        examples: Sequence[Examples],
        names: Sequence[str] | None = None,
        shared: int | None = None,
    ) -> None:
        titles = [self.title(position) for position in range(len(examples))]
        given = dict(zip(titles, examples, strict=True))
        for title, each in given.items():
            if not isinstance(each, Examples) or not each.shown:
                raise ValueError(f"{title} must be Examples that show a domain, not {each!r:.80}")
            if shared is not None and shared not in each.shown:
                raise ValueError(f"shared={shared!r} must be a domain that {title} shows too")
        targets = {t: e.y for t, e in given.items() if e.y is not None}
        self.target, y = Layout.of("y", targets)
        if not any(map(len, y.values())):
            raise UnidentifiedError("There are no labels: every labeled set is None or empty")
        check_same("domains", {title: len(each.x) for title, each in given.items()})
        self.names = list(names or (f"x{k + 1}" for k in range(len(examples[0].x))))
        check_same("domains", {"names": len(self.names), titles[0]: len(examples[0].x)})
        self.shared = shared
        self.scalar_target = all(np.ndim(targets[title]) == 1 for title in y if len(y[title]))

        domains = [
            Layout.of(name, {t: e.x[k] for t, e in given.items() if k in e.shown})
            for k, name in enumerate(self.names)
        ]
        self.layouts = [layout for layout, _ in domains]
        self.examples = []
        for title, each in given.items():
            arrays = [*(x.get(title) for _, x in domains), y.get(title)]
            arrays.append(as_weights(each.weights, f"weights of {title}"))
            parts = zip([*self.names, "y", "weights"], arrays, strict=True)
            check_same("rows", {f"{n} of {title}": len(a) for n, a in parts if a is not None})
            self.examples.append(Examples(tuple(arrays[:-2]), *arrays[-2:]))

    def title(self, position: int) -> str:
        """What error messages call a set."""
        return f"examples[{position}]"

    def features(self, domain: int) -> list[Array]:
        """Every array that holds examples of a domain."""
        return [each.x[domain] for each in self.examples if domain in each.shown]

    def labels(self, domain: int) -> tuple[Array, Array]:
        """All the (x, y) of a domain."""
        found = [e for e in self.examples if e.y is not None and domain in e.shown]
        x, y = np.empty((0, self.layouts[domain].width)), np.empty((0, self.target.width))
        return np.vstack([x, *(e.x[domain] for e in found)]), np.vstack([y, *(e.y for e in found)])

    @property
    def targets(self) -> list[Array]:
        """Every array that holds labels."""
        return [each.y for each in self.examples if each.y is not None]

    @property
    def sizes(self) -> dict[str, int]:
        """The number of examples in each set."""
        return {self.title(position): len(each) for position, each in enumerate(self.examples)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of sizes {self.sizes}>"


_PARTS = {
    "labeled1": ("x1", "y"),
    "labeled2": ("x2", "y"),
    "unlabeled": ("x1", "x2"),
    "labeled_pairs": ("x1", "x2", "y"),
}
Given = Sequence[ArrayLike] | None


class TrainingSets(Sets):
    """The paper's sets: labeled (x₁, y), labeled (x₂, y), and unlabeled pairs (x₁, x₂).

    A set may be None or empty. The paper has no `labeled_pairs` (x₁, x₂, y), but real tables
    often hold a few, and they are used too. Each attribute is a tuple of arrays.

        TrainingSets(labeled1=(x1, y1), labeled2=(x2, y2), unlabeled=(u1, u2))
    """

    def __init__(
        self,
        labeled1: Given = None,
        labeled2: Given = None,
        unlabeled: Given = None,
        labeled_pairs: Given = None,
    ) -> None:
        given = labeled1, labeled2, unlabeled, labeled_pairs
        super().__init__(list(map(_examples, _PARTS, given, strict=True)))
        first, second, pairs, both = self.examples
        self.labeled1: tuple[Array, Array] = first.x[0], first.y
        self.labeled2: tuple[Array, Array] = second.x[1], second.y
        self.unlabeled: tuple[Array, Array] = pairs.x[0], pairs.x[1]
        self.labeled_pairs: tuple[Array, ...] = *both.x, both.y
        self.labeled = self.labeled1, self.labeled2

    def title(self, position: int) -> str:
        return list(_PARTS)[position]


def _examples(name: str, given: Given) -> Examples:
    parts = _PARTS[name]
    if given is None or (isinstance(given, tuple | list) and not given):
        given = [np.empty(0)] * len(parts)
    if not isinstance(given, tuple | list) or len(given) != len(parts):
        held = f"{len(given)} items" if isinstance(given, tuple | list) else type(given).__name__
        raise ValueError(f"{name} must be a tuple ({', '.join(parts)}), but held {held}")
    if len(present(given)) < len(parts):
        raise ValueError(f"{name} must hold {', '.join(parts)}, but one of them was None")
    arrays = dict(zip(parts, given, strict=True))
    return Examples((arrays.get("x1"), arrays.get("x2")), arrays.get("y"))

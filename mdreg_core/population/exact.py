"""The paper's own setting: a world whose moments are known exactly."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdreg_core.classes import CLASSES, ClassSpec
from mdreg_core.methods import METHODS, Naive, method_from_one_domain
from mdreg_core.numerics.arrays import Array, Function, inverse_root
from mdreg_core.numerics.checks import check_choice
from mdreg_core.population.grids import Space
from mdreg_core.population.worlds import Predictor, ThreeSigns, World
from mdreg_core.sets import Inputs, lone_domain

MAX_GRID_VALUES = 2_000


@dataclass(frozen=True)
class Additive:
    """A member of 𝒞, φ(x₁) + ψ(x₂). ψ has mean zero."""

    phi: Function
    psi: Function

    def __call__(self, x1: Array, x2: Array) -> Array:
        return self.phi(x1) + self.psi(x2)


@dataclass(frozen=True)
class HiddenWorld:
    """Another law of Y over the same pairs: its conditional mean and its noise variance."""

    regression: Predictor
    noise: float


@dataclass(frozen=True, eq=False)
class Population:
    """A world with its classes 𝒜 and ℬ. None is the class {0} of a domain without labels.

    A class is a name, a function or a transformer, as in `fit`, but "nonparametric" here is the
    class of all functions. Predictors are functions of arrays, so a model's `predict` is one.
    """

    world: World | ThreeSigns
    class1: ClassSpec | None = "linear"
    class2: ClassSpec | None = "linear"

    def __post_init__(self) -> None:
        if callable(self.world):
            raise ValueError(
                "Exact risks, regrets and worst cases need the true law, and a function that draws "
                "examples does not give it. Use a World, or estimate the MSE with learning_curves"
            )
        if self.class1 is None and self.class2 is None:
            raise ValueError("There are no labels: class1 and class2 are both None")
        for argument, spec in (("class1", self.class1), ("class2", self.class2)):
            if not (spec is None or callable(spec) or hasattr(spec, "transform")):
                check_choice(argument, spec, CLASSES)

    def fused(self, method: str = "minimax") -> Additive:
        """A method's predictor from both domains. For every minimax method it is ρ*."""
        check_choice("method", method, METHODS)
        rule = METHODS[method]
        if not isinstance(rule, Naive):
            return self.project(self.world.regression)
        inputs: tuple[Inputs, Inputs] = ("x1", "x2")
        fits = {i: self.project(self.world.regression, inputs[i]) for i in self._labeled}
        weights = rule.mix({i: self.mse(fit) for i, fit in fits.items()})
        mean = self.world.grid.mean(self._truth)
        return Additive(
            lambda x: np.asarray(
                mean + sum(weights[i] * (f.phi(x) - mean) for i, f in fits.items())
            ),
            lambda x: np.asarray(sum(weights[i] * fit.psi(x) for i, fit in fits.items())),
        )

    def single(self, method: str = "minimax", inputs: Inputs = "x1") -> Function:
        """A method's predictor from one domain: ξ* for "minimax", φ* for "domain1"."""
        check_choice("method", method, METHODS)
        domain = _present(inputs)
        fused = self.fused(method_from_one_domain(method, domain, domain in self._labeled))
        own, other = (fused.psi, fused.phi) if domain else (fused.phi, fused.psi)
        grid = self.world.grid
        missing = grid.nodes[1 - domain]
        # With many features ψ must be linear, and then ψ(E[X₂ | X₁]) = E[ψ(X₂) | X₁].
        if METHODS[method].imputes and self.world.features == 1:
            imputed = grid.conditional(domain, missing)
            return lambda x: own(x) + other(imputed(x))
        expected = grid.conditional(domain, other(grid.values[1 - domain])[grid.index[1 - domain]])
        return lambda x: own(x) + expected(x)

    def project(self, function: Predictor, inputs: Inputs = "both") -> Additive:
        """The projection onto 𝒞 = 𝒜 + ℬ, or onto the class of one domain alone."""
        grid, (a, b) = self.world.grid, self.spaces
        values = self.on_nodes(function)
        cross = [space.columns.T @ grid.mass(i, values) for i, space in enumerate((a, b))]
        domain = lone_domain(inputs)
        if domain is None:
            coefficients = self.whitener @ (self.whitener.T @ np.concatenate(cross))
            cross = np.split(coefficients, [len(cross[0])])
        else:
            cross[1 - domain] *= 0
        phi, psi = a.member(cross[0]), b.member(cross[1])
        shift = float(grid.mass(1) @ b.columns @ cross[1])
        return Additive(lambda x: phi(x) + shift, lambda x: psi(x) - shift)

    def conditional(self, function: Predictor, inputs: Inputs = "x1") -> Function:
        """E[function(X₁, X₂) | one domain]."""
        return self.world.grid.conditional(_present(inputs), self.on_nodes(function))

    def mse(
        self,
        predictor: Predictor | Function,
        inputs: Inputs = "both",
        world: HiddenWorld | None = None,
    ) -> float:
        """Equation (4), in this world or in another over the same pairs."""
        truth = self._truth if world is None else self.on_nodes(world.regression)
        error = truth - self.on_nodes(predictor, inputs)
        return (world or self.world).noise + self.world.grid.mean(error**2)

    def best_mse(self, inputs: Inputs = "both", world: HiddenWorld | None = None) -> float:
        """The MSE of the oracle that sees `inputs`: E[Y | X₁, X₂], or E[Y | X₁] alone."""
        law = world or self.world
        if inputs == "both":
            return law.noise
        return self.mse(self.conditional(law.regression, inputs), inputs, world)

    def regret(
        self,
        predictor: Predictor | Function,
        inputs: Inputs = "x1",
        world: HiddenWorld | None = None,
    ) -> float:
        """Equation (11): the MSE beyond that of the oracle with the same inputs."""
        return max(self.mse(predictor, inputs, world) - self.best_mse(inputs, world), 0.0)

    def on_nodes(self, predictor: Predictor | Function, inputs: Inputs = "both") -> Array:
        """A predictor's values on the world's quadrature nodes."""
        grid, domain = self.world.grid, lone_domain(inputs)
        if domain is None and isinstance(predictor, Additive):
            return self.on_nodes(predictor.phi, "x1") + self.on_nodes(predictor.psi, "x2")
        arguments = grid.nodes if domain is None else [grid.values[domain]]
        values, count = np.ravel(predictor(*arguments)), len(arguments[0])
        if len(values) not in (1, count) or not np.isfinite(values).all():
            raise ValueError(
                f"predictor must return one finite number for each of {count} examples, but "
                f"returned {len(values)}, of which {np.isfinite(values).sum()} are finite"
            )
        values = np.broadcast_to(values.astype(float), count)
        return values if domain is None else values[grid.index[domain]]

    @cached_property
    def minimax(self) -> tuple[Additive, float]:
        """ρ* and its MSE, s²."""
        best = self.fused()
        return best, self.mse(best)

    @cached_property
    def spaces(self) -> tuple[Space, Space]:
        """𝒜 and ℬ, each with an orthonormal basis."""
        return self._space(self.class1, 0), self._space(self.class2, 1)

    @cached_property
    def whitener(self) -> Array:
        """Turns the bases of 𝒜 and ℬ, side by side, into an orthonormal basis of 𝒞."""
        cross = self.world.grid.cross(*(space.columns for space in self.spaces))
        rows, columns = cross.shape
        return inverse_root(np.block([[np.eye(rows), cross], [cross.T, np.eye(columns)]]))

    def _space(self, spec: ClassSpec | None, domain: int) -> Space:
        grid = self.world.grid
        if spec is None:
            return Space.zero(grid, domain)
        if self.world.features > 1 and isinstance(spec, str) and spec != "constant":
            spec = "linear"  # All is Gaussian there, so no richer class has a better fit.
        if spec != "nonparametric":
            return Space.spanned(grid, domain, self.world.basis(spec, domain))
        if len(grid.values[domain]) > MAX_GRID_VALUES:
            raise ValueError(
                f"class{domain + 1}='nonparametric' needs a grid of {len(grid.values[domain]):,} "
                "values at this dependence; use exactly ±1, or stay within ±0.999"
            )
        return Space.everything(grid, domain)

    @cached_property
    def _truth(self) -> Array:
        return self.on_nodes(self.world.regression)

    @property
    def _labeled(self) -> list[int]:
        return [i for i, spec in enumerate((self.class1, self.class2)) if spec is not None]


def _present(inputs: Inputs) -> int:
    check_choice("inputs", inputs, ("x1", "x2"))
    return int(inputs == "x2")

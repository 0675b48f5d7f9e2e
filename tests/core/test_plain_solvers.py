"""The core beside plain implementations that share none of its code."""

import numpy as np
import pytest
from scipy.interpolate import BSpline
from scipy.linalg import null_space
from scipy.optimize import minimize
from sklearn.linear_model import RidgeCV

from mdreg_core import Population, TrainingSets, World, fit, worst_mse, worst_regret
from mdreg_core.classes import make_basis
from mdreg_core.numerics.columns import b_splines
from mdreg_core.numerics.ridge import PENALTIES, ridge
from mdreg_core.population.grids import Grid

DEGREES = {"constant": 0, "linear": 1, "quadratic": 2, "nonparametric": 4}


class Alphabet:
    """A random world on 5 × 4 values."""

    features, noise = 1, 0.3

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.x1, self.x2 = (x.ravel() for x in np.indices((5, 4), dtype=float))
        self.p = rng.dirichlet(np.full(20, 2.0))
        self.table, self.rival = rng.normal(size=(2, 5, 4))
        self.grid = Grid.of(self.x1, self.x2, self.p)

    def regression(self, x1, x2):
        return self.table[x1.astype(int), x2.astype(int)]

    def basis(self, name, domain):
        return make_basis(name, [self.grid.values[domain][:, None]])

    def design(self, class1, class2):
        pairs = ((self.x1, class1), (self.x2, class2))
        return np.hstack([np.vander(x, DEGREES[name] + 1) for x, name in pairs if name])

    def maximise(self, design, risk):
        """Search the conditional means that keep E[Y·design], and need no more than E[Y²]."""
        truth, free = self.table.ravel(), null_space(design.T * self.p)
        power = self.p @ truth**2 + self.noise
        constraint = {"type": "ineq", "fun": lambda t: power - self.p @ (truth + free @ t) ** 2}
        starts = np.random.default_rng(0).normal(size=(6, free.shape[1]))
        runs = [
            minimize(lambda t: -risk(truth + free @ t, power), t, constraints=constraint, tol=1e-11)
            for t in starts
        ]
        return max(-run.fun for run in runs if constraint["fun"](run.x) > -1e-7)

    def check_admissible(self, design, world):
        values, truth = world.regression(self.x1, self.x2), self.table.ravel()
        assert (self.p * values) @ design == pytest.approx((self.p * truth) @ design, abs=1e-6)
        assert self.p @ values**2 + world.noise == pytest.approx(self.p @ truth**2 + self.noise)


alphabets = pytest.mark.parametrize(
    ("seed", "class1", "class2"),
    [
        (0, "linear", "linear"),
        (1, "quadratic", "nonparametric"),
        (2, "nonparametric", "linear"),
        (3, None, "quadratic"),
        (4, "linear", None),
        (5, "constant", "linear"),
    ],
)


@alphabets
def test_projection_is_weighted_least_squares(seed, class1, class2):
    world = Alphabet(seed)
    design, root = world.design(class1, class2), np.sqrt(world.p)
    expected = design @ np.linalg.lstsq(root[:, None] * design, root * world.table.ravel())[0]
    assert Population(world, class1, class2).fused()(world.x1, world.x2) == pytest.approx(expected)


@alphabets
def test_worst_mse_matches_a_general_optimiser(seed, class1, class2):
    world = Alphabet(seed)
    design, h = world.design(class1, class2), world.rival.ravel()
    expected = world.maximise(design, lambda m, power: power + world.p @ (h**2 - 2 * m * h))
    worst = worst_mse(
        Population(world, class1, class2), lambda a, b: world.rival[a.astype(int), b.astype(int)]
    )
    assert worst.value == pytest.approx(expected, rel=1e-5)
    world.check_admissible(design, worst.world)


@alphabets
@pytest.mark.parametrize("inputs", ["x1", "x2"])
def test_worst_regret_matches_a_general_optimiser(seed, class1, class2, inputs):
    world = Alphabet(seed)
    design, x = world.design(class1, class2), getattr(world, inputs)
    given = np.equal.outer(x, x) * world.p
    given /= given.sum(axis=1, keepdims=True)
    expected = world.maximise(design, lambda m, _: world.p @ (given @ m - np.cos(x)) ** 2)
    population = Population(world, class1, class2)
    worst = worst_regret(population, np.cos, inputs)
    assert worst.value == pytest.approx(expected, rel=1e-5)
    world.check_admissible(design, worst.world)
    assert worst_regret(population, population.single("minimax", inputs), inputs).value < expected


def test_from_both_domains_the_worst_world_has_no_noise():
    population = Population(World())
    assert worst_regret(population, population.fused("average"), "both").value == pytest.approx(
        0.4375
    )


def test_worst_regret_in_degenerate_and_wide_worlds():
    twins = Population(World(dependence=1), "quadratic")
    assert worst_regret(twins, twins.fused(), "both").value == pytest.approx(0.25)
    wide = Population(World(dependence=0.9, features=10), None)
    assert worst_regret(wide, wide.single()).value == pytest.approx(0.44)


def random_sets(seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(700, 5)) @ rng.normal(size=(5, 5)) + 3
    y = x @ rng.normal(size=(5, 2)) + rng.normal(size=(700, 2))
    return (x[:80, :3], y[:80]), (x[80:200, 3:], y[80:200]), (x[200:, :3], x[200:, 3:])


def cross_covariance(x, y):
    return (x - x.mean(axis=0)).T @ (y - y.mean(axis=0)) / len(x)


@pytest.mark.parametrize("basis", [lambda x: x, lambda x: np.hstack([np.sin(x), x**2])])
def test_plug_in_is_equation_8(basis):
    (x1, y1), (x2, y2), (u1, u2) = given = random_sets()
    pairs = np.hstack([basis(u1), basis(u2)])
    cross = np.vstack([cross_covariance(basis(x1), y1), cross_covariance(basis(x2), y2)])
    slopes = np.linalg.solve(cross_covariance(pairs, pairs), cross)
    expected = np.vstack([y1, y2]).mean(axis=0) + (pairs - pairs.mean(axis=0)) @ slopes
    model = fit(TrainingSets(*given), "plug-in", basis, basis)
    assert model.predict(u1, u2) == pytest.approx(expected)
    assert model.phi(u1) + model.psi(u2) == pytest.approx(expected)
    assert model.psi(u2).mean(axis=0) == pytest.approx(0, abs=1e-9)


def test_plug_in_is_equation_10_without_triples():
    (x1, y1), (x2, y2), (u1, u2) = given = random_sets()

    def rich(x):
        return np.hstack([x, x**2, np.cos(x)])

    a = rich(u1) - rich(u1).mean(axis=0)
    phi = a @ np.linalg.solve(cross_covariance(a, a), cross_covariance(rich(x1), y1))
    w = u2 - u2.mean(axis=0) - a @ np.linalg.lstsq(a, u2)[0]
    gamma = cross_covariance(x2, y2) - cross_covariance(u2, phi)
    expected = np.vstack([y1, y2]).mean(axis=0) + phi + w @ np.linalg.solve(w.T @ w / len(w), gamma)
    model = fit(TrainingSets(*given), "plug-in", rich, "linear")
    assert model.predict(u1, u2) == pytest.approx(expected)
    assert model.innovation(u1, u2) == pytest.approx(w, abs=1e-7)


def test_canonical_correlations():
    _, _, (u1, u2) = given = random_sets()
    q1, q2 = (np.linalg.qr(u - u.mean(axis=0))[0] for u in (u1, u2))
    expected = np.linalg.svd(q1.T @ q2, compute_uv=False)
    assert fit(TrainingSets(*given)).canonical_correlations == pytest.approx(expected)


@pytest.mark.parametrize("shape", [(40, 5), (10, 30)])
def test_ridge_is_scikit_learn_s(shape):
    rng = np.random.default_rng(0)
    x = rng.normal(size=shape)
    y = x[:, :2] + rng.normal(size=(len(x), 2))
    ours, theirs = ridge(x, y), RidgeCV(PENALTIES).fit(x, y)
    assert ours.slopes == pytest.approx(theirs.coef_.T)
    assert ours.intercept[0] == pytest.approx(theirs.intercept_)
    assert ours.errors.mean() / 2 == pytest.approx(-theirs.best_score_)


def test_b_splines_are_scipy_s():
    knots, x = np.array([-2, -0.3, 0, 1.5, 4]), np.linspace(-2, 4, 61)
    expected = BSpline.design_matrix(x, np.pad(knots, 3, mode="edge"), 3).toarray()
    assert pytest.approx(expected) == b_splines(x, knots).T

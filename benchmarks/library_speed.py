"""Speed beside scikit-learn, on one BLAS thread: python benchmarks/library_speed.py"""

import time
import tracemalloc
from functools import partial
from types import SimpleNamespace

import numpy as np
from accuracy.rivals import forests, regression_imputation, ridge, with_gaps
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, SplineTransformer
from threadpoolctl import threadpool_limits

import mdreg_core as md
from mdreg_core.estimators import MinimaxClassifier, MinimaxRegressor

EXPANSIONS = {
    "linear": FunctionTransformer(),
    "quadratic": PolynomialFeatures(2),
    "cubic": PolynomialFeatures(3),
    "spline": SplineTransformer(n_knots=7),
    "nonparametric": Nystroem(n_components=200, random_state=0),
}


def seconds(work) -> float:
    """The best of as many runs as fit in a second, and of two at least."""
    times = []
    while len(times) < 2 or sum(times) < 1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def row(name: str, ours, rival_name: str = "", rival=None) -> None:
    own = seconds(ours)
    beside = f"{seconds(rival) / own:7.2f}× as fast as {rival_name}" if rival else ""
    print(f"{name:58}{1000 * own:9.1f} ms {beside}", flush=True)


def make_data(widths, outputs, labels, pairs):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((2 * labels + pairs, sum(widths)))
    x += rng.standard_normal((len(x), 3)) @ rng.standard_normal((3, sum(widths)))
    y = x[: 2 * labels] @ rng.standard_normal((sum(widths), outputs))
    y = np.squeeze(y / y.std() + 0.5 * rng.standard_normal(y.shape))
    x1, x2 = (part.copy() for part in np.hsplit(x, [widths[0]]))
    return SimpleNamespace(
        labeled1=(x1[:labels], y[:labels]),
        labeled2=(x2[labels : 2 * labels], y[labels:]),
        unlabeled=(x1[2 * labels :], x2[2 * labels :]),
    )


def fit(data, name="auto"):
    return md.fit(md.TrainingSets(**vars(data)), class1=name, class2=name)


def learning_curve() -> None:
    world, sizes = md.World(features=3), np.geomspace(10, 1000, 10).round().astype(int)

    t1, t2, t = (part[0] for part in world.draw(1000))

    def fits(train):
        for seed in range(100):
            sets = world.sample(1000, 1000, 0, seed)
            for size in sizes:
                yield [train(x[:size], y[:size, 0]) for x, y in sets.labeled]

    def curve_of_the_average():
        return [np.mean((a.predict(t1) / 2 + b.predict(t2) / 2 - t.T) ** 2) for a, b in fits(ridge)]

    def bare_fits():
        return list(fits(lambda x, y: RidgeCV().fit(x, y)))

    sweep = partial(md.learning_curves, world, [(n, n) for n in sizes], ["minimax"])
    name = "learning curve, 10 sizes × 100 repeats"
    row(name, sweep, "a loop of RidgeCV, standardised and scored", curve_of_the_average)
    row(name, sweep, "a loop of bare RidgeCV fits", bare_fits)


def wide_fit() -> None:
    data = make_data((180, 80), 10, 1_000, 100_000)
    pairs, name = np.hstack(data.unlabeled), "fit, 180 + 80 features, 100,000 pairs"
    row(name, partial(fit, data), "imputation and RidgeCV", partial(regression_imputation, data))
    row(name, partial(fit, data), "one XᵀX", lambda: pairs.T @ pairs)
    tracemalloc.start()
    fit(data)
    print(f"  extra memory: {tracemalloc.get_traced_memory()[1] / pairs.nbytes:.0%} of the input")
    tracemalloc.stop()


def many_features() -> None:
    for features in (1_000, 2_000):
        data, name = make_data((features,) * 2, 1, 200, 3_000), f"fit, {features} features a domain"
        row(
            name, partial(fit, data), "imputation and RidgeCV", partial(regression_imputation, data)
        )


def expanded_imputation(data, transformer):
    expansions = [clone(transformer).fit(u) for u in data.unlabeled]
    (x1, y1), (x2, y2), (u1, u2) = data.labeled1, data.labeled2, data.unlabeled
    first, second = (expansion.transform for expansion in expansions)
    sets = {"labeled1": (first(x1), y1), "labeled2": (second(x2), y2)}
    return regression_imputation(SimpleNamespace(**sets, unlabeled=(first(u1), second(u2))))


def interfaces(labels: int, pairs: int) -> None:
    print(f"\n5 + 5 features, {labels:,} labels a domain, {pairs:,} pairs")
    data = make_data((5, 5), 1, labels, pairs)
    for name, transformer in EXPANSIONS.items():
        if pairs < 10**6 or name == "linear":
            rival = partial(expanded_imputation, data, transformer)
            row(f"fit, {name}", partial(fit, data, name), "imputation and RidgeCV", rival)
    row("fit, auto", partial(fit, data), "two forests", partial(forests, data))
    model, sets, (u1, u2) = fit(data), md.TrainingSets(**vars(data)), data.unlabeled
    joint, single = forests(data), HistGradientBoostingRegressor()
    rival = partial(joint, u1, u2) if pairs < 10**6 else None
    row("predict the pairs", partial(model.predict, u1, u2), "two forests", rival)
    row(
        "fit, then predict the pairs from x1",
        lambda: fit(data).predict(x1=u1),
        "ridge, then boosting",
        lambda: single.fit(u1, ridge(*data.labeled2).predict(u2)).predict(u1),
    )
    row("estimate_mse", partial(model.estimate_mse, sets))
    X, y = with_gaps(data)
    X, y = np.vstack([X, np.hstack([u1, u2])]), np.append(y, np.full(pairs, np.nan))
    regressor, classifier = MinimaxRegressor(range(5)), MinimaxClassifier(range(5))
    row("MinimaxRegressor.fit", partial(regressor.fit, X, y), "two forests", partial(forests, data))
    row("MinimaxRegressor.predict", partial(regressor.predict, X))
    row("MinimaxRegressor.score", partial(regressor.score, X, y))
    row("MinimaxClassifier.fit", partial(classifier.fit, X, np.sign(y)))


def exact_values() -> None:
    print("\nPopulation values, curved pairs at dependence 0.9")
    world = md.World("curved", "interacting", 0.9)
    for name in ("linear", "nonparametric"):
        population = partial(md.Population, world, name, name)
        row(f"worst_mse, {name}", lambda p=population: md.worst_mse(p(), world.regression))
        row(f"worst_regret, {name}", lambda p=population: md.worst_regret(p(), np.sin))


if __name__ == "__main__":
    with threadpool_limits(1):
        learning_curve()
        wide_fit()
        many_features()
        for size in ((100, 2_000), (1_000, 100_000), (1_000, 1_000_000)):
            interfaces(*size)
        exact_values()

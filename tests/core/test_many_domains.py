"""Three domains, and sets that show any of them, against values worked out by hand."""

import numpy as np
import pytest

from mdreg_core import Examples, Sets, UnidentifiedError, fit

LINEAR = {"classes": ["linear"] * 3}
ALONE, COMPLETE, PAIRWISE = [(0,), (1,), (2,)], [(0, 1, 2)], [(0, 1), (0, 2), (1, 2)]


def draw(rows, rng):
    """Unit Gaussians with every correlation 0.5, and y their sum plus noise of variance 0.25."""
    x = (rng.normal(size=(3, rows)) + rng.normal(size=rows)) / 2**0.5
    return x, x.sum(axis=0) + 0.5 * rng.normal(size=rows)


def sets_of(labeled, unlabeled, rows=20_000, seed=0, target=None, **options):
    rng, examples = np.random.default_rng(seed), []
    for position, shown in enumerate([*labeled, *unlabeled]):
        x, y = draw(rows, rng)
        y = (target(x, y) if target else y) if position < len(labeled) else None
        examples.append(Examples([x[k] if k in shown else None for k in range(3)], y))
    return Sets(examples, **options)


X, Y = draw(50_000, np.random.default_rng(99))


@pytest.mark.parametrize("unlabeled", [COMPLETE, PAIRWISE])
@pytest.mark.parametrize(
    ("method", "mse"),
    [("minimax", 0.25), ("plug-in", 0.25), ("domain1", 2.25), ("average", 11 / 12), ("sum", 6.25)],
)
def test_the_answer_key(unlabeled, method, mse):
    model = fit(sets_of(ALONE, unlabeled), method, **LINEAR)
    assert np.mean((model.predict(*X) - Y) ** 2) == pytest.approx(mse, rel=0.04)


@pytest.mark.parametrize("classes", [["linear"] * 3, ["auto"] * 3])
def test_prediction_from_some_domains_is_the_conditional_mean(classes):
    model = fit(sets_of(PAIRWISE, []), classes=classes)
    # E[X₃ | X₁, X₂] = (X₁ + X₂) / 3, and E[X₂ + X₃ | X₁] = X₁.
    assert np.mean((model.predict(X[0], X[1]) - 4 / 3 * (X[0] + X[1])) ** 2) < 0.005
    assert np.mean((model.predict(None, None, X[2]) - 2 * X[2]) ** 2) < 0.005


def one_hot(_, y):
    return np.eye(2)[1 * (y > 1)]


@pytest.mark.parametrize(("loss", "unlabeled"), [("squared", PAIRWISE), ("log", COMPLETE)])
def test_the_loss_is_estimated_without_a_complete_labeled_row(loss, unlabeled):
    target = one_hot if loss == "log" else None
    model = fit(sets_of(ALONE, unlabeled, 300, target=target), loss=loss, **LINEAR)
    found = model.predict(*X)
    truth = -np.log((found * one_hot(X, Y)).sum(axis=1)) if target else (found - Y) ** 2
    held_out = (sets_of(ALONE, unlabeled, 400, seed, target) for seed in range(1, 151))
    estimates = [model.estimate_loss(sets) for sets in held_out]
    scores = np.array([(each.value - truth.mean()) / each.stderr for each in estimates])
    assert abs(scores.mean()) < 0.3
    assert 0.8 < scores.std() < 1.2


def test_a_shared_domain_interacts_with_each_side():
    def target(x, _):
        return np.tanh(x[0]) * np.tanh(x[2]) + x[1]

    sets = sets_of([(0, 2), (1, 2)], COMPLETE, 2_000, target=target, shared=2)
    model = fit(sets)
    errors = (model.predict(*X) - target(X, Y)) ** 2
    assert errors.mean() < 0.2 * np.var(np.tanh(X[0]) * np.tanh(X[2]))
    estimate = model.estimate_mse(sets_of([(0, 2), (1, 2)], COMPLETE, 5_000, 1, target, shared=2))
    assert estimate.value == pytest.approx(errors.mean(), abs=3 * estimate.stderr)
    with pytest.raises(ValueError, match="shared domain, x3"):
        model.predict(X[0], X[1])


def test_domains_that_never_meet_are_named():
    with pytest.raises(UnidentifiedError, match="both age and wage"):
        fit(sets_of(ALONE, PAIRWISE[::2], 50, names=["age", "town", "wage"]))


def test_a_domain_without_labels_has_no_term_but_predicts_the_others():
    model = fit(sets_of(ALONE[:2], COMPLETE), **LINEAR)
    assert model.unlabeled_domains == (2,)
    assert not model.parts(*X)[2].any()
    # ρ = 4/3·(X₁ + X₂), whose mean given X₃ is 4/3·X₃.
    assert np.mean((model.predict(None, None, X[2]) - 4 / 3 * X[2]) ** 2) < 0.005


def test_the_linear_form_is_in_the_user_s_units():
    model = fit(sets_of(ALONE, COMPLETE, target=lambda _, y: 100 * y + 7), **LINEAR)
    intercept, slopes = model.linear_form
    assert np.ravel(slopes) == pytest.approx([100] * 3, rel=0.06)
    assert intercept + np.ravel(slopes) @ X == pytest.approx(model.predict(*X))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Sets([Examples((X[0], None), Y), Examples((X[0],))]), "numbers of domains"),
        (lambda: Sets([Examples((None, None), Y)]), r"examples\[0\] must be Examples"),
        (lambda: Sets([]), "no labels"),
        (lambda: Sets([Examples((X[0],), Y, -np.ones(len(Y)))]), "weights.*negative"),
        (lambda: Sets([Examples((X[0],), np.ma.masked_less(Y, 0))]), "y of .* holds NaN"),
        (lambda: sets_of(ALONE, COMPLETE, 9, shared=0), "shared=0"),
        (lambda: fit(sets_of(ALONE, COMPLETE, 9), classes=["linear"]), "classes has 1"),
        (lambda: fit(sets_of(ALONE, COMPLETE, 9), loss="log"), "one-hot"),
        (lambda: fit(sets_of(ALONE, COMPLETE, 9), "impute"), "two domains"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

from dataclasses import replace

import numpy as np
import pytest

from mdreg_core import Population, TrainingSets, UnidentifiedError, World, fit

WORLD = World(target="interacting")


@pytest.mark.parametrize(
    ("world", "sizes", "inputs"),
    [
        (World(), (200, 200, 1000), "both"),
        (WORLD, (400, 100, 2000), "both"),
        (replace(WORLD, target=lambda a, b: 1000 + a - b), (100, 100, 300), "both"),
        (World(), (200, 0, 0), "x1"),
    ],
)
def test_two_standard_errors_cover_the_truth(world, sizes, inputs):
    model = fit(world.sample(100, 100, 1000), classes=["linear"] * 2)
    truth = Population(world).mse(model.predict, inputs)
    estimates = [model.estimate_mse(world.sample(*sizes, seed), inputs) for seed in range(1, 401)]
    scores = np.array([(estimate.value - truth) / estimate.stderr for estimate in estimates])
    assert 0.91 < np.mean(np.abs(scores) < 2) < 0.985
    values = np.array([estimate.value for estimate in estimates])
    assert values.mean() == pytest.approx(truth, abs=3.5 * values.std() / 20)


def test_on_labeled_pairs_it_is_the_ordinary_mse():
    model = fit(WORLD.sample(100, 100, 1000))
    x1, x2, y = (values[0] for values in WORLD.draw(50))
    errors = (model.predict(x1, x2) - y[:, 0]) ** 2
    estimate = model.estimate_mse(TrainingSets(labeled_pairs=(x1, x2, y)))
    assert estimate.value == pytest.approx(errors.mean())
    assert estimate.stderr == pytest.approx(errors.std(ddof=1) / np.sqrt(50))


def test_a_one_domain_fit_needs_only_its_own_labels():
    model, held_out = fit(WORLD.sample(0, 100, 500)), WORLD.sample(0, 50, 0, seed=1)
    x2, y = held_out.labeled2
    expected = np.mean((model.predict(x2=x2) - y[:, 0]) ** 2)
    assert model.estimate_mse(held_out).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sizes", "inputs", "message"),
    [
        ((0, 50, 50), "x1", "labeled1 is empty"),
        ((50, 0, 50), "both", "labeled2 is empty"),
        ((50, 50, 0), "both", "no pairs"),
    ],
)
def test_what_the_sets_cannot_identify_is_refused(sizes, inputs, message):
    with pytest.raises(UnidentifiedError, match=message):
        fit(WORLD.sample(50, 50, 500)).estimate_mse(WORLD.sample(*sizes), inputs)

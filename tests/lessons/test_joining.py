import numpy as np
import pytest

from mdreg_core import TrainingSets, UnidentifiedError, World
from mdreg_widgets.lessons.three_datasets.joining import correlations, join


@pytest.mark.parametrize("on", ["y", "x1"])
def test_each_row_borrows_from_the_nearest_one(on):
    sets = World().sample(40, 25, 60)
    x1, x2, y = join(sets, on)
    wanted, offered, donors = {
        "y": (y, sets.labeled2[1], sets.labeled2[0]),
        "x1": (x1, *sets.unlabeled),
    }[on]
    assert np.array_equal(x2, donors[np.abs(wanted - offered.T).argmin(axis=1)])
    assert np.array_equal(np.hstack([x1, y]), np.hstack(sets.labeled1))


@pytest.mark.parametrize("on", [None, "y", "x1"])
def test_large_tables_approach_the_stated_correlations(on):
    world, rows = World(dependence=-0.4, weights=(1.0, 2.0)), 50_000
    triples = join(world.sample(rows, rows, rows), on) if on else world.draw(rows)
    found, limit = np.corrcoef([np.ravel(x) for x in triples]), correlations(world, on)
    assert found[[0, 1, 0], [2, 2, 1]] == pytest.approx(
        [limit.r1, limit.r2, limit.dependence], abs=0.02
    )


def test_what_cannot_be_joined_says_why():
    with pytest.raises(UnidentifiedError, match="nothing to join"):
        join(World().sample(5, 0, 5))
    wide = np.ones((3, 2))
    with pytest.raises(ValueError, match="one column"):
        join(TrainingSets((wide, [1, 2, 3]), None, (wide, wide)), "x1")
    with pytest.raises(ValueError, match="Gaussian"):
        correlations(World("curved"))
    with pytest.raises(ValueError, match="constant target"):
        correlations(World(dependence=-1.0, noise=0.0))

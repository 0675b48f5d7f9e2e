"""Comparing methods on held-out rows, and the check for one population."""

import numpy as np
import pytest
from scipy.stats import ks_2samp
from sklearn.metrics import log_loss

from mdreg_core import TrainingSets, fit
from mdreg_core.evaluation.comparison import COMPARED, MEAN, Comparison, compare
from mdreg_core.evaluation.holdout import Terms
from mdreg_core.evaluation.shifts import find_shifts


def draw(rng, rows):
    """Independent domains, Y = X₁ + X₂ + noise of variance 0.25."""
    x1, x2, noise = rng.normal(size=(3, rows))
    return x1, x2, x1 + x2 + noise / 2


def three_sets(rng, labels, pairs):
    (x1, _, y1), (_, x2, y2) = draw(rng, labels), draw(rng, labels)
    return (x1, y1), (x2, y2), draw(rng, pairs)[:2]


def five_folds(sets):
    def part(choose):
        return TrainingSets(*(tuple(choose(a) for a in each) for each in sets))

    for k in range(5):
        yield part(lambda a, k=k: np.delete(a, np.s_[k::5])), part(lambda a, k=k: a[k::5])


def test_against_the_truth_the_scores_are_plain_means_with_paired_errors():
    rng = np.random.default_rng(0)
    sets, (x1, x2, y) = three_sets(rng, 40, 200), draw(rng, 300)
    training = TrainingSets(*sets)
    (result,) = compare([(training, TrainingSets(labeled_pairs=(x1, x2, y)))], crossed=False)
    errors = {name: (fit(training, name).predict(x1, x2) - y) ** 2 for name in COMPARED}
    errors[MEAN] = (y - np.mean([sets[0][1], sets[1][1]])) ** 2
    for name, squares in errors.items():
        assert result.loss(name).value == pytest.approx(squares.mean())
        assert result.loss(name).stderr == pytest.approx(squares.std(ddof=1) / 300**0.5)
    paired = errors["average"] - errors["sum"]
    assert result.excess("average", "sum").value == pytest.approx(paired.mean())
    assert result.excess("average", "sum").stderr == pytest.approx(paired.std(ddof=1) / 300**0.5)


def test_cross_validation_finds_the_known_errors_without_a_labeled_pair():
    *steps, result = compare(five_folds(three_sets(np.random.default_rng(0), 5000, 5000)))
    assert len(steps) == 4
    for name, exact in {"minimax": 0.25, "average": 0.75, "domain1": 1.25, MEAN: 2.25}.items():
        assert abs(result.loss(name).value - exact) < 3 * result.loss(name).stderr < 0.25
    assert result.beats("minimax", "average")
    assert not result.beats("average", "minimax")


def test_a_paired_difference_is_covered_by_its_error_bar():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(60):
        *_, result = compare(five_folds(three_sets(rng, 200, 500)), ["sum", "average"])
        extra = result.excess("average", "sum")
        covered += abs(extra.value - 0.5) < 2 * extra.stderr
    assert covered >= 54


@pytest.mark.parametrize(
    ("gain", "crossed", "choice"),
    [(2.9, False, "minimax"), (3.1, False, "sum"), (4.2, True, "minimax"), (4.3, True, "sum")],
)
def test_the_default_is_left_only_for_a_clear_gain(gain, crossed, choice):
    # Two shares that differ by 1 have a standard error of 1.
    default = np.array([5.0, 5.0])
    shares = {"minimax": default, "sum": default - gain / 2 + [0.5, -0.5], MEAN: 2 * default}
    result = Comparison({name: Terms((each,)) for name, each in shares.items()}, crossed)
    assert result.choice == choice


def test_the_log_loss_against_the_truth_is_scikit_learns():
    rng = np.random.default_rng(0)
    (x1, y1), (x2, y2), pairs = three_sets(rng, 60, 300)
    *x, y = draw(rng, 300)
    y1, y2, y = (np.eye(2)[(each > 1).astype(int)] for each in (y1, y2, y))
    training = TrainingSets((x1, y1), (x2, y2), pairs)
    (result,) = compare([(training, TrainingSets(labeled_pairs=(*x, y)))], loss="log")
    for name in ("minimax", "average"):
        expected = log_loss(y, fit(training, name, loss="log").predict(*x))
        assert result.loss(name).value == pytest.approx(expected)
    shares = np.tile(np.vstack([y1, y2]).mean(axis=0), (300, 1))
    assert result.loss(MEAN).value == pytest.approx(log_loss(y, shares), rel=0.01)


def test_no_loss_is_negative_and_differences_keep_their_size():
    shares = {"minimax": [-3.0, -1.0], "sum": [0.0, 1.0], MEAN: [5.0, 5.0]}
    result = Comparison({name: Terms((np.array(each),)) for name, each in shares.items()}, False)
    assert (result.loss("minimax").value, result.excess("sum", "minimax").value) == (0, 5)


def shifts_in(values, groups):
    return find_shifts(values.T, [np.flatnonzero(groups == each) for each in np.unique(groups)])


def test_a_shift_is_found_where_it_is_with_the_usual_distance():
    rng = np.random.default_rng(0)
    values, groups = rng.normal(size=(600, 4)), np.arange(600) % 3
    values[groups == 0, 2] = np.nan
    values[groups == 1, 2] += 0.8
    (shift,) = shifts_in(values, groups)
    assert (shift.column, shift.groups) == (2, (2, 1))
    assert shift.distance == pytest.approx(ks_2samp(values[1::3, 2], values[2::3, 2]).statistic)


def test_one_population_rarely_raises_an_alarm():
    rng, groups = np.random.default_rng(0), np.repeat([0, 1, 2], [30, 60, 300])
    tables = (
        np.hstack([rng.standard_cauchy((390, 4)), rng.integers(2, size=(390, 2))])
        for _ in range(200)
    )
    assert sum(bool(shifts_in(table, groups)) for table in tables) <= 4


def test_a_trifle_in_a_large_table_is_no_shift():
    groups = np.arange(100_000) % 2
    values = np.random.default_rng(0).normal(0.1 * groups)[:, None]
    assert ks_2samp(values[::2, 0], values[1::2, 0]).pvalue < 1e-9
    assert shifts_in(values, groups) == []

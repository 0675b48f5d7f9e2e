import numpy as np
import pytest

from mdreg_core import digits
from mdreg_core.digits import BOTH, HANDWRITING_SHARES, PAPER_SHARES, Outcome, Row, split_rows

DIGIT = np.repeat(np.arange(10), 200)


def sets_of(split):
    return split.labeled1, split.labeled2, split.unlabeled, split.test


@pytest.mark.parametrize(
    ("name", "width", "first_values"),
    [
        ("pixels", 240, [0, 3, 4]),
        ("fourier", 76, [0.065882, 0.19731, 0.10383]),
        ("profiles", 216, [98, 236, 531]),
        ("karhunen-loeve", 64, [-10.297, -11.667, 11.561]),
        ("zernike", 47, [0.011033, 0.83147, 15.352]),
        ("morphology", 6, [1, 0, 0, 133.15]),
    ],
)
def test_views_hold_the_published_values(name, width, first_values):
    x, digit = digits.load_view(name)
    assert x.shape == (2000, width)
    np.testing.assert_allclose(x[0, : len(first_values)], first_values, rtol=1e-6)
    np.testing.assert_array_equal(digit, DIGIT)


def test_wrong_requests_name_their_cause():
    with pytest.raises(ValueError, match="'sound'"):
        digits.load_view("sound")
    with pytest.raises(ValueError, match="labeled2 has 300 rows; asked for 301"):
        split_rows(DIGIT, HANDWRITING_SHARES).first(10, 301)
    with pytest.raises(ValueError, match="too few"):
        split_rows(DIGIT, PAPER_SHARES, groups=DIGIT % 3)


def test_splits_are_disjoint_balanced_nested_and_seeded():
    split = split_rows(DIGIT, HANDWRITING_SHARES, seed=3)
    assert tuple(map(len, sets_of(split))) == (300, 300, 900, 500)
    assert sorted(np.concatenate(sets_of(split))) == list(range(2000))
    for rows in sets_of(split):
        assert (np.sort(DIGIT[rows].reshape(-1, 10)) == np.arange(10)).all()
    np.testing.assert_array_equal(split.first(51, 0).labeled1[:50], split.first(50, 9).labeled1)
    np.testing.assert_array_equal(split.test, split_rows(DIGIT, HANDWRITING_SHARES, 3).test)
    assert set(split.test) != set(split_rows(DIGIT, HANDWRITING_SHARES, 4).test)


@pytest.mark.parametrize(
    ("speakers", "expected"), [(32, (8, 8, 10, 6)), (16, (4, 4, 5, 3)), (4, (1, 1, 1, 1))]
)
def test_speakers_are_split_whole_in_the_papers_proportion(speakers, expected):
    speaker = np.arange(2000) % speakers
    split = split_rows(DIGIT, PAPER_SHARES, groups=speaker)
    assert tuple(len(set(speaker[rows])) for rows in sets_of(split)) == expected
    assert sorted(np.concatenate(sets_of(split))) == list(range(2000))


def test_an_outcome_counts_by_hand():
    outcome = Outcome(truth=np.array([6, 6, 9, 0]), predicted=np.array([6, 9, 9, 0]))
    assert outcome.accuracy == 0.75
    assert outcome.stderr == pytest.approx((5 / 8 * 3 / 8 / 8) ** 0.5)
    assert (outcome.confusion[6, 9], outcome.confusion[9, 6], outcome.confusion.sum()) == (1, 0, 4)


@pytest.fixture(scope="module")
def small():
    x1, x2 = digits.load_view("karhunen-loeve")[0][:, :12], digits.load_view("zernike")[0][:, :8]
    return x1, x2, split_rows(DIGIT, HANDWRITING_SHARES).first(100, 60, 200)


def test_the_plug_in_row_is_equation_8_written_out(small):
    x1, x2, split = small
    y = np.eye(10)[DIGIT] - 0.1
    pairs = np.hstack([x1, x2])[split.unlabeled]
    cross = [
        (x[rows] - x[rows].mean(axis=0)).T @ y[rows] / len(rows)
        for x, rows in ((x1, split.labeled1), (x2, split.labeled2))
    ]
    weights = np.linalg.solve(np.cov(pairs.T, bias=True), np.vstack(cross))
    expected = ((np.hstack([x1, x2])[split.test] - pairs.mean(axis=0)) @ weights).argmax(axis=1)
    [(_, outcome)] = digits.run_experiment(x1, x2, DIGIT, split, rows=[Row(BOTH, BOTH, "plug-in")])
    # Dividing by L or by L − 1 may tip a few close calls.
    assert np.mean(outcome.predicted == expected) > 0.97


def test_each_row_sees_only_what_it_may(small):
    x1, x2, split = small
    rng = np.random.default_rng(0)
    for row, outcome in digits.run_experiment(x1, x2, DIGIT, split):
        x, digit, labeled = {1: x1.copy(), 2: x2.copy()}, rng.permutation(DIGIT), sets_of(split)
        for domain in BOTH:
            own = labeled[domain - 1]
            seen = [*split.unlabeled]
            if domain in row.labels:
                digit[own] = DIGIT[own]
                seen += [*own]
            if domain in row.inputs:
                seen += [*split.test]
            x[domain][np.setdiff1d(range(2000), seen)] = np.nan
        [(_, blind)] = digits.run_experiment(x[1], x[2], digit, split, rows=[row])
        np.testing.assert_array_equal(blind.predicted, outcome.predicted)
        assert outcome.accuracy > 0.3, row


def test_rows_without_their_labels_are_left_out(small):
    x1, x2, split = small
    assert [row for row, _ in digits.run_experiment(x1, x2, DIGIT, split.first(0, 20))] == [
        Row((2,), (2,)),
        Row((2,), (1,)),
    ]
    assert not list(digits.run_experiment(x1, x2, DIGIT, split.first(0, 0)))

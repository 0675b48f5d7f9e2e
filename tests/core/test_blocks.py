"""Finding the blocks of a table from its gaps."""

import numpy as np
import pytest

from mdreg_core.tables import Blocks, find_blocks
from mdreg_core.tables.blocks import MAX_SUBSETS

# Each set: the blocks that it shows, y if it is labeled, and its rows. Every set has z.
PATTERNS = {
    "two": {"ay": 100, "by": 100, "ab": 1500},
    "lopsided": {"ay": 30, "by": 500, "ab": 1500},
    "many pairs": {"ay": 30, "by": 30, "ab": 30_000},
    "few pairs": {"ay": 500, "by": 500, "ab": 40},
    "some complete": {"ay": 100, "by": 100, "ab": 1000, "aby": 20, "a": 50},
    "never together": {"ay": 100, "by": 100},
    "three": {"ay": 60, "by": 60, "cy": 60, "abc": 1000},
    "three in twos": {"ay": 60, "by": 60, "cy": 60, "ab": 300, "bc": 300, "ac": 300},
    "labeled twos": {"aby": 100, "bcy": 100, "abc": 500},
    "five": {"ay": 40, "by": 40, "cy": 40, "dy": 40, "ey": 40, "abcde": 1000},
}


def gaps(sets, letters, scatter=0.0, seed=0):
    """`letters` names each column's block."""
    rows = np.repeat(list(sets), list(sets.values()))
    filled = np.array([[letter in f"{name}z" for letter in letters] for name in sets])
    filled = np.repeat(filled, list(sets.values()), axis=0)
    filled &= np.random.default_rng(seed).random(filled.shape) >= scatter
    return filled, np.char.endswith(rows, "y")


def expected(letters):
    columns = {a: tuple(at for at, b in enumerate(letters) if a == b) for a in letters}
    shared = columns.pop("z", ())
    return Blocks(tuple(sorted(columns.values())), shared)


@pytest.mark.parametrize("scatter", [0, 0.02, 0.15])
@pytest.mark.parametrize("shared", [0, 1, 3])
@pytest.mark.parametrize("name", PATTERNS)
def test_blocks_are_found_under_scattered_gaps(name, shared, scatter):
    sets, right = PATTERNS[name], 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        blocks = sorted(set("".join(sets)) - {"y"})
        letters = [*np.repeat(blocks, rng.integers(1, 6, len(blocks))), *"z" * shared]
        letters = rng.permutation(letters).tolist()
        always = [a for a in blocks if all(a in each for each in sets)]
        truth = expected(["z" if a in always else a for a in letters])
        right += find_blocks(*gaps(sets, letters, scatter, seed)) == truth
    assert right >= (9 if scatter else 10)


def test_one_labeled_set_and_pairs_are_the_papers_two_domains():
    assert find_blocks(*gaps({"ay": 50, "ab": 500}, "abba")) == Blocks(((0, 3), (1, 2)))


@pytest.mark.parametrize("scatter", [0, 0.1, 0.5])
def test_a_table_without_blocks_is_cut_in_half(scatter):
    assert find_blocks(*gaps({"ay": 500}, "aaaaa", scatter)) == Blocks(((0, 1), (2, 3, 4)))


def test_empty_rows_and_columns_change_nothing():
    filled, labeled = gaps(PATTERNS["two"], "aa-bbz")
    filled[::7] = False
    assert find_blocks(filled, labeled) == Blocks(((0, 1), (3, 4)), (5,))
    assert find_blocks(filled & False, labeled) == Blocks(())
    assert find_blocks(filled[:, :1], labeled) == Blocks(((0,),))


def test_columns_that_lose_cells_in_twos_do_not_multiply_the_blocks():
    """As when a category with scattered gaps has been made into columns of 0 and 1."""
    filled, labeled = gaps(PATTERNS["two"], "a" * 20 + "b" * 20, scatter=0.1)
    filled = np.repeat(filled, 2, axis=1)
    assert find_blocks(filled, labeled) == expected("a" * 40 + "b" * 40)


def test_tangled_gaps_give_few_subsets():
    rng = np.random.default_rng(0)
    filled = rng.normal(size=(3000, 3)) @ rng.normal(size=(3, 40)) > -1
    found = find_blocks(filled, np.arange(3000) < 500)
    assert sorted(sum(found.domains, ())) == list(range(40))
    assert len(np.unique(found.shown(filled)[:, : len(found.blocks)], axis=0)) <= MAX_SUBSETS + 1

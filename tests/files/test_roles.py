"""Guessing what the columns are for."""

import numpy as np
import pandas as pd
import pytest

from mdreg_widgets.files.roles import (
    SHARED,
    guess_domains,
    guess_target,
    reason_to_leave_out,
    reasons_to_leave_out,
)
from mdreg_widgets.files.wording import shortened


@pytest.mark.parametrize("seed", range(60))
def test_the_gaps_reveal_the_roles_in_any_order_and_under_any_name(seed):
    rng = np.random.default_rng(seed)
    widths = rng.choice([1, 2, 7], 2)
    sizes = [*rng.choice([20, 100, 300], 2), rng.choice([400, 5000]), rng.choice([0, 0, 15])]
    kinds = rng.permutation(np.repeat(range(4), sizes))
    groups = rng.permutation(np.repeat(range(3), [*widths, 1]))
    gaps = kinds[:, None] == np.array([1, 0, 2])[groups]
    gaps |= (rng.random(gaps.shape) < 0.02 * (seed % 2)) & (groups < 2)
    table = pd.DataFrame(np.where(gaps, np.nan, 1.0)).add_prefix("c")
    names = dict.fromkeys(table.columns, "")

    target = guess_target(table, names)
    assert target == table.columns[groups.argmax()]
    domains = guess_domains(table, target, names)
    found = {frozenset(name for name in domains if domains[name] == at) for at in (1, 2)}
    assert found == {frozenset(table.columns[groups == group]) for group in (0, 1)}
    assert next(iter(domains.values())) == 1


def with_gaps(**patterns):
    """A letter for each set: x where the column is filled there."""
    columns = {
        name: np.repeat([1.0 if mark == "x" else np.nan for mark in pattern], 20)
        for name, pattern in patterns.items()
    }
    return pd.DataFrame(columns), dict.fromkeys(patterns, "")


def test_a_name_decides_between_three_equal_patterns():
    table, names = with_gaps(label="xx-", a="x-x", b="-xx")
    assert guess_target(table, names) == "label"


def test_a_column_in_both_labeled_sets_is_shared():
    table, names = with_gaps(site="xxx", a="x-x", b="-xx", y="xx-")
    assert guess_domains(table, "y", names) == {"site": SHARED, "a": 1, "b": 2}


def test_with_one_labeled_set_the_other_domain_is_what_it_lacks():
    table, names = with_gaps(a="xx", b="-x", c="xx", d="-x", y="x-")
    assert guess_domains(table, guess_target(table, names), names) == {
        "a": 1,
        "b": 2,
        "c": 1,
        "d": 2,
    }


def test_a_complete_table_is_cut_in_half_and_stray_gaps_make_no_target():
    table, names = with_gaps(a="xxxx-", b="xxxxx", c="xxxxx", d="xxxxx", last="xxxxx")
    assert guess_target(table, names) == "last"
    assert guess_domains(table, "last", names) == {"a": 1, "b": 1, "c": 2, "d": 2}


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("patient_id", np.arange(40) ** 2, "an identifier"),
        ("subject", np.repeat(np.arange(40) * 3, 5), "an identifier"),
        ("counter", [*range(40), np.nan], "an identifier"),
        ("NO", np.arange(40) / 7, ""),
        ("n", np.arange(40)[::-1], "an identifier"),
        ("name", [f"P{at}" for at in range(40)], "an identifier or free text"),
        ("when", ["2024-01-31", "2024-02-01"] * 20, "dates or times"),
        ("town", [f"T{at % 35}" for at in range(200)], "too many categories"),
        ("unit", ["kg"] * 40, "always the same"),
        ("unused", [np.nan] * 40, "empty"),
        ("acid", np.arange(40) ** 2, ""),
        ("colour", ["red", "green"] * 20, ""),
    ],
)
def test_columns_that_are_left_out(name, values, reason):
    assert reason_to_leave_out(pd.Series(values, name=name)) == reason


@pytest.mark.parametrize("is_complete", [False, True])
def test_a_comment_column_is_left_out_but_scarce_labels_are_not(is_complete):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(2000, 3)), columns=["a", "b", "gain"])
    if not is_complete:
        table.loc[:29, "b"] = table.loc[30:59, "a"] = table.loc[60:, "gain"] = np.nan
    table["remark"] = rng.choice(["late", "redo", None], 2000, p=[0.015, 0.015, 0.97])
    reasons = reasons_to_leave_out(table)
    assert reasons == {"a": "", "b": "", "gain": "", "remark": "filled in few rows"}
    assert guess_target(table, reasons) == "gain"
    assert guess_domains(table, "gain", reasons) == {"a": 1, "b": 2}


def test_long_names_that_start_alike_are_cut_where_they_differ():
    start = "Customer was very satisfied with the "
    names = [start + "price", start + "service", "short", "A long name that is like no other"]
    assert shortened(names, 20) == [
        "Customer…price",
        "Customer…service",
        "short",
        "A long name that is…",
    ]
    alike = [f"{'x' * 30}{a}{'y' * 30}{b}{'z' * 30}" for a in "12" for b in "123"]
    assert len(set(shortened(alike, 12))) == 6

"""Stacking files, hiding cells, encoding categories and writing a table."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from mdreg_widgets.files import encode, hide_cells, stack_tables
from mdreg_widgets.files.reader import parse_table
from mdreg_widgets.files.writer import to_csv

NAN = np.nan


def test_files_are_stacked_by_column_name():
    files = {"a": b"x,y\n1.5,low\n", "b": b"Y,z\n2,3.5\n", "c": b"z,X\n4.5,5.5\n"}
    table = stack_tables({name: parse_table(data) for name, data in files.items()})
    assert table.astype(object).fillna("").to_dict("list") == {
        "source file": ["a", "b", "c"],
        "x": [1.5, "", 5.5],
        "y": ["low", "2", ""],
        "z": ["", 3.5, 4.5],
    }


def stacked(*files):
    return stack_tables({f"{at}.csv": parse_table(data) for at, data in enumerate(files, 1)})


def test_booleans_of_a_workbook_are_those_of_the_text_files_beside_it():
    pd.DataFrame({"x": [1.5, 2.5], "ok": [True, False]}).to_excel(book := io.BytesIO(), index=False)
    texts = b"x,ok\n3.5,FALSE\n4.5,TRUE\n"
    assert stacked(book.getvalue(), texts, texts)["ok"].tolist()[:3] == ["TRUE", "FALSE", "FALSE"]
    assert stacked(book.getvalue(), b"x,ok\n3.5,0\n4.5,1\n")["ok"].tolist() == [1, 0, 0, 1]


def test_a_category_takes_the_spelling_of_most_files():
    table = stacked(b"x,c\n1,good\n2,Bad\n", b"x,c\n3,Good\n", b"x,c\n4,Good\n")
    assert table["c"].tolist() == ["Good", "Bad", "Good", "Good"]
    assert table.attrs["notes"] == ["Read “good” as “Good” in “c”."]


def test_a_word_in_a_short_file_is_a_gap_where_the_other_files_have_numbers():
    table = stacked(b"x;y\n1,5;0\n2,5;1\n7;1\n", b"x;y\n3,5;pending\nunknown;pending\n")
    np.testing.assert_array_equal(table["x"], [1.5, 2.5, 7, 3.5, NAN])
    np.testing.assert_array_equal(table["y"], [0, 1, 1, NAN, NAN])
    assert "“x” holds numbers, but “2.csv” has “unknown”" in table.attrs["notes"][0]


def test_codes_stay_text_beside_a_file_where_they_look_like_numbers():
    table = stacked(b"zip,x\n10001,1\n10002,5\n", b"zip,x\n02134,2\n")
    assert table["zip"].tolist() == ["10001", "10002", "02134"]


def test_files_without_names_are_not_matched_by_position():
    with pytest.raises(ValueError, match="“b” has no header"):
        stack_tables({"a": parse_table(b"x,y\n1,2\n"), "b": parse_table(b"1,2\n5,3\n")})


def test_hiding_leaves_three_sets_that_grow_without_changing():
    table = pd.DataFrame({"a": range(30), "b": ["red"] * 30, "y": np.arange(30.0)})
    small, large = (hide_cells(table, "y", ["a"], ["b"], (n, 7)).isna() for n in (5, 6))
    assert small.sum().to_dict() == {"a": 7, "b": 5, "y": 18}
    assert (small.sum(axis="columns") == 1).all()
    assert large["b"][small["b"]].all()
    assert large["a"].equals(small["a"])
    assert table.notna().all(axis=None)
    with pytest.raises(ValueError, match="30 complete rows, too few for 20 "):
        hide_cells(table, "y", ["a"], ["b"], (20, 10))


def test_categories_become_columns_and_gaps_stay_gaps():
    encoded = encode(pd.DataFrame({"c": ["red", None, "blue"], "x": [1, np.inf, 3]}))
    assert list(encoded.columns) == ["c = blue", "c = red", "x"]
    np.testing.assert_array_equal(encoded, [[0, 1, 1], [NAN, NAN, NAN], [1, 0, 3]])


def test_only_the_commonest_categories_get_a_column():
    encoded = encode(pd.DataFrame({"c": [*map(str, range(100)), "99"]}))
    assert encoded.shape == (101, 30)
    assert encoded["c = 99"].sum() == 2


def test_classes_that_are_signs_are_written_as_they_are():
    written = to_csv(pd.DataFrame({"test": ["+", "-", "+/-", "+cmd"]})).decode("utf-8-sig")
    assert written.split() == ['"test"', '"+"', '"-"', '"+/-"', '"\'+cmd"']


def test_written_text_cannot_become_a_formula_and_numbers_keep_every_digit():
    texts = ["=1+1", "@x", "+a", "-a", 'a;=1,"b"\nc', None]
    table = pd.DataFrame({"=name": texts, "x": [-1.0, 0.1 + 0.2, NAN, 1e-30, 5, 6]})
    rows = list(csv.reader(to_csv(table).decode("utf-8-sig").splitlines(keepends=True)))
    names, numbers = zip(*rows, strict=True)
    assert names == ("'=name", "'=1+1", "'@x", "'+a", "'-a", 'a;=1,"b"\nc', "")
    assert numbers == ("x", "-1", "0.30000000000000004", "", "1e-30", "5", "6")

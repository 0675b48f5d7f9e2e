"""`read_table` on tables as people save them."""

import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mdreg_widgets.files import read_table, workbook
from mdreg_widgets.files.problems import TableError

SHARED = Path(__file__).resolve().parents[3] / "shared" / "data"
REAL, FAULTS = SHARED / "files", SHARED / "faults"
NAN = np.nan

# No row is complete.
NAMES = ["id", "größe", "city", "income", "y"]
HEADER = ",".join(NAMES)
ROWS = [
    ["P1", 171.5, "Zürich", None, 3.25],
    ["P2", None, None, 4883.35, -2.5],
    ["P3", 160.0, "São Paulo", 5705.5, None],
    ["P4", 180.25, "Zürich", None, 0.125],
    ["P5", None, None, 912.0, 7.0],
    ["P6", 155.5, "São Paulo", 12000.75, None],
]


def assert_is_the_table(frame):
    assert list(frame.columns) == NAMES
    assert frame.astype(object).where(frame.notna(), None).to_numpy().tolist() == ROWS


def written(separator=",", number=str, gap="", text=str):
    def cell(value):
        return gap if value is None else text(value) if isinstance(value, str) else number(value)

    return "".join(separator.join(map(cell, row)) + "\n" for row in [NAMES, *ROWS])


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


SAVED_AS = {
    "plain": written(),
    "tabs": written("\t"),
    "bars": written("|"),
    "spaces after commas": written(", "),
    "all quoted": written(number='"{}"'.format, text='"{}"'.format, gap='""'),
    "decimal commas": written(";", lambda value: str(value).replace(".", ",")),
    "thousands points": written(";", german),
    "quoted decimal commas": written(",", lambda value: f'"{german(value)}"'),
    "thousands spaces": written(";", lambda value: german(value).replace(".", "\u202f")),
    "thousands commas": written(number='"{:,}"'.format),
    "money": written(number=lambda v: f'"${v:,}"' if v > 0 else f"(${-v})"),
    "typographic minus": written().replace("-", "−"),
    "exponents": written(number="{:.8E}".format),
    **{f"gap {gap}": written(gap=gap) for gap in ["NA", "n/a", "?", "-", ".", "NULL", "#N/A"]},
    **{name: written().encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"]},
    "Windows lines": written().replace("\n", "\r\n"),
    "old Mac lines": written().replace("\n", "\r"),
    "empty rows": "\n" + written().replace("\n", "\n\n,,,,\n  \n"),
    "trailing separators": written().replace("\n", ",\n"),
    "title": "Survey, spring 2024\n\n" + written(),
    "padded title": "Survey;;;;\n;;;;\n" + written(";"),
    "export details": "Exported,2024\nRows,6\n" + written(),
    "separator line": "sep=;\n" + written(";"),
    "group names": ",Body,,Money,\n" + written(),
    "units": written().replace("y\nP1", "y\n,cm,,EUR,kg\nP1"),
    "three header rows": written().replace(
        "y\nP1", "y\nNumber,Height,Town,Pay,Gain\n,cm,,EUR,kg\nP1"
    ),
    "sums with no such word": written() + "All six,667.25,,23501.6,7.875\n",
    "footnote directly below": written() + "Source: our survey\n",
    "code fence": f"```csv\n{written()}```\n",
    "dashes for units": written().replace("y\nP1", "y\n\n,-,,-,-\nP1"),
    "total": written() + "Total,667.25,,23501.6,7.875\n",
    "summary rows": written() + "Mean,166.8,,5875.4,1.9\nSD,11.2,,4571.3,4.1\n",
    "files pasted together": written()
    .replace("\nP3", f"\n{HEADER}\nP3")
    .replace("\nP5", f"\n{HEADER}\nP5"),
    "footnote": written() + "\nSource: our survey, 2024 wave\n",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_same_table_saved_another_way(read, form):
    assert_is_the_table(read(SAVED_AS[form]))


def test_a_workbook_with_a_cover_sheet_a_title_and_an_offset(tmp_path):
    rows = [["Survey"], [], *([None, *row] for row in [NAMES, *ROWS]), [], ["Checked in May"]]
    path = save_workbook(tmp_path / "book.xlsx", cover=[["Read me"]], data=rows, other=[["a"], [1]])
    frame = read_table(path)
    assert_is_the_table(frame)
    assert frame.attrs["notes"][0] == "Read the sheet “data”, not “cover” and “other”."
    assert read_table(path, sheet="other").to_dict("list") == {"a": [1]}
    with pytest.raises(TableError, match="no sheet “x”, only “cover”"):
        read_table(path, sheet="x")


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_with_gaps_come_back(read, seed):
    rng = np.random.default_rng(seed)
    rows, width = rng.choice([6, 40, 700]), rng.integers(1, 4)
    table = pd.DataFrame(
        {f"x {at}": rng.normal(0, 10.0 ** rng.integers(5), rows) for at in range(2 * width)}
    ).round(rng.choice([1, 2, 17]))
    table["y"] = rng.choice(["low", "high, very"], rows) if seed % 3 else rng.normal(size=rows)
    sets = np.arange(rows) % 3 if seed % 2 else np.sort(np.arange(rows) % 3)
    for index, columns in enumerate(np.split(table.columns.to_numpy(), [width, 2 * width])):
        table.loc[sets == index, columns] = NAN
    separator, decimal = [(",", "."), (";", ","), ("\t", ","), ("\t", "."), (";", ".")][seed % 5]
    text = table.to_csv(index=False, sep=separator, decimal=decimal, na_rep=rng.choice(["", "NA"]))
    frame = read(rng.choice(["", "A title\n\n"]) + text)
    pd.testing.assert_frame_equal(frame, table, check_dtype=False, rtol=1e-12, atol=0)


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)]
)
def test_an_ambiguous_number_is_refused_until_the_mark_is_chosen(read, cell, point, comma):
    text = f"a;b\n7;8\n{cell};9\n"
    with pytest.raises(TableError, match=f"“{cell}” in row 3, column “a”.*decimal mark") as refusal:
        read(text)
    assert refusal.value.option == "decimal"
    assert read(text, decimal=".")["a"].tolist() == [7, point]
    assert read(text, decimal=",")["a"].tolist() == [7, comma]


def test_another_column_settles_the_mark(read):
    assert read("a;b\n1.234;2,5\n")["a"].tolist() == [1234]
    assert read("a;b\n1.234;2.5\n")["a"].tolist() == [1.234]


def test_a_point_between_commas_is_a_decimal_point(read):
    assert read("a,b\n1.234,5.678\n")["a"].tolist() == [1.234]


def test_codes_keep_their_digits(read):
    frame = read("zip,card,y\n10001,12345678901234567,1\n02134,12345678901234568,2\n")
    assert frame["zip"].tolist() == ["10001", "02134"]
    assert frame["card"].tolist() == ["12345678901234567", "12345678901234568"]


def test_a_code_far_down_the_file_keeps_its_zero(read):
    assert read("zip,x\n" + "10001,1.5\n" * 500 + "02134,2.5\n")["zip"].iloc[-1] == "02134"


def test_na_is_a_category_only_where_the_numbers_mark_their_gaps_otherwise(read):
    assert read("region,x\nNA,1\nEU,\nEU,3\n")["region"].tolist() == ["NA", "EU", "EU"]
    assert read("region,x\nNA,1\nEU,NA\nEU,3\n")["region"].isna().tolist() == [True, False, False]
    unsettled = read("region,x\nNA,1\nEU,5\nEU,3\n")
    assert unsettled["region"].isna().tolist() == [True, False, False]
    assert unsettled.attrs["notes"] == ["Read “NA” in “region” as a gap."]


def test_a_files_own_word_for_a_gap_is_learned_and_reported(read):
    frame = read("x,kind\n" + "".join(f"{n}.5,a\nk.A.,k.A.\n" for n in range(12)))
    assert frame.isna().sum().tolist() == [12, 12]
    assert frame.attrs["notes"] == ["Read “k.a.” as a gap."]


def test_a_learned_word_for_a_gap_holds_among_few_numbers_too(read):
    frame = read("x,flag\n" + "".join(f"{n}.5,unknown\nunknown,{n % 2}\n" for n in range(12)))
    assert frame.sum().tolist() == [72, 6]


def test_a_minus_beside_a_plus_is_a_category(read):
    assert read("x,test\n1.5,+\n2.5,-\n3.5,+\n")["test"].tolist() == ["+", "-", "+"]


def test_the_last_rows_may_hold_only_a_domain_that_starts_far_down(read):
    text = "a,b,y\n" + "1.5,,2\n" * 400 + "".join(f",{n}.5,\n" for n in range(5))
    assert read(text)["b"].tail(5).tolist() == [0.5, 1.5, 2.5, 3.5, 4.5]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ('x,size\n1,big\n2,"small\n3,"big\n4,big', "cell in row 3 spans several lines"),
        ("x,y\n1,yes\n2,Yes\n3,no\n", "Read “Yes” as “yes”"),
        ("x,y\n1,20\n2,25%\n", "as fractions of 1, from “25%” in row 3"),
        ("x,y\n" + "".join(f"1,{n}.5 kg\n" for n in range(12)), "units, as in “0.5 kg”"),
        ("g,y\na,1\nTotal,1\nb,2\n", "holds “Total”"),
        ("výška,čas\n1,2\n".encode("cp1250"), "characters “ý š è”"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_may_be_misread_gets_a_note(read, content, note):
    (said,) = read(content).attrs["notes"]
    assert note in said


def test_a_stray_word_among_numbers_is_kept_and_reported(read):
    text = "x,y\n1.5,1\n2.5,2\nabout 3,3\n4.5,4\n"
    frame = read(text)
    assert frame["x"].tolist() == ["1.5", "2.5", "about 3", "4.5"]
    assert "row 4 holds “about 3”" in frame.attrs["notes"][0]
    np.testing.assert_array_equal(read(text, strays_are_gaps=True)["x"], [1.5, 2.5, NAN, 4.5])


def test_a_number_that_marks_gaps_is_pointed_out_and_can_be_named(read):
    text = "x,y\n1.5,1\n-999.0,-999\n2.5,2\n"
    assert "-999 stands in 2 cells" in read(text).attrs["notes"][0]
    assert read(text, missing=["-999"]).isna().sum().tolist() == [1, 1]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1.5,2\n3,4\n5,7\n", ["column 1", "column 2"], 3),
        ("country,2019,2020\nChad,1.5,\nPeru,,2.5\n", ["country", "2019", "2020"], 2),
        ("0,1,2\n1.5,,3\n,2.5,1\n", ["0", "1", "2"], 2),
        (",a,b\n0,1.5,\n1,,2.5\n", ["column 1", "a", "b"], 2),
        ('"a","b"\n"r1",1.5,2\n"r2",2.5,3\n', ["row", "a", "b"], 2),
        ("a,a,a (2)\n1,5,3\n", ["a", "a (3)", "a (2)"], 1),
        ('"a\nb",c\n1,"x\ny"\n2,z\n', ["a b", "c"], 2),
        ("Title\nsize,kind,y\nbig,,no\n,red,yes\nbig,red,\n", ["size", "kind", "y"], 3),
        ("400,450,520,y\n9.5,3,,1\n,2.5,1,4\n", ["400", "450", "520", "y"], 2),
        ("land,x\nChad,1.5\nPeru,2.5\nTogo,n/a\n", ["land", "x"], 3),
        ("name,x\nAda,1.5\nBo,2.5\nMax,3.5\n", ["name", "x"], 3),
        ("weight\n1.5\n2.5\n", ["weight"], 2),
        ("id,x,y\nP1,1.5,2\nP2,2.5,3\nP3,,\n", ["id", "x", "y"], 3),
        ("name,x\nAda Ng,1.5\nBo Li,2.5\nCy O'Neil,\nDi de la Rue,\n", ["name", "x"], 4),
        ("name,x\nAda,1.5\nBo,2.5\nCy,\n\nOur survey,\n", ["name", "x"], 3),
        ("name,x,y\nAda,NA,NA\nBo,2.5,1\nCy,3.5,2\n", ["name", "x", "y"], 3),
        ("grade,x,y\nGood,1.5,4\nPoor,2.5,9\nGood,5,2\nAverage,4.5,7\n", ["grade", "x", "y"], 4),
        ("grade,x,y\nGood,1.5,4\nPoor,2.5,9\nGood,5,2\nAverage,3,5\n", ["grade", "x", "y"], 3),
        ("brand,x\nShell,1.5\nBP,2.5\nTotal,1.75\n", ["brand", "x"], 3),
        ("x,kind,y\n1.5,,no\n2.5,red,\n,red,no\n", ["x", "kind", "y"], 3),
    ],
)
def test_headers_and_last_rows(read, text, names, rows):
    frame = read(text)
    assert (list(frame.columns), len(frame)) == (names, rows)


def test_options_overrule_the_guesses(read):
    assert list(read("5,3\n1,2\n", header_row=1).columns) == ["5", "3"]
    assert len(read("a,b\nc,d\n", header_row=0)) == 2
    assert list(read("a b\n1 2\n", separator=" ").columns) == ["a", "b"]
    russian = "рост,вес\n1,2\n".encode("cp1251")
    assert "choose another encoding" in read(russian).attrs["notes"][0]
    assert list(read(russian, encoding="cp1251").columns) == ["рост", "вес"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (",,\n,,\n", "cells are empty"),
        ("a,b\n", "no rows of data"),
        ("a,b\n1,2\n3,New York, NY\n5,6\n", "Row 3 has more cells"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", "Row 3 has more cells"),
        ("x\n1,5\n2,5\n3,5\n", "Row 2 has more cells"),
        ("a,b\n" + "1,2\n" * 500 + "1,2,3\n", "Row 502 has more cells"),
        ("a,b\n" + "1,2\n" * 500 + "1,2,3,4,5,6\n", "Row 502 has more cells"),
        ("a,b\n" + "1,2\n" * 500 + '3,"4\n5,6\n', "Row 502 has a cell that never ends"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not a CSV, TSV or xlsx"),
        ('a,"b\n1,2\n3,4\n', "Row 1 has a cell that never ends"),
        ('[{"a": 1, "b": 2},\n {"a": 3, "b": 4}]', "This is JSON"),
        ('{\n  "a": [1, 2],\n  "b": [3, 4]\n}', "This is JSON"),
        ('{"a": 1, "b": 2}\n{"a": 3, "b": 4}\n', "This is JSON"),
        ("\n<!DOCTYPE html>\n<html><p>Sign in, please</p>\n<p>a,b</p>", "a web page"),
        ("Dear Ada,\nhere are the data, as promised.\nCall me, or write.\n", "running text"),
        ((Path(__file__).parents[2] / "LICENSE").read_text(), "running text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_a_workbook_with_only_a_header_is_refused(tmp_path):
    with pytest.raises(TableError, match="no rows of data"):
        read_table(save_workbook(tmp_path / "book.xlsx", data=[NAMES]))


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    path = save_workbook(tmp_path / "book.xlsx", data=[NAMES, *ROWS])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/image.bmp", bytes(3_000_000))
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 2_000_000)
    with pytest.raises(TableError, match="unpacks to 3 MB; the limit is 2 MB"):
        read_table(path)


@pytest.mark.parametrize("place", ["AZ500000", "A1048576", "XFD1048576", "XFD1"])
def test_a_note_in_a_far_cell_costs_no_more_than_the_table(tmp_path, place):
    path = save_workbook(tmp_path / "book.xlsx", data=[NAMES, *ROWS])
    book = openpyxl.load_workbook(path)
    book.active[place] = "checked"
    book.active["ZZ900000"].number_format = "0.0"
    book.save(path)
    assert np.size(workbook.Workbook(path.read_bytes(), 100, None).head) < 300
    assert_is_the_table(read_table(path).dropna(axis="columns", how="all"))


def test_a_sheet_with_values_all_over_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for at in range(1, 700):
        book.active.cell(20 * at, 20 * at, at)
    book.save(path := tmp_path / "book.xlsx")
    with pytest.raises(TableError, match="the limit is 30,000,000 cells"):
        read_table(path)


def test_a_number_too_large_for_its_date_format_is_refused(tmp_path):
    book = openpyxl.load_workbook(save_workbook(tmp_path / "b.xlsx", data=[["a"], [-8e12]]))
    book.active["A2"].number_format = "yyyy-mm-dd"
    book.save(path := tmp_path / "book.xlsx")
    with pytest.raises(TableError, match="formatted as a date"):
        read_table(path)


@pytest.mark.parametrize("cell", ["x" * 200_000, "so, and so; on\n" * 14_000 + "end"], ids=len)
def test_a_cell_may_be_very_long(read, cell):
    frame = read(f'a,note,y\n1,"{cell}",2.5\n2,short,3.5\n3,,4.5\n')
    assert (frame["note"][0], frame["y"].tolist()) == (cell, [2.5, 3.5, 4.5])


def test_a_table_of_sentences_is_a_table(read):
    assert read("remark,x\n" + f"{'so ' * 300},1.5\n" * 9).shape == (9, 2)
    assert read("remark, x\n" + "it was a fine day, 1.5\n" * 9).shape == (9, 2)
    assert read("who,remark\n" + 'Ada,"it was a fine day, all in all"\n' * 9).shape == (9, 2)


def test_empty_rows_can_keep_their_place_but_blank_lines_and_filler_do_not(read):
    def column(text):
        return read(text, keep_empty_rows=True)["a"].fillna(0).tolist()

    assert column("a,b\n,\n1,2\n\n,\n3,5\n,\n\n") == [0, 1, 0, 3, 0]
    assert column("a,b\n1,2\n3,5\n" + ",\n" * 20) == [1, 3]
    assert column("a,b\n1,2\n3,5\n,\nSource: us,\n") == [1, 3]


def test_letter_case_makes_no_new_category_except_among_symbols(read):
    frame = read("x,smokes,gene\n1,No,aa\n2,yes,Aa\n3,no,AA\n4,YES,aa\n")
    assert frame["smokes"].tolist() == ["No", "yes", "No", "yes"]
    assert frame["gene"].tolist() == ["aa", "Aa", "AA", "aa"]


@pytest.mark.parametrize("empty_rows", [0, 500])
def test_words_for_true_and_false_keep_their_commonest_spelling(read, empty_rows):
    frame = read("x,ok\n" + "1.5,\n" * empty_rows + "2,TRUE\n" + "2.5,true\n3.5,false\n" * 40)
    assert frame["ok"].value_counts().to_dict() == {"true": 41, "false": 40}


def test_a_long_code_far_down_the_file_keeps_its_digits(read):
    frame = read("card,x\n" + ",1.5\n" * 500 + "12345678901234567,2.5\n")
    assert frame["card"].iloc[-1] == "12345678901234567"


def test_the_package_imports_without_pandas():
    code = "import sys, mdreg_widgets.files; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.skipif(not REAL.is_dir(), reason="the public tables are not beside the repository")
@pytest.mark.parametrize(
    ("name", "shape", "row", "column", "value"),
    [
        ("AirQualityUCI.csv", (9357, 15), 0, "CO(GT)", 2.6),
        ("winequality-red.csv", (1599, 12), 0, "density", 0.9978),
        ("montreal_bikes.csv", (310, 10), 1, "Côte-Sainte-Catherine", 1),
        ("SeoulBikeData.csv", (8760, 14), 0, "Temperature(°C)", -5.2),
        ("gdp_per_capita.csv", (189, 7), 1, "2015", 3995.383),
        ("housing_cut.csv", (10147, 10), 0, "ocean_proximity", "NEAR BAY"),
        ("auto_imports.csv", (201, 26), 200, "column 2", 95),
        ("Folds5x2_pp.xlsx", (9568, 5), 1, "AP", 1020.04),
        ("deaths.xlsx", (10, 6), 8, "Name", "Zsa Zsa Gábor"),
    ],
)
def test_real_files(name, shape, row, column, value):
    frame = read_table(REAL / name)
    assert (frame.shape, frame.loc[row, column]) == (shape, value)


@pytest.mark.skipif(not FAULTS.is_dir(), reason="the public tables are not beside the repository")
def test_files_that_have_troubled_other_readers():
    survey = read_table(FAULTS / "survey_export.csv")
    assert survey.select_dtypes("number").shape == (60, 3)
    assert survey.iloc[0].tolist() == ["2024-01-01 10:00:00", 20, 1000, 0]
    wells = read_table(FAULTS / "three_header_rows.csv")
    assert (len(wells), wells.iloc[0].tolist()) == (40, ["01.07.1999", 456.7, 0])
    with pytest.raises(ValueError, match="formatted as a date"):
        read_table(FAULTS / "date_out_of_range.xlsx")
    with pytest.raises(ValueError, match="Save it again"):
        read_table(FAULTS / "dimension_a0.xlsx")

"""The page for users' tables, driven through its forms but without a browser."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes

from mdreg_core.evaluation.comparison import MEAN, Comparison
from mdreg_core.evaluation.holdout import Terms
from mdreg_widgets.figures.words import as_plain
from mdreg_widgets.files.roles import Roles
from mdreg_widgets.kit.export import export
from mdreg_widgets.lessons.your_data import YourDataPage
from mdreg_widgets.lessons.your_data.example import diabetes
from mdreg_widgets.lessons.your_data.sentences import verdict
from pages.notebook import run


def complete(rows=900):
    """The domains are independent and both matter, so averaging is clearly wrong."""
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, rows))
    colour = rng.choice(["red", "green", "blue"], rows)
    y = 2 * a + 2 * b + (colour == "red") + noise / 2
    ids = [f"{at:05}" for at in range(rows)]
    return pd.DataFrame({"id": ids, "a": a, "colour": colour, "score": y, "b": b}).round(4)


def with_gaps(table):
    kind = np.arange(len(table)) % 4
    gaps = {"a": kind == 0, "colour": kind == 0, "b": kind == 1, "score": kind > 1}
    return table.assign(**{name: table[name].mask(rows) for name, rows in gaps.items()})


def as_classes(table):
    return table.assign(score=np.where(table["score"] > 0, "high", "low"))


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return YourDataPage()


def upload(page, files, adding=False):
    """Send files as the browser does, and keep them where the generated Python looks."""
    contents = {
        name: each if isinstance(each, bytes) else each.to_csv(index=False).encode()
        for name, each in files.items()
    }
    size = sum(map(len, contents.values()))
    assert page.desk.handle({"name": "offer", "value": size, "adding": adding})["accepted"]
    for index, (name, data) in enumerate(contents.items()):
        Path(name).write_bytes(data)
        for chunk in (data[:10], data[10:]):
            page.desk.handle({"name": "chunk", "value": name, "index": index}, [chunk])
    page.desk.handle({"name": "sent", "adding": adding})


def act(page, name, value="", **more):
    page.desk.handle({"name": name, "value": value, **more})


def said(page, panel):
    return as_plain(page.scene(panel).summary)


def downloaded(page):
    return list(csv.DictReader(io.StringIO(page.predictions_csv().decode("utf-8-sig"))))


def assert_the_python_reproduces_the_download(page):
    namespace = {}
    run(page.python(), namespace)
    expected = namespace["predictions"].tolist()
    column = f"predicted {page.space.roles.target}"
    assert [type(expected[0])(row[column]) for row in downloaded(page)] == expected


def test_the_example_is_scikit_learns_table():
    pd.testing.assert_frame_equal(diabetes(), load_diabetes(as_frame=True, scaled=False).frame)


def test_the_example_opens_without_importing_scikit_learn():
    code = (
        "import sys; from mdreg_widgets.lessons.your_data import YourDataPage;"
        "YourDataPage().predictions_csv(); sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "settings", [{}, {"labels2": 0}, {"method": "sum", "class1": "spline", "seed": 3}]
)
def test_the_python_reproduces_the_example(page, settings):
    page.set(**settings)
    assert_the_python_reproduces_the_download(page)


def test_the_template_comes_back_with_the_same_roles_and_wider_bars(page):
    def stderr():
        return page.scene("comparison").numbers["comparison"].mse("minimax").stderr

    roles, with_truth = page.space.roles, stderr()
    page.template()
    request = {"type": "download", "name": "example.csv", "revision": -1}
    upload(page, {"example.csv": page.answer(request)[1][0]})
    assert (page.space.roles, page.space.split) == (roles, False)
    assert stderr() > 2 * with_truth


def test_a_table_with_gaps(page):
    table = with_gaps(complete())
    upload(page, {"gaps.csv": table})
    assert page.space.roles == Roles("score", ("a", "colour"), ("b",), classify=False)
    assert page.scene("sets").numbers == {"Labeled 1": 225, "Labeled 2": 225, "Pairs": 450}
    assert "Every row is used. Nothing suggests" in said(page, "sets")
    assert said(page, "comparison").startswith("Use minimax. It is clearly better than average")

    rows = downloaded(page)
    assert [row["id"] for row in rows] == table["id"].tolist()
    assert [row["predicted from"] for row in rows[:3]] == ["domain 2", "domain 1", "both domains"]
    errors = [float(row["predicted score"]) for row in rows] - complete()["score"]
    assert np.mean(errors[table["score"].isna()] ** 2) < 0.5  # the noise alone gives 0.25
    assert_the_python_reproduces_the_download(page)


def test_a_class_target_in_three_files_added_one_by_one(page):
    table = as_classes(complete())
    upload(page, {"first.csv": table[["b", "score"]][:200]})
    upload(page, {"second.csv": table[["score", "a", "colour"]][200:400]}, adding=True)
    act(page, "target", "2")
    assert said(page, "comparison").startswith("No row has both domains.")
    upload(page, {"pairs.csv": table[["a", "colour", "b"]][400:]}, adding=True)
    assert page.space.roles == Roles("score", ("b",), ("a", "colour"), classify=True)
    predicted = [row["predicted score"] for row in downloaded(page)]
    assert np.mean((predicted == table["score"])[400:]) > 0.85
    assert_the_python_reproduces_the_download(page)


def test_a_complete_table_is_scored_against_labels_that_the_fits_never_saw(page):
    table = complete()
    upload(page, {"full.csv": table})
    assert page.space.split
    page.set(method="minimax")
    before = page.scene("predictions").numbers["predictions"]
    mse = page.scene("comparison").numbers["comparison"].mse("minimax").value
    hidden = page.analysis.study(page.settings("sets")).hidden_rows
    assert mse == pytest.approx(np.mean((before - table["score"])[hidden] ** 2), rel=0.15)

    table.loc[hidden, "score"] += 100
    upload(page, {"full.csv": table})
    np.testing.assert_array_equal(page.scene("predictions").numbers["predictions"], before)
    assert page.scene("comparison").numbers["comparison"].mse("minimax").value > 9000

    act(page, "split", "no")
    assert page.scene("sets").numbers["Complete"] == 900
    assert_the_python_reproduces_the_download(page)


def test_rows_that_cannot_be_used_are_counted_and_still_predicted(page):
    table = with_gaps(complete())
    table.loc[[0, 4, 8], "score"] = np.nan
    table.loc[12, "b"] = np.nan
    table.loc[[1, 2], "a"] = [np.nan, np.inf]
    upload(page, {"gaps.csv": table})
    sentence = said(page, "sets")
    assert "3 rows with one domain and no label and 1 row with neither domain" in sentence
    assert "In 2 rows, gaps or infinite values" in sentence
    assert downloaded(page)[12]["predicted from"] == "the mean alone"
    assert_the_python_reproduces_the_download(page)


def test_sets_from_different_populations_get_a_warning(page):
    table = with_gaps(complete())
    table.loc[table["score"].isna(), "b"] += 1
    upload(page, {"gaps.csv": table})
    assert "do not look like one population. “b” differs" in said(page, "sets")
    assert "these scores may be wrong" in said(page, "comparison")


def test_a_target_that_is_noise_gets_no_recommendation(page):
    table = complete(120).assign(score=np.random.default_rng(1).normal(size=120))
    upload(page, {"noise.csv": with_gaps(table)})
    assert said(page, "comparison").startswith("These data cannot tell the methods apart.")
    assert "not shown to be of any use" in said(page, "comparison")


def test_a_narrow_lead_over_the_default_is_named_but_not_followed(page):
    shares = {"minimax": [5.0, 5.0], "sum": [4.25, 3.25], MEAN: [20.0, 20.0]}  # 2.5 standard errors
    result = Comparison({name: Terms((np.array(each),)) for name, each in shares.items()}, False)
    sentence = as_plain(verdict(page.analysis.study(page.settings("sets")), result))
    assert "Keep the default, minimax. The lead of sum could be luck" in sentence


def test_too_few_labels_to_score_still_give_predictions(page):
    upload(page, {"few.csv": with_gaps(complete(24))})
    assert "domain 1 has 6 labels, and scoring needs 10" in said(page, "comparison")
    assert_the_python_reproduces_the_download(page)


def test_a_complete_table_too_small_to_split_is_scored_as_it_is(page):
    upload(page, {"small.csv": complete(30)})
    assert page.scene("sets").numbers["Complete"] == 30
    assert "Its MSE is" in said(page, "comparison")


def test_a_column_that_three_files_spell_in_two_ways_is_pointed_out(page):
    table = complete(90)
    second = table[["b", "score"]].rename(columns={"score": "result"})
    upload(page, {"1.csv": table[["a", "score"]], "2.csv": second, "3.csv": table[["a", "b"]]})
    assert "“score” and “result” in one file only" in page.desk.upload.html


def test_the_user_can_overrule_every_guess_and_get_it_back(page):
    upload(page, {"full.csv": complete()})
    guessed = page.space.roles
    act(page, "target", "2")
    act(page, "column-4", "2", since="column-3")
    act(page, "column-1", "1")
    assert page.space.roles == Roles("colour", ("a",), ("score", "b"), classify=True)
    act(page, "kind", "number")
    assert said(page, "sets") == "“colour” holds text, so it can only be a class."
    act(page, "guess")
    assert page.space.roles == guessed


def test_a_refusal_keeps_the_earlier_data_and_an_option_settles_it(page):
    upload(page, {"gaps.csv": with_gaps(complete())})
    before = page.predictions_csv()
    assert not page.desk.handle({"name": "offer", "value": 50 * 2**20 + 1})["accepted"]
    assert "That is 50.1 MB, and the limit is 50 MB" in page.desk.upload.html
    rows = "".join(f"1.{n:03};{n % 7};{n % 5}\n" for n in range(60))
    upload(page, {"unclear.csv": f"a;b;y\n{rows}".encode()})
    assert "Choose the decimal mark" in page.desk.upload.html
    assert page.predictions_csv() == before

    act(page, "decimal", ",")
    assert page.space.table["a"].tolist() == list(range(1000, 1060))
    act(page, "column-0", "1")
    act(page, "column-1", "2")
    act(page, "missing", "1003; none")
    assert page.space.table["a"].isna().sum() == 1
    assert page.space.roles.domain1 == ("a",)
    assert_the_python_reproduces_the_download(page)


def test_names_and_cells_stay_text(page):
    markup, code = '<img src=x onerror="1">', "'''\"]); raise SystemExit #\\"
    table = with_gaps(as_classes(complete(200)))
    table["score"] = table["score"].map({"high": "=1+1", "low": "$\\x$ <b>"})
    table = table.rename(columns={"a": markup, "b": code, "score": "=y"})
    upload(page, {"<i>'.csv": table})
    html = page.desk.upload.html + page.desk.columns.html
    assert "<img" not in html
    assert "<i>" not in html
    assert "&lt;img" in html
    namespace = {}
    run(page.python(), namespace)
    assert (namespace["domain1"][0], namespace["domain2"]) == (markup, [code])
    assert {row["predicted =y"] for row in downloaded(page)} == {"'=1+1", "$\\x$ <b>"}
    assert "'=y" in downloaded(page)[0]
    assert b"<svg" in export([page.scene("predictions")], "svg")


def test_two_pages_share_no_data(page):
    other = YourDataPage()
    before = other.predictions_csv()
    upload(page, {"gaps.csv": with_gaps(complete())})
    other.refresh()
    assert other.predictions_csv() == before != page.predictions_csv()

"""What the page for users' tables fits, says, draws and lets them download."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from kit.exported import records
from mdreg_core.evaluation.comparison import MEAN, Comparison
from mdreg_core.evaluation.holdout import Terms
from mdreg_widgets.figures.words import as_plain
from mdreg_widgets.files.hiding import hide_blocks
from mdreg_widgets.files.roles import SHARED, Roles
from mdreg_widgets.kit.export import export
from mdreg_widgets.lessons.your_data import YourDataPage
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


def upload(page, files):
    """Load files, and keep them where the generated Python looks."""
    for name, each in files.items():
        Path(name).write_bytes(
            each if isinstance(each, bytes) else each.to_csv(index=False).encode()
        )
    page.space.load({name: Path(name).read_bytes() for name in files})
    assert page.space.refusal is None
    page.refresh()


def choose(page, **choices):
    page.space.choose(**choices)
    page.refresh()


def said(page, panel):
    return as_plain(page.scene(panel).summary)


def downloaded(page):
    return list(csv.DictReader(io.StringIO(page.predictions_csv().decode("utf-8-sig"))))


def assert_the_python_reproduces_the_download(page):
    run(page.python(), {})
    assert Path("predictions.csv").read_bytes() == page.predictions_csv()
    assert all(page.scene(panel).summary for panel in page.lesson.panels)


def test_the_example_opens_without_importing_scikit_learn():
    code = (
        "import sys; from mdreg_widgets.lessons.your_data import YourDataPage;"
        "YourDataPage().predictions_csv(); sys.exit(bool({'sklearn', 'scipy'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "settings", [{}, {"labels2": 0}, {"method": "sum", "class1": "spline", "seed": 3}]
)
def test_the_python_reproduces_the_example(page, settings):
    page.set(**settings)
    assert_the_python_reproduces_the_download(page)
    assert f'"{sys.executable}" predict.py' in page.python()


def test_the_template_comes_back_with_the_same_roles_and_wider_bars(page):
    def stderr():
        return page.scene("comparison").numbers["comparison"].loss("minimax").stderr

    roles, with_truth = page.space.roles, stderr()
    page.template()
    request = {"type": "download", "name": "example.csv", "values": {}}
    upload(page, {"example.csv": page.answer(request)[1][0]})
    assert (page.space.roles, page.space.split) == (roles, False)
    assert stderr() > 2 * with_truth


def test_a_table_with_gaps(page):
    table = with_gaps(complete())
    upload(page, {"gaps.csv": table})
    assert page.space.roles == Roles("score", (("a", "colour"), ("b",)))
    assert page.scene("sets").numbers == {"Labeled 1": 225, "Labeled 2": 225, "Pairs": 450}
    assert "Every row is used. Nothing suggests" in said(page, "sets")
    assert said(page, "comparison").startswith("Use minimax. It is clearly better than average")

    rows = downloaded(page)
    assert [row["id"] for row in rows] == table["id"].tolist()
    assert [row["predicted from"] for row in rows[:3]] == ["domain 2", "domain 1", "both domains"]
    errors = [float(row["predicted score"]) for row in rows] - complete()["score"]
    assert np.mean(errors[table["score"].isna()] ** 2) < 0.5  # the noise alone gives 0.25
    assert_the_python_reproduces_the_download(page)


def test_a_class_target_gets_probabilities_and_a_log_loss(page):
    table = as_classes(complete())
    parts = {
        "first.csv": table[["b", "score"]][:200],
        "second.csv": table[["score", "a", "colour"]][200:400],
    }
    upload(page, parts)
    choose(page, target="score")
    assert "No row has both domain 1 (“b”) and domain 2 (“a” and “colour”)" in said(page, "effects")
    upload(page, parts | {"pairs.csv": table[["a", "colour", "b"]][400:]})
    assert page.space.roles == Roles("score", (("b",), ("a", "colour")), classify=True)
    rows = pd.DataFrame(downloaded(page))[400:]
    chances = rows[["probability of high", "probability of low"]].to_numpy(float)
    assert (rows["predicted score"] == np.where(chances[:, 0] > 0.5, "high", "low")).all()
    truth = log_loss(table["score"][400:], chances)
    estimate = page.scene("comparison").numbers["comparison"].loss("minimax")
    assert truth < 0.3
    assert abs(estimate.value - truth) < 3 * estimate.stderr
    assert "Its log loss is" in said(page, "comparison")
    assert_the_python_reproduces_the_download(page)


def three_sources(rows=900):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 4)), columns=["age", "a", "b", "c"])
    return table.assign(y=table @ [0.5, 3, 2, 0] + table["c"] ** 2 + rng.normal(size=rows) / 2)


@pytest.mark.parametrize("classify", [False, True])
def test_shared_columns_and_three_sources(page, classify):
    table = three_sources()
    table["y"] = (table["y"] > 1).astype(int) if classify else table["y"]
    upload(page, {"gaps.csv": hide_blocks(table, "y", [["a"], ["b"], ["c"]], [100, 110, 120])})
    assert page.space.roles == Roles("y", (("a",), ("b",), ("c",)), ("age",), classify)
    sets = page.scene("sets")
    assert sets.numbers == {"Labeled 1": 100, "Labeled 2": 110, "Labeled 3": 120, "Unlabeled": 570}
    filled = [float(row["value"]) for row in records(sets) if row["series"] == "filled: b"]
    assert filled == [0, 1, 0, 1]
    assert "Every set shares “age”" in said(page, "sets")
    assert "570 from all domains, 120 from domain 3" in said(page, "predictions")
    assert "domain 1 has the largest share" in said(page, "effects")
    assert_the_python_reproduces_the_download(page)


def test_the_effects_are_the_true_curves_and_shares(page):
    upload(page, {"full.csv": three_sources(3000)})
    choose(page, domains={"age": SHARED, "a": 1, "b": 2, "c": 3}, split=False)
    scene = page.scene("effects")
    assert scene.numbers["shares"] == pytest.approx(np.array([9, 4, 2, 0.25]) / 15.25, abs=0.03)
    assert list(scene.numbers["effects"]) == ["a", "b", "c", "age"]
    x, y = np.array([[r["x"], r["y"]] for r in records(scene) if r["series"] == "c"], float).T
    assert np.std(y - x**2) < 0.1
    assert_the_python_reproduces_the_download(page)


def test_a_domain_without_labels_is_named(page):
    table = three_sources()
    upload(page, {"gaps.csv": hide_blocks(table, "y", [["a"], ["b"], ["c"]], [100, 0, 100])})
    choose(page, target="y")
    assert "Domain 2 (“b”) has no label" in said(page, "sets")
    assert_the_python_reproduces_the_download(page)


def test_a_complete_table_is_scored_against_labels_that_the_fits_never_saw(page):
    table = complete()
    upload(page, {"full.csv": table})
    assert page.space.split
    page.set(method="minimax")
    before = page.scene("predictions").numbers["predictions"]
    mse = page.scene("comparison").numbers["comparison"].loss("minimax").value
    hidden = page.analysis.study(page.settings("sets")).hidden_rows
    assert mse == pytest.approx(np.mean((before - table["score"])[hidden] ** 2), rel=0.15)

    table.loc[hidden, "score"] += 100
    upload(page, {"full.csv": table})
    np.testing.assert_array_equal(page.scene("predictions").numbers["predictions"], before)
    assert page.scene("comparison").numbers["comparison"].loss("minimax").value > 9000

    choose(page, split=False)
    assert page.scene("sets").numbers["Complete"] == 900
    assert_the_python_reproduces_the_download(page)


def test_rows_that_cannot_be_used_are_counted_and_still_predicted(page):
    table = with_gaps(complete())
    table.loc[[0, 4, 8], "score"] = np.nan
    table.loc[12, "b"] = np.nan
    table.loc[[1, 2], "a"] = [np.nan, np.inf]
    upload(page, {"gaps.csv": table})
    sentence = said(page, "sets")
    assert "3 rows with one domain and no label and 1 row with no domain" in sentence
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


def test_an_estimate_below_zero_is_never_shown(page):
    shares = {"minimax": np.array([-3.0, -1.0]), MEAN: np.array([20.0, 20.0])}
    result = Comparison({name: Terms((each,)) for name, each in shares.items()}, False)
    sentence = as_plain(verdict(page.analysis.study(page.settings("sets")), result))
    assert "Its MSE is probably under 4.0, against 40.0" in sentence


def test_too_few_labels_to_score_still_give_predictions(page):
    upload(page, {"few.csv": with_gaps(complete(24))})
    assert "domain 1 has 6 labels, and scoring needs 10" in said(page, "comparison")
    assert_the_python_reproduces_the_download(page)


def test_a_complete_table_too_small_to_split_is_scored_as_it_is(page):
    upload(page, {"small.csv": complete(30)})
    assert page.scene("sets").numbers["Complete"] == 30
    assert "Its MSE is" in said(page, "comparison")


def test_class_names_that_start_alike_can_be_told_apart(page):
    table = as_classes(complete(200))
    table["score"] = "Patient responded to the treatment: " + table["score"]
    upload(page, {"long.csv": table})
    choose(page, target="score")
    scene = page.scene("predictions")
    high, low = scene.figures[0].y.ticks.values()
    assert "high" in high
    assert "low" in low
    assert {row[2] for row in scene.tables[0].rows} <= {high, low}


@pytest.mark.parametrize(
    ("labels", "written"),
    [(["+", "-"], {"+", "-"}), (["=1+1", "$\\x$ <b>"], {"'=1+1", "$\\x$ <b>"})],
)
def test_names_and_cells_stay_text(page, labels, written):
    markup, code = '<img src=x onerror="1">', "'''\"]); raise SystemExit #\\"
    table = with_gaps(as_classes(complete(200)))
    table["score"] = table["score"].map(dict(zip(["high", "low"], labels, strict=True)))
    upload(page, {"<i>'.csv": table.rename(columns={"a": markup, "b": code, "score": "=y"})})
    assert page.space.roles.blocks == ((markup, "colour"), (code,))
    assert {row["predicted =y"] for row in downloaded(page)} == written
    assert "'=y" in downloaded(page)[0]
    assert b"<svg" in export([page.scene("predictions"), page.scene("effects")], "svg")
    assert_the_python_reproduces_the_download(page)


def test_the_python_never_overwrites_a_file_that_it_reads(page):
    upload(page, {"predictions.csv": with_gaps(complete(200))})
    before = Path("predictions.csv").read_bytes()
    run(page.python(), {})
    assert Path("predictions.csv").read_bytes() == before
    assert Path("new-predictions.csv").read_bytes() == page.predictions_csv()


def test_a_very_large_set_is_sampled_for_the_comparison_alone(page):
    table = hide_blocks(three_sources(10_400), "y", [["a"], ["b", "c"]], [100, 100])
    upload(page, {"large.csv": table})
    assert "from a sample of 10,200 rows" in said(page, "comparison")
    assert_the_python_reproduces_the_download(page)


def test_two_pages_share_no_data(page):
    other = YourDataPage()
    before = other.predictions_csv()
    upload(page, {"gaps.csv": with_gaps(complete())})
    other.refresh()
    assert other.predictions_csv() == before != page.predictions_csv()

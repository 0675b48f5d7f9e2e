"""One line puts a student's method in the playground's curves and tables."""

import json
import traceback

import numpy as np
import pytest

from mdreg_core import fit
from mdreg_widgets.figures import to_html
from mdreg_widgets.figures.words import as_plain
from mdreg_widgets.kit import Page
from mdreg_widgets.lessons.playground import LESSON, compare_with
from pages.browser import run_in_jupyterlab
from pages.notebook import built, edited, load_page, printed, quoted, run, suggested_edits, tagged


@pytest.fixture
def page():
    return Page(LESSON)


def copycat(sets):
    return fit(sets, "minimax", "linear", "linear")


def test_the_built_method_is_the_plug_in_row_and_curve(page):
    table = compare_with(page, built("playground")["mine"]).numbers
    assert table["mine"] == pytest.approx(table["plug-in"])
    assert printed("playground")["mine"] == [round(table["mine"]["mse"], 2)] * 2

    scene = page.scene("curves")
    for chart in ("against labels", "against dependence"):
        curves = scene.numbers[chart]
        assert curves["mine"].samples == pytest.approx(curves["plug-in"].samples, abs=1e-6)
    assert scene.numbers["population"]["mine"]["mse"] == pytest.approx(0.25, abs=0.05)
    assert "≈ marks an estimate" in scene.summary
    assert "mine" not in Page(LESSON).scene("draw").numbers


@pytest.mark.parametrize(
    "settings", [{"inputs": "x2"}, {"shape": "many", "inputs": "shared-representation"}]
)
def test_a_method_gets_its_regret_and_worst_case_from_one_input(page, settings):
    page.set(**settings)
    table = compare_with(page, copycat).numbers
    assert table["copycat"] == pytest.approx(table["minimax"], rel=1e-3)
    assert "copycat" in [
        getattr(m, "label", "") for f in page.scene("draw").figures for m in f.marks
    ]


def test_a_new_version_replaces_the_old(page):
    def constant(sets):
        return lambda x1, x2: np.full(len(x1), level)

    for level in (0, 2):
        compare_with(page, constant)
        assert page.scene("curves").numbers["draws"]["constant"] == pytest.approx(3.45 + level**2)
    assert "constant" not in compare_with(page).numbers


def test_a_mistake_is_raised_in_the_students_cell(page):
    def broken(sets):
        return lambda x1, x2: x1[:, 5]

    with pytest.raises(IndexError) as caught:
        compare_with(page, broken)
    assert "x1[:, 5]" in traceback.extract_tb(caught.tb)[-1].line
    assert "broken" not in page.scene("draw").numbers


def test_a_later_failure_leaves_a_gap_and_names_its_line(page):
    def fussy(sets):
        np.linalg.inv(np.eye(1) * (len(sets.labeled1[0]) > 2))
        return lambda x1, x2: x1

    compare_with(page, fussy)
    scene = page.scene("curves")
    assert np.isnan(scene.numbers["against labels"]["fussy"].mean).tolist() == [True] + [False] * 7
    assert "At L₁ = 2, L₂ = 2 and r = 0.60, fussy failed, in fussy, line" in as_plain(scene.summary)
    page.set(labels1=2)
    for scene in map(page.scene, LESSON.panels):
        assert "> 2))”. LinAlgError: Singular matrix." in scene.summary
        assert json.dumps([to_html.chart(figure) for figure in scene.figures], allow_nan=False)


def test_names_and_numbers_of_methods_are_checked(page):
    with pytest.raises(ValueError, match="called 'average'"):
        compare_with(page, average=copycat)
    with pytest.raises(ValueError, match="hold 3 of your methods, not 4"):
        compare_with(page, **dict.fromkeys("abcd", copycat))


def test_the_suggested_edits_and_the_own_world(page):
    source, own_world = tagged("playground", "notebook-only")
    namespace = built("playground") | {"page": page}

    def table(task, line):
        page.set(**LESSON.defaults | load_page("playground").tasks[task].settings)
        run(edited(source, line), namespace)
        return [page.scene("draw").numbers[key] for key in ("rival", "minimax")]

    (product, first), (half, second) = suggested_edits("playground")
    rival, minimax = table("Guess an interaction", product)
    assert rival["mse"] < minimax["mse"] < rival["worst mse"]
    assert quoted(first, *(row[risk] for row in (rival, minimax) for risk in ("mse", "worst mse")))
    rival, minimax = table("Do worse than no model at all", half)
    best = page.scene("curves").numbers["population"]["minimax"]["worst regret"]
    assert best < rival["worst regret"] < minimax["worst regret"] and quoted(second, best)
    assert quoted(second, *(row[r] for row in (rival, minimax) for r in ("regret", "worst regret")))

    run(own_world, namespace)
    assert [line.y[-1] for line in namespace["chart"].data] == pytest.approx([1, 1.17, 1], abs=0.1)


def test_the_board_shows_the_method_in_jupyterlab(chromium, tmp_path):
    with run_in_jupyterlab(chromium, tmp_path, "playground") as reader:
        reader.tab.locator("[data-panel=draw] .mdreg-table", has_text="rival").wait_for()
        assert "ties rival" in reader.summary("curves")
        reader.set("inputs", LESSON.controls["inputs"], "cross-modality")
        assert "rival has regret" in reader.summary("draw")
        assert not reader.tab.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()

"""The two homework notebooks, run from top to bottom."""

import re
import subprocess
import sys

import numpy as np
import pytest

from mdreg_core import Population, World, worst_regret
from mdreg_widgets import course
from mdreg_widgets.homework import check
from pages.notebook import cells, run


def work_through(name):
    """The notebook's variables, and the stage that each exercise reached."""
    variables, stages = {"display": lambda _: None}, []
    for cell in cells(name):
        if cell.source.startswith("check("):
            seeded = {"check": lambda *arguments: check(*arguments, seed=0)}
            stages.append(eval(cell.source, variables | seeded).stage)
        elif cell.cell_type == "code":
            run(cell.source, variables)
    return variables, stages


@pytest.fixture(scope="module")
def solved():
    return work_through("homework_solutions")


def test_the_unsolved_notebook_runs():
    assert work_through("homework")[1] == ["not started"] * 9


def test_the_solved_notebook_passes(solved):
    assert solved[1] == ["passed"] * 9


def test_the_homework_needs_no_package_that_a_browser_lacks():
    lacking = ["scipy", "sklearn", "pandas", "PIL", "matplotlib"]
    script = [f"import sys; sys.modules.update(dict.fromkeys({lacking})); display = id"]
    script += [cell.source for cell in cells("homework_solutions") if cell.cell_type == "code"]
    subprocess.run([sys.executable, "-c", "\n".join([*script, "assert counts"])], check=True)


def test_the_notebooks_differ_only_in_their_answers():
    for blank, filled in zip(cells("homework")[1:], cells("homework_solutions")[1:], strict=True):
        question = re.sub(r"raise NotImplementedError|\*Double-click.*", "", blank.source)
        assert filled.source.startswith(question)
        assert (question == blank.source) == (filled.source == blank.source)
        assert not blank.get("outputs") and not filled.get("outputs")


def test_each_link_leads_to_a_lesson():
    links = re.findall(r"\((\w+)\.ipynb\)", "".join(cell.source for cell in cells("homework")))
    assert len(links) == 9
    assert set(links) <= {page.name for page in course.PAGES}


def test_the_answer_to_question_5(solved):
    independent, middling, dependent = solved[0]["counts"]
    assert 10 <= independent < 100 <= middling <= 2000 < dependent

    def gain(r):
        population = Population(World(dependence=r, features=3))
        return population.mse(population.fused("average")) - population.mse(population.fused())

    assert gain(0.0) == pytest.approx(0.5)
    assert 0 < gain(0.9) < 0.01


def test_the_answer_to_question_6(solved):
    population = Population(World(dependence=0.8, weights=solved[0]["harmful_weights"](0.8)), None)
    shared, zero = population.single(), np.zeros_like
    assert population.regret(shared) > population.regret(zero)
    assert worst_regret(population, shared).value < worst_regret(population, zero).value


def test_the_answer_to_question_9(solved):
    x1, x2, y = np.meshgrid(*[[-1, 1]] * 3, indexing="ij")
    decision = np.sign(x1 + x2 - 1)
    assert np.array_equal(decision, (x1 + x2 + x1 * x2 - 1) / 2)
    world = np.full((2, 2, 2), 1 / 8)
    assert world[decision == y].sum() != solved[0]["twin"](world)[decision == y].sum()

"""What lesson 8 fits, and how often."""

import numpy as np

from mdreg_core import digits
from mdreg_widgets.lessons.digits import LESSON, trials

SMALL = {"view1": "morphology", "view2": "zernike", "pairs": 100}


def test_draw_again_keeps_none_of_the_five_splits():
    first, second = (
        np.array(list(LESSON.panels["fusion"].scene(**SMALL, seed=seed).numbers.values())).T
        for seed in (0, 1)
    )
    assert len({tuple(scores) for scores in [*first, *second]}) == 10


def test_a_matrix_with_no_labels_keeps_its_place():
    own, rival = LESSON.panels["mistakes"].scene(**SMALL, labels2=0).figures
    assert own.heading.startswith("Zernike → Zernike: no labels")
    assert (own.marks[0].values.sum(), rival.marks[0].values.sum()) == (0, 500)


def test_rows_with_the_same_labels_share_their_fit(monkeypatch):
    calls, fit_each = [], digits.fit_each
    monkeypatch.setattr(digits, "fit_each", lambda *given: calls.append(1) or fit_each(*given))
    monkeypatch.setattr(trials, "_outcomes", {})
    LESSON.panels["table"].scene(**SMALL, seed=77)
    assert len(calls) == 3  # for five rows
    LESSON.panels["fusion"].scene(**SMALL, seed=77)
    assert len(calls) == 3 + 1 + 3 * 5  # a first answer, then three for each split's eight rows

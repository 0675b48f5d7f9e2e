"""Makes a search fail when it cannot score a fold.

scikit-learn turns a scorer's error into NaN, and a search whose scores are all NaN picks its first
candidate. It tells an estimator nothing about the scorer, so this looks at the function that called
`fit`. The tests fail if a new scikit-learn renames what is used here.
"""

import sys
from collections.abc import Callable
from traceback import walk_stack
from typing import Any


def guard_search(all_labeled: Callable[[Any], Any]) -> None:
    """Call at the end of `fit`. `all_labeled` says whether each row of some y has a label."""
    frames = (frame for frame, _ in walk_stack(sys._getframe()))
    caller = next((each for each in frames if each.f_code.co_name == "_fit_and_score"), None)
    if caller is None or "scorer" not in (scope := caller.f_locals):
        return
    scope["error_score"] = "raise"
    if hasattr(scope["scorer"], "_raise_exc"):  # a scorer of several metrics
        scope["scorer"]._raise_exc = True
    scorers = getattr(scope["scorer"], "_scorers", {"": scope["scorer"]}).values()
    metrics = [each._score_func for each in scorers if hasattr(each, "_score_func")]
    for metric in metrics:
        if str(metric.__module__).startswith("sklearn.") and not all_labeled(scope["y_test"]):
            raise ValueError(
                f"The scorer {metric.__name__} needs a label in every test row, and some have "
                "none. Leave `scoring` out: this estimator's own `score` needs no complete row."
            )

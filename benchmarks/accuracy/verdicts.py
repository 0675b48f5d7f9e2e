"""How often the page "Your data" is wrong when it calls a method clearly better than another.

python benchmarks/accuracy/verdicts.py [--tables NAME ...] [--repeats 25]

Public tables are cut into the three sets, and each claim is checked on the remaining rows.
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd
from patterns import TABLES, public_table
from public_tables import CLASSES
from threadpoolctl import threadpool_limits

from mdreg_core.evaluation.comparison import COMPARED
from mdreg_core.fitting import fit_each
from mdreg_widgets.files.roles import Roles
from mdreg_widgets.lessons.your_data.analysis import compare_methods
from mdreg_widgets.lessons.your_data.study import Study

LABELS = (30, 100, 500)
PAIRS, LEAST_TEST_ROWS = 1_500, 250


def scored_and_true(X, y, width1, labels, rng):
    """The page's study and comparison, and each method's loss on rows that neither has seen."""
    pairs = min(PAIRS, (len(y) - 2 * labels) // 2)
    a, b, u, test = np.split(rng.permutation(len(y)), np.cumsum([labels, labels, pairs]))
    blocks = tuple(X.columns[:width1]), tuple(X.columns[width1:])
    parts = (
        X[list(names)].assign(y=y).iloc[rows] for names, rows in zip(blocks, (a, b), strict=True)
    )
    roles = Roles("y", blocks, (), classify=y.dtype.kind not in "if")
    study = Study(pd.concat([*parts, X.iloc[u]], ignore_index=True), roles, None)
    *_, result = compare_methods(study)
    rows, truth = study.rows.schema.rows(study.encoding(X.iloc[test])), y.iloc[test].to_numpy()
    true = {}
    for method, model in fit_each(study.rows.sets(study.y), COMPARED, loss=study.loss).items():
        outputs = rows.predict(model)
        if roles.classify:
            true[method] = -np.log(outputs[truth[:, None] == study.classes].clip(1e-300)).mean()
        else:
            true[method] = np.mean((outputs - truth) ** 2)
    return study, result, true


def trials(tables, repeats):
    for name, labels in product(tables, LABELS):
        X, y, width1 = public_table(name)
        for repeat in range(repeats if len(y) - 2 * labels > 2 * LEAST_TEST_ROWS else 0):
            rng = np.random.default_rng([labels, repeat])
            yield name, labels, *scored_and_true(X, y, width1, labels, rng)


def judged(study, result, true):
    choice = result.choice
    wrong = [true[choice] > true[rival] for rival in COMPARED if result.beats(choice, rival)]
    return {
        "Trials": 1,
        "Left minimax": choice != "minimax",
        "For the worse": true[choice] > true["minimax"],
        "Claims": len(wrong),
        "Wrong": sum(wrong),
        "Alarms": bool(study.shifts),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="*", default=[*TABLES, *CLASSES])
    parser.add_argument("--repeats", type=int, default=25)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        found = trials(arguments.tables, arguments.repeats)
        results = pd.DataFrame({"Table": t, "Labels": n} | judged(*rest) for t, n, *rest in found)
    results = results.set_index(["Table", "Labels"])
    for key in ("Labels", "Table"):
        print(results.groupby(key, sort=False).sum().to_string(), end="\n\n")
    print(results.sum().to_string())

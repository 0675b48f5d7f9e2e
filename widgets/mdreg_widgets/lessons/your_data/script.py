"""The Python that writes the downloaded predictions. Users' text enters it only by `repr`."""

import sys

from mdreg_widgets.lessons.your_data.analysis import Predictions
from mdreg_widgets.lessons.your_data.workspace import Workspace

_HEAD = '''\
"""Writes {output}, the same as the page's download.

Run it in the folder of your files, with Python {version} or later and mdreg-lab installed. If the
page runs on your own computer, the Python that runs it will do. Its path is on the next line.
"""
# "{python}" predict.py
'''


def script(space: Workspace, predictions: Predictions) -> str:
    study, settings = predictions.study, predictions.settings
    roles, hiding = study.roles, study.hiding
    estimator = "MinimaxClassifier" if roles.classify else "MinimaxRegressor"
    classes = ", model.classes_" * roles.classify
    output = "predictions.csv"
    while output in map(str.casefold, space.upload.files):  # never overwrite the user's data
        output = f"new-{output}"
    imports, loading = space.loading()
    lines = [
        _HEAD.format(
            version="{}.{}".format(*sys.version_info), python=sys.executable, output=output
        ),
        "from pathlib import Path",
        "",
        *imports,
        f"from mdreg_core.estimators import {estimator}",
        *["from mdreg_widgets.files.hiding import hide_blocks"] * bool(hiding),
        "from mdreg_widgets.files.predictions import finite, predicted_from, with_predictions",
        "from mdreg_widgets.files.writer import to_csv",
        "",
        *loading,
        f"target = {roles.target!r}",
        f"blocks = {[list(names) for names in roles.blocks]!r}",
        f"shared = {list(roles.shared)!r}",
        "seen = finite(table)",
    ]
    if hiding:
        lines += [
            "",
            "# Cut the complete table into sets. Delete this to learn from every cell.",
            f"seen = hide_blocks(seen, target, blocks, labels={hiding.labels}, seed={hiding.seed})",
        ]
    lines += [
        "",
        "X = seen[[name for names in [*blocks, shared] for name in names]]",
        f"model = {estimator}(",
        "    blocks=blocks,",
        "    shared=shared,",
        f"    method={predictions.method!r},",
        f"    class1={settings.class1!r},",
        f"    class2={settings.class2!r},",
        *["    unlabeled=None,"] * roles.classify,
        ").fit(X, seen[target])",
        "",
        f"outputs = model.{'predict_proba' if roles.classify else 'predict'}(X)",
        "sources = predicted_from(model.domains_shown(X), len(blocks))",
        f"result = with_predictions(table, target, outputs, sources{classes})",
        f'Path("{output}").write_bytes(to_csv(result))',
        f'print("Wrote", len(result), "rows to {output}")',
    ]
    return "\n".join(lines) + "\n"

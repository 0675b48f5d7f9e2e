"""The Python that reproduces the downloaded predictions. Users' text enters it only by `repr`."""

from mdreg_widgets.lessons.your_data import example
from mdreg_widgets.lessons.your_data.analysis import Predictions
from mdreg_widgets.lessons.your_data.workspace import Upload


def script(upload: Upload, predictions: Predictions) -> str:
    study, settings = predictions.study, predictions.settings
    roles, split = study.roles, study.split
    estimator = "MinimaxClassifier" if roles.classify else "MinimaxRegressor"
    helpers = ["encode", "hide_cells" * bool(split), "read_table" * bool(upload.files)]
    helpers.append("stack_tables" * (len(upload.files) > 1))
    lines = [
        '"""Reproduces the downloaded predictions. Run it in the folder of your files."""',
        "",
        "import numpy as np",
        *([] if upload.files else [example.IMPORT]),
        "",
        f"from mdreg_core.estimators import {estimator}",
        f"from mdreg_widgets.files import {', '.join(filter(None, helpers))}",
        "",
        *_loading(upload),
        f"target = {roles.target!r}",
        f"domain1 = {list(roles.domain1)!r}",
        f"domain2 = {list(roles.domain2)!r}",
    ]
    if split:
        lines += [
            "",
            "# Cut the complete table into the three sets. Delete this to learn from every cell.",
            f"labels, seed = {split.labels}, {split.seed}",
            "table = hide_cells(table, target, domain1, domain2, labels, seed)",
        ]
    lines += [
        "",
        "# Each category of a text column becomes a column of 0 and 1.",
        "x1, x2 = encode(table[domain1]), encode(table[domain2])",
        "X = np.hstack([x1, x2])",
        "y = table[target]" if roles.classify else "y = encode(table[[target]])[target]",
        "",
        f"model = {estimator}(",
        "    domain1=list(range(x1.shape[1])),",
        f"    method={predictions.method!r},",
        f"    class1={settings.class1!r},",
        f"    class2={settings.class2!r},",
        ")",
        "predictions = model.fit(X, y).predict(X)  # one for each row, in the table's order",
        "print(predictions)",
    ]
    return "\n".join(lines) + "\n"


def _loading(upload: Upload) -> list[str]:
    options = "".join(f", {name}={value!r}" for name, value in upload.options.items())
    names = list(upload.files)
    if not names:
        return [f"table = {example.EXPRESSION}"]
    if len(names) == 1:
        return [f"table = read_table({names[0]!r}{options})"]
    return [
        f"files = {names!r}",
        f"table = stack_tables({{name: read_table(name{options}) for name in files}})",
    ]

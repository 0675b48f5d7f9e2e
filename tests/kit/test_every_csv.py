"""Each panel's CSV against the numbers that its view computed."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from kit.exported import records
from mdreg_widgets import theme
from mdreg_widgets.figures.words import as_plain
from pages.notebook import NAMES, load_page

PANELS = {
    (name, key): each for name in NAMES for key, each in load_page(name).lesson.panels.items()
}
COLOUR_NAMES = {key for key, look in theme.STYLES.items() if not look.name.startswith(key)}
COLOUR_NAMES |= theme.NAMELESS
PICTURES_OF_SETTINGS = {"Your sets"}  # all that they show is in the column "settings"
CLASS_NAMES = ("linear", "quadratic", "spline")
SYMBOLS = {"minimax": "ξ*", "domain1": "φ*", "impute": "impute"}


def named(key, **others):
    return others.get(key) or theme.style(key).name


def bars(values, **names):
    return {(named(key, **names), "bar", "x"): value for key, value in values.items()}


def table(risks):
    return {(named(key), "table", "value"): list(row.values()) for key, row in risks.items()}


def quartiles(curves, **names):
    levels = (("curve", "y", 0.5), ("quartiles", "low", 0.25), ("quartiles", "high", 0.75))
    return {
        (named(key, **names), kind, column): np.quantile(curve.samples, level, axis=1)
        for key, curve in curves.items()
        for kind, column, level in levels
    }


# For each panel, from its numbers: {(series, kind, column): a run of values in that column}.
EXPECTED = {
    ("01_three_datasets", "sets"): lambda n: {
        ("Labeled set 1", "point", "y"): n["tables"][0][:, 2],
        ("Labeled set 2", "point", "x"): n["tables"][1][:, 1],
        ("Unlabeled pairs, row 2, x₂", "number", "value"): n["tables"][2][1, 1],
    },
    ("01_three_datasets", "join"): lambda n: {
        (name, "curve", "y"): limit for name, limit in n["limit"].items()
    },
    ("01_three_datasets", "classes"): lambda n: {
        ("this fit", "point", "y"): n["mse"]["fit"],  # far above the top of its chart
        ("φ*", "level", "y"): n["mse"]["best"],
        **{(name, "curve", "y"): np.median(n["curves"][name].samples, 1) for name in CLASS_NAMES},
    },
    ("02_fusion", "weights"): lambda n: {
        **bars(n["mse"], you="your weights"),
        ("minimax", "point", "y"): n["weights"]["minimax"][1],
    },
    ("02_fusion", "dependence"): lambda n: {
        (named(key), "curve", "y"): n["curves"][key] for key in ("domain1", "sum", "minimax")
    },
    ("03_adversary", "signs"): lambda n: {
        ("your bet", "point", "y"): n["mse"]["you"],
        ("P(x₁ = -1, x₂ = +1, y = +1)", "number", "value"): n["joint"][0, 1, 1],
        ("P(x₂ = -1, y = +1)", "number", "value"): n["tables"][1][0, 1],
    },
    ("03_adversary", "duel"): lambda n: {
        ("you, actual world", "bar", "x"): n["actual"],
        ("you, worst world: outside 𝒞", "bar", "x"): n["worst"],
        ("you, worst world: outside 𝒞", "bar", "value"): n["terms"][2],
    },
    ("04_function_classes", "innovation"): lambda n: bars(n["mse"]),
    ("04_function_classes", "classes"): lambda n: {
        **bars(n["mse"]),
        ("minimax MSE", "cell", "value"): n["table"],
    },
    ("04_function_classes", "interaction"): lambda n: {
        ("ρ*", "cell", "value"): n["fitted"],
        ("truth - ρ*", "cell", "value"): n["residual"],
    },
    ("05_few_labels", "curves"): lambda n: {
        **bars(n["mse"], minimax="regularised"),
        **quartiles(
            {key: n["curves"][key] for key in ("plug-in", "minimax")}, minimax="regularised"
        ),
        ("population MSE", "number", "value"): [n["floors"][key] for key in n["mse"]],
    },
    ("05_few_labels", "map"): lambda n: {
        ("MSE saved, % (0 is a tie)", "cell", "value"): [
            100 * np.sign(lead) * (1 - np.exp(-abs(lead))) for lead in n.values()
        ]
    },
    ("05_few_labels", "budget"): lambda n: quartiles(n["features"], minimax="regularised"),
    ("06_regret", "slice"): lambda n: {
        (SYMBOLS[key], "point", "y"): value for key, value in n["here"].items()
    },
    ("06_regret", "hidden"): lambda n: {
        **bars(n["worst"], **SYMBOLS),
        **{(SYMBOLS[key], "curve", "y"): curve for key, curve in n["curves"].items()},
    },
    ("07_missing_labels", "scenarios"): lambda n: {
        ("regret without the pairs", "number", "value"): [c.without for c in n["cells"].values()],
        ("regret with the pairs", "number", "value"): [c.with_pairs for c in n["cells"].values()],
        ("minimax", "curve", "y"): n["curves"]["minimax"],
    },
    ("07_missing_labels", "transfer"): lambda n: {
        ("minimax", "point", "y"): n["regret"]["minimax"],
        ("predicting zero", "point", "y"): n["regret"]["zero"],
    },
    ("08_digits", "table"): lambda n: {(name, "bar", "x"): 100 * n[name] for name in n},
    ("08_digits", "mistakes"): lambda n: {("count", "cell", "value"): [n["own"], n["compared"]]},
    ("08_digits", "fusion"): lambda n: {
        **bars({key: 100 * n[key].mean() for key in ("minimax", "plug-in-ls", "average")}),
        ("one split", "point", "x"): 100 * np.array(list(n.values())),
    },
    ("09_your_data", "sets"): lambda n: {(name, "bar", "x"): rows for name, rows in n.items()},
    ("09_your_data", "comparison"): lambda n: {
        (named(key), "point", "x"): n["comparison"].loss(key).value
        for key in ("minimax", "average")
    },
    ("09_your_data", "effects"): lambda n: {
        ("Domain 1", "bar", "x"): n["shares"][0],
        **{(name, "curve", "x"): effect.values for name, effect in n["effects"].items()},
    },
    ("09_your_data", "predictions"): lambda n: {("1", "table", "value"): n["predictions"][0]},
    ("10_beyond", "pattern"): lambda n: {(key, "bar", "y"): mse for key, mse in n["mse"].items()},
    ("10_beyond", "signs"): lambda n: {(key, "curve", "y"): y for key, y in n["curves"].items()},
    ("playground", "draw"): table,
    ("playground", "curves"): lambda n: {
        **table(n["population"]),
        **quartiles(n["against labels"]),
        ("minimax", "point", "x"): np.inf,
        ("minimax", "point", "y"): n["population"]["minimax"]["regret"],  # 0, on a log axis
    },
}


def is_number(cell):
    return re.fullmatch(r"-?([\d.]+(e[+-]\d+)?|inf)", cell)


def holds(rows, series, kind, column, values):
    wanted = np.ravel(values)
    chosen = (row[column] for row in rows if (row["series"], row["kind"]) == (series, kind))
    found = np.array([float(cell) for cell in chosen if is_number(cell)])
    starts = range(len(found) - len(wanted) + 1)
    runs = (found[start : start + len(wanted)] for start in starts)
    return any(np.allclose(run, wanted, rtol=1e-8, atol=1e-12) for run in runs)


@pytest.mark.parametrize(("name", "panel"), PANELS)
def test_the_csv_holds_the_scenes_own_numbers_by_name(name, panel):
    scene = PANELS[name, panel].scene()
    rows = records(scene)
    titles = {as_plain(item.title).replace("−", "-") for item in scene.items}
    assert {row["figure"] for row in rows} == titles - PICTURES_OF_SETTINGS
    assert not {row["series"] for row in rows} & {"", *COLOUR_NAMES}

    controls, (query,) = PANELS[name, panel].controls, {row["settings"] for row in rows}
    settings = {key: controls[key].parse(text) for key, text in parse_qsl(query)}
    assert settings == PANELS[name, panel].defaults

    expected = EXPECTED[name, panel](scene.numbers)
    assert [key for key, values in expected.items() if not holds(rows, *key, values)] == []


@pytest.mark.parametrize(
    "settings",
    [
        {"noise": 0.0, "labels1": 1000, "labels2": 1000, "measure": "mse"},
        {"shape": "many", "labels1": 3, "labels2": 3},
    ],
)
def test_risks_beyond_the_playgrounds_axis_are_exported_whole(settings):
    scene = PANELS["playground", "curves"].scene(**settings)
    curves, (low, high) = scene.numbers["against labels"], scene.figures[0].y.pinned
    assert any(((each.samples < low) | (each.samples > high)).any() for each in curves.values())
    rows = records(scene)
    assert all(holds(rows, *key, values) for key, values in quartiles(curves).items())


def test_a_confusion_matrix_says_which_axis_is_the_truth():
    scene = PANELS["08_digits", "mistakes"].scene()
    row = next(row for row in records(scene) if (row["y"], row["x"]) == ("6", "9"))
    assert (row["y_axis"], row["x_axis"]) == ("true digit", "read as")
    assert int(row["value"]) == scene.numbers["own"][6, 9] != scene.numbers["own"][9, 6]

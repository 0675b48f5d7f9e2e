"""The accuracy tables of docs/digits.md: python benchmarks/digit_tables.py [GRID_FEATURES.npz]"""

import argparse

import numpy as np

from mdreg_core.digits import HANDWRITING_SHARES, ROWS, load_view, run_experiment, split_rows
from mdreg_widgets.files.grid.experiment import DOMAINS, prepare
from mdreg_widgets.files.grid.features import load
from mdreg_widgets.files.grid.table import PAPER_ACCURACY

SEEDS = range(10)
VIEWS = ("pixels", "fourier")


def print_table(names, runs, paper):
    """`runs` maps a label count to one {row: outcome} for each seed."""
    header = ["Training", "Testing", "Method", *(f"L = {count}" for count in runs)]
    lines = [header + ["Paper"] * bool(paper), ["---"] * 3 + ["--:"] * (len(runs) + bool(paper))]
    for row in ROWS:
        scores = [[100 * run[row].accuracy for run in seeds] for seeds in runs.values()]
        cells = [f"{np.mean(s):.1f} ± {np.std(s, ddof=1) / len(s) ** 0.5:.1f}" for s in scores]
        lines.append([*row.domain_names(names), row.method, *cells])
        lines[-1] += [str(paper.get(row, ""))] * bool(paper)
    for line in lines:
        print("|", " | ".join(line), "|")
    print(flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="?")
    path = parser.parse_args().features

    (x1, digit), (x2, _) = map(load_view, VIEWS)
    splits = [split_rows(digit, HANDWRITING_SHARES, seed) for seed in SEEDS]
    print_table(
        VIEWS,
        {
            count: [dict(run_experiment(x1, x2, digit, s.first(count, count))) for s in splits]
            for count in (20, 100, 300)
        },
        paper={},
    )
    if path:
        features = load(path)
        experiments = [prepare(features, seed) for seed in SEEDS]
        most = min(min(len(e.split.labeled1), len(e.split.labeled2)) for e in experiments)
        print(experiments[0].description, end="\n\n")
        print_table(
            DOMAINS,
            {
                count: [dict(e.run(e.split.first(count, count))) for e in experiments]
                for count in (10, 30, most)
            },
            PAPER_ACCURACY,
        )


if __name__ == "__main__":
    main()

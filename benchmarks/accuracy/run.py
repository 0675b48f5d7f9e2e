"""Excess MSE of the default fit beside its rivals: python benchmarks/accuracy/run.py [SUITE ...]"""

import argparse

import numpy as np
from cells import SUITES, summarise
from rivals import rivals
from threadpoolctl import threadpool_limits

from mdreg_core import TrainingSets, fit

OWN_VARIANTS = {
    "equation (8), plug-in": {"method": "plug-in"},
    'ours with "auto" classes': {"class1": "auto", "class2": "auto"},
}


def excesses(trial) -> dict:
    sets = TrainingSets(trial.labeled1, trial.labeled2, trial.unlabeled)
    predictors = {"ours": fit(sets).predict} | rivals(trial)
    predictors |= {name: fit(sets, **options).predict for name, options in OWN_VARIANTS.items()}
    return {name: trial.excess(predict) for name, predict in predictors.items()}


def report(suite: str, repeats: int, seed: int) -> None:
    ratios = {}
    for cell, trials in SUITES[suite](repeats, seed):
        results = [excesses(trial) for trial in trials]
        figures = {name: summarise(suite, [r[name] for r in results]) for name in results[0]}
        ours = figures.pop("ours")
        ratios[cell] = {name: figure / ours for name, figure in figures.items()}
    print(
        f"\n{suite}: {len(ratios)} cells, {repeats} repeats. Excess MSE over ours, and cells lost"
    )
    for name in figures:
        column = np.array([row[name] for row in ratios.values()])
        print(f"  {name:36} {np.exp(np.log(column).mean()):6.2f} {(column < 1).sum():4}")
    print("Cells where a rival's excess is under 0.9 of ours")
    for cell, row in ratios.items():
        best = min((name for name in row if "ours" not in name), key=row.get)
        if row[best] < 0.9:
            print(f"  {cell}: {best}, {row[best]:.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(SUITES), help=", ".join(SUITES))
    parser.add_argument("--repeats", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for suite in arguments.suites:
            report(suite, arguments.repeats, arguments.seed)

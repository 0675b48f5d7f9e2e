"""The default's excess loss beside its rivals: python benchmarks/accuracy/run.py [SUITE ...]"""

import argparse

import numpy as np
import pandas as pd
from cells import CLASSES, SUITES, WORLDS, summarise
from public_tables import UNSEEN
from rivals import probability_rivals, rivals
from threadpoolctl import threadpool_limits

from mdreg_core import TrainingSets, fit

OWN_VARIANTS = {
    "ours, linear": {"classes": ["linear"] * 2},
    "ours, equation (8)": {"method": "plug-in", "classes": ["linear"] * 2},
}


def excesses(trial, suite: str) -> dict:
    labeled = trial.labeled1, trial.labeled2
    labels = np.concatenate([y for _, y in labeled])
    if suite in CLASSES:
        one_hot = np.eye(trial.test[2].max() + 1)
        sets = TrainingSets(*((x, one_hot[y]) for x, y in labeled), trial.unlabeled)
        predictors = {"ours": fit(sets, loss="log").predict} | probability_rivals(trial)
        predictors["mean"] = lambda x1, _: np.tile(one_hot[labels].mean(axis=0), (len(x1), 1))
    else:
        sets = TrainingSets(*labeled, trial.unlabeled)
        predictors = {"ours": fit(sets).predict} | rivals(trial)
        predictors |= {name: fit(sets, **options).predict for name, options in OWN_VARIANTS.items()}
        predictors["mean"] = lambda x1, _: np.full(len(x1), labels.mean())
    found = {name: trial.excess(predict) for name, predict in predictors.items()}
    found["over the mean"] = (found["ours"] + trial.floor) / (found.pop("mean") + trial.floor)
    return found


def geometric_mean(ratios: pd.DataFrame) -> pd.Series:
    return np.exp(np.log(ratios).mean())


def report(suite: str, repeats: int, seed: int) -> None:
    rows, worst = {}, {}
    for cell, trials in SUITES[suite](repeats, seed):
        results = pd.DataFrame([excesses(trial, suite) for trial in trials])
        worst[cell] = results.pop("over the mean").max()
        rows[cell] = results.apply(lambda column: summarise(suite, column))
    figures = pd.DataFrame(rows).T
    ratios = figures.div(figures.pop("ours"), axis=0)
    summary = {"over ours": geometric_mean(ratios), "cells lost": (ratios < 1).sum()}
    if len(unseen := ratios[ratios.index.str.startswith(UNSEEN)]):
        summary["unseen tables"] = geometric_mean(unseen)
    if suite in WORLDS:
        summary['over "linear"'] = summary["over ours"] / summary["over ours"]["ours, linear"]
    print(f"\n{suite}: {len(ratios)} cells, {repeats} repeats")
    print(pd.DataFrame(summary).round(3).to_string())
    cell = max(worst, key=worst.get)
    print(f"The worst fit over the mean's loss: {worst[cell]:.2f} ({cell})")
    print("Cells where a rival's excess is under 0.9 of ours")
    for cell, row in ratios.loc[:, ~ratios.columns.str.startswith("ours")].iterrows():
        if row.min() < 0.9:
            print(f"  {cell}: {row.idxmin()}, {row.min():.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(SUITES), help=", ".join(SUITES))
    parser.add_argument("--repeats", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for suite in arguments.suites:
            report(suite, arguments.repeats, arguments.seed)

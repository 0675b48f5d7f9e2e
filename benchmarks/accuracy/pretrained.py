"""`fuse` beside averaging the same two trained models: python benchmarks/accuracy/pretrained.py"""

import numpy as np
from cells import SUITES
from rivals import ridge
from sklearn.ensemble import RandomForestRegressor

from mdreg_core import fuse

TRAINERS = {
    "ridge": ridge,
    "forest": lambda x, y: RandomForestRegressor(30, min_samples_leaf=3, random_state=0).fit(x, y),
}


def errors(trial, train, noise: float) -> list[float]:
    first, second = train(*trial.labeled1), train(*trial.labeled2)
    predictors = [
        lambda x1, x2: (first.predict(x1) + second.predict(x2)) / 2,
        fuse(first, second, trial.unlabeled).predict,
    ]
    return [trial.excess(predict) + trial.floor + noise for predict in predictors]


if __name__ == "__main__":
    print("MSE of the average over that of fuse (geometric mean), and the cells that fuse wins")
    for suite, repeats, noise in (("simulated", 1, 0.25), ("real", 5, 0)):
        for name, train in TRAINERS.items():
            cells = [
                [errors(t, train, noise) for t in trials] for _, trials in SUITES[suite](repeats, 0)
            ]
            ratios = np.divide(*np.median(cells, axis=1).T)
            mean = np.exp(np.log(ratios).mean())
            print(
                f"{suite:10} {name:7} {mean:.2f}  {(ratios > 1).sum()} of {len(ratios)}", flush=True
            )

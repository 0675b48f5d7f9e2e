"""What a practitioner would try, written with scikit-learn alone."""

import warnings

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def ridge(x, y):
    return make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 4, 15))).fit(x, y)


def joined(model):
    return lambda x1, x2: model.predict(np.hstack([x1, x2]))


def separate_fits(trial) -> dict:
    first, second = ridge(*trial.labeled1), ridge(*trial.labeled2)
    error1, error2 = -first[-1].best_score_, -second[-1].best_score_

    def mix(weight):
        return lambda x1, x2: weight * first.predict(x1) + (1 - weight) * second.predict(x2)

    return {
        "average": mix(0.5),
        "weighted average": mix(error2 / (error1 + error2)),
        "better single fit": mix(float(error1 < error2)),
    }


def regression_imputation(trial):
    (x1, y1), (x2, y2), (u1, u2) = trial.labeled1, trial.labeled2, trial.unlabeled
    to2, to1 = (
        make_pipeline(StandardScaler(), LinearRegression()).fit(a, b)
        for a, b in ((u1, u2), (u2, u1))
    )
    x = np.block([[x1, to2.predict(x1)], [to1.predict(x2), x2]])
    return joined(ridge(x, np.concatenate([y1, y2])))


def with_gaps(trial):
    (x1, y1), (x2, y2) = trial.labeled1, trial.labeled2
    gap2, gap1 = np.full((len(x1), x2.shape[1]), np.nan), np.full((len(x2), x1.shape[1]), np.nan)
    return np.block([[x1, gap2], [gap1, x2]]), np.concatenate([y1, y2])


def iterative_imputation(trial):
    x, y = with_gaps(trial)
    everything = np.vstack([x, np.hstack(trial.unlabeled)])
    scaler = StandardScaler().fit(everything)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        filled = IterativeImputer().fit_transform(scaler.transform(everything))[: len(x)]
    return joined(ridge(scaler.inverse_transform(filled), y))


def rivals(trial) -> dict:
    return separate_fits(trial) | {
        "IterativeImputer, then ridge": iterative_imputation(trial),
        "regression imputation, then ridge": regression_imputation(trial),
        "gradient boosting": joined(HistGradientBoostingRegressor().fit(*with_gaps(trial))),
    }

"""What a practitioner would try, written with scikit-learn alone."""

import warnings

import numpy as np
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import IterativeImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FOREST = {"min_samples_leaf": 3, "bootstrap": True, "oob_score": True, "random_state": 0}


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


def imputed(trial):
    (x1, y1), (x2, y2), (u1, u2) = trial.labeled1, trial.labeled2, trial.unlabeled
    to2, to1 = (
        make_pipeline(StandardScaler(), LinearRegression()).fit(a, b)
        for a, b in ((u1, u2), (u2, u1))
    )
    return np.block([[x1, to2.predict(x1)], [to1.predict(x2), x2]]), np.concatenate([y1, y2])


def regression_imputation(trial):
    return joined(ridge(*imputed(trial)))


def forests(trial):
    """An extra-trees forest for each domain, averaged by inverse out-of-bag error."""
    first, second = (
        ExtraTreesRegressor(**FOREST).fit(*s) for s in (trial.labeled1, trial.labeled2)
    )
    error1, error2 = (
        np.mean((forest.oob_prediction_ - y) ** 2)
        for forest, (_, y) in ((first, trial.labeled1), (second, trial.labeled2))
    )
    return lambda x1, x2: (
        (error2 * first.predict(x1) + error1 * second.predict(x2)) / (error1 + error2)
    )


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
        "two forests": forests(trial),
    }


def probability_rivals(trial) -> dict:
    """Each gives a probability for every class of the table, also one that no label showed."""
    count = trial.test[2].max() + 1
    labels = np.concatenate([trial.labeled1[1], trial.labeled2[1]])
    prior = (np.bincount(labels, minlength=count) + 0.5) / (len(labels) + count / 2)

    def fitted(model, x, y):
        if len(set(y)) == 1:
            return lambda x: np.tile(prior, (len(x), 1))
        model.fit(x, y)
        # One imagined example of average class keeps a probability from being 0.
        return lambda x: (
            (len(y) * model.predict_proba(x) @ np.eye(count)[model.classes_] + prior) / (len(y) + 1)
        )

    def logistic(x, y):
        # Thirty labels are too few to cross-validate a rare class, so C is scikit-learn's default.
        return fitted(make_pipeline(StandardScaler(), LogisticRegression(max_iter=1_000)), x, y)

    sets = trial.labeled1, trial.labeled2
    line1, line2 = (logistic(*labeled) for labeled in sets)
    forest1, forest2 = (fitted(ExtraTreesClassifier(**FOREST), *labeled) for labeled in sets)
    joint = logistic(*imputed(trial))
    boosting = fitted(HistGradientBoostingClassifier(), *with_gaps(trial))

    def product(x1, x2):
        odds = line1(x1) * line2(x2) / prior
        return odds / odds.sum(axis=1, keepdims=True)

    return {
        "two logistic fits, averaged": lambda x1, x2: (line1(x1) + line2(x2)) / 2,
        "two logistic fits, multiplied": product,
        "regression imputation, then logistic": lambda x1, x2: joint(np.hstack([x1, x2])),
        "gradient boosting": lambda x1, x2: boosting(np.hstack([x1, x2])),
        "two forests": lambda x1, x2: (forest1(x1) + forest2(x2)) / 2,
    }

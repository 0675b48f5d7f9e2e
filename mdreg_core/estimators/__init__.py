"""The scikit-learn interface: one table with gaps in place of the sets."""

from mdreg_core.estimators.classifier import MinimaxClassifier
from mdreg_core.estimators.regressor import MinimaxRegressor
from mdreg_core.estimators.splitter import SetKFold

__all__ = ["MinimaxClassifier", "MinimaxRegressor", "SetKFold"]

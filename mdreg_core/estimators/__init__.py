"""The scikit-learn interface: one table with gaps in place of the three sets."""

from mdreg_core.estimators.adapters import MinimaxClassifier, MinimaxRegressor
from mdreg_core.estimators.splitter import SetKFold

__all__ = ["MinimaxClassifier", "MinimaxRegressor", "SetKFold"]

"""The scikit-learn interface: one table with gaps in place of the three sets."""

from .adapters import MinimaxClassifier, MinimaxRegressor
from .splitter import SetKFold

__all__ = ["MinimaxClassifier", "MinimaxRegressor", "SetKFold"]

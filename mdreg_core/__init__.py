"""Regression from two domains that are never labeled together.

The estimators are those of T. Michaeli, Y. C. Eldar and G. Sapiro, "Semi-supervised multi-domain
regression with distinct training sets". Equation and theorem numbers refer to that paper.
"""

from .classes import CLASSES
from .fitting import fit
from .holdout import Estimate, UnidentifiedError
from .methods import METHODS
from .model import Model
from .sets import TrainingSets

__all__ = ["CLASSES", "METHODS", "Estimate", "Model", "TrainingSets", "UnidentifiedError", "fit"]

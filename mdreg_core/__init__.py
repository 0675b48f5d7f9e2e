"""Regression from two domains that are never labeled together.

The estimators are those of T. Michaeli, Y. C. Eldar and G. Sapiro, "Semi-supervised multi-domain
regression with distinct training sets". Equation and theorem numbers refer to that paper.
"""

from .adversary import worst_mse, worst_regret
from .classes import CLASSES
from .experiments import Curve, dependence_curves, learning_curves
from .fitting import fit
from .holdout import Estimate
from .methods import METHODS
from .model import Model
from .population import Population
from .pretrained import fuse
from .sets import TrainingSets, UnidentifiedError
from .worlds import ThreeSigns, World

__all__ = [
    "CLASSES",
    "METHODS",
    "Curve",
    "Estimate",
    "Model",
    "Population",
    "ThreeSigns",
    "TrainingSets",
    "UnidentifiedError",
    "World",
    "dependence_curves",
    "fit",
    "fuse",
    "learning_curves",
    "worst_mse",
    "worst_regret",
]

"""Regression from two domains that are never labeled together.

The estimators are those of T. Michaeli, Y. C. Eldar and G. Sapiro, "Semi-supervised multi-domain
regression with distinct training sets". Equation and theorem numbers refer to that paper.

To read this package beside it: sets, classes, moments, theorem1, theorem2, methods, fitting, model.
"""

from mdreg_core.classes import CLASSES
from mdreg_core.evaluation.holdout import Estimate
from mdreg_core.few_labels.pretrained import fuse
from mdreg_core.fitting import fit
from mdreg_core.methods import METHODS
from mdreg_core.model import Model
from mdreg_core.population.adversary import worst_mse, worst_regret
from mdreg_core.population.curves import dependence_curves, learning_curves
from mdreg_core.population.exact import Population
from mdreg_core.population.own_methods import train
from mdreg_core.population.sweeps import Curve
from mdreg_core.population.worlds import ThreeSigns, World
from mdreg_core.sets import Examples, Sets, TrainingSets, UnidentifiedError

__all__ = [
    "CLASSES",
    "METHODS",
    "Curve",
    "Estimate",
    "Examples",
    "Model",
    "Population",
    "Sets",
    "ThreeSigns",
    "TrainingSets",
    "UnidentifiedError",
    "World",
    "dependence_curves",
    "fit",
    "fuse",
    "learning_curves",
    "train",
    "worst_mse",
    "worst_regret",
]

"""The controls that lessons share, for a world, its samples and its classes.

Declare a control with its alias and your own default, as in ``labels1: Labels1 = 50``.
"""

from typing import Annotated

import mdreg_core
from mdreg_widgets.kit import Choice, Seed, Slider, Steps

LABEL_COUNTS = (0, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000)
PAIR_COUNTS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)

# The keys are the names that mdreg_core takes.
SHAPES = {"gaussian": "Gaussian", "curved": "Curved", "clustered": "Clustered"}
TARGETS = {
    "linear": "Linear: X₁ + X₂",
    "curved": "Curved in X₁: X₁² + X₂",
    "curved-x2": "Curved in X₂: X₁ + X₂²",
    "wavy": "Wavy in both",
    "interacting": "Product: X₁ + X₂ + X₁X₂",
}
CLASSES = {name: name.replace("-", " ").capitalize() for name in mdreg_core.CLASSES}
# With known moments, the nonparametric class is exactly the class of all functions.
POPULATION_CLASSES = CLASSES | {"nonparametric": "All functions"}

Labels1 = Annotated[int, Steps("Labels in domain 1", "L₁", LABEL_COUNTS)]
Labels2 = Annotated[int, Steps("Labels in domain 2", "L₂", LABEL_COUNTS)]
Pairs = Annotated[int, Steps("Unlabeled pairs", "U", PAIR_COUNTS)]
Dependence = Annotated[float, Slider("Dependence", "r", -1.0, 1.0, 0.05)]
Noise = Annotated[float, Slider("Noise variance", "σ²", 0.0, 1.0, 0.05)]
Shape = Annotated[str, Choice("Shape of the pairs", SHAPES)]
Target = Annotated[str, Choice("Target", TARGETS)]
Class1 = Annotated[str, Choice("Class 𝒜, for domain 1", CLASSES)]
Class2 = Annotated[str, Choice("Class ℬ, for domain 2", CLASSES)]
PopulationClass1 = Annotated[str, Choice("Class 𝒜, for domain 1", POPULATION_CLASSES)]
PopulationClass2 = Annotated[str, Choice("Class ℬ, for domain 2", POPULATION_CLASSES)]
Draw = Annotated[int, Seed()]

"""The name of a setting, from the sets that have labels and the inputs at test time."""

from mdreg_core.sets import Inputs, lone_domain

# The equation of the paper that gives each scenario's minimax predictor.
EQUATIONS = {
    "fusion": 6,
    "single-domain training": 7,
    "side information": 13,
    "cross-modality": 14,
    "shared representation": 15,
}


def scenario(labels1: int, labels2: int, inputs: Inputs = "both") -> str | None:
    """A key of `EQUATIONS`, or None with no labels at all. Only zero against nonzero matters."""
    domain, labeled = lone_domain(inputs), (labels1 > 0, labels2 > 0)
    if not any(labeled):
        return None
    if domain is None:
        return "fusion" if all(labeled) else "single-domain training"
    if all(labeled):
        return "side information"
    return "cross-modality" if labeled[domain] else "shared representation"

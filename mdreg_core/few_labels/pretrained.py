"""Fusing two models that were trained elsewhere, from unlabeled pairs alone.

A model that is optimal in its class has E[φ] = E[Y] and E[Y φ] = E[φ²]. The pairs then give every
moment that the projection of Y onto span{1, φ, ψ} needs.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mdreg_core.numerics.arrays import Array, diagonal, reciprocal, solve_gram
from mdreg_core.numerics.checks import as_matrix, check_same

DOUBT = 0.2  # The default error in E[Y φ] = E[φ²], as a share of the predictions' variance.


@dataclass(frozen=True, eq=False)
class FusedModels:
    """mean + w₁·(φ − E φ) + w₂·(ψ − E ψ), with one pair of `weights` for each output."""

    models: tuple[Any, Any]
    means: Array  # (2, outputs)
    weights: Array  # (2, outputs)

    def predict(self, x1: Any, x2: Any) -> Array:
        """Each model receives its input as it is given here, a DataFrame included."""
        outputs, scalar = _outputs(self.models, x1, x2)
        fused = self.means.mean(axis=0) + ((outputs - self.means) * self.weights).sum(axis=1)
        return np.asarray(fused[:, 0] if scalar else fused)


def fuse(model1: Any, model2: Any, unlabeled: tuple[Any, Any], doubt: float = DOUBT) -> FusedModels:
    """Fuse two fitted regressors, or two functions such as `predict_proba`.

    Real models meet E[Y φ] = E[φ²] only roughly. `doubt` is the error expected in that identity,
    as a share of the predictions' variance. It draws the weights towards a plain average wherever
    the two predictions are too alike to tell apart; zero trusts the identity fully.
    """
    if not 0 <= doubt < np.inf:
        raise ValueError(f"doubt must be zero or more, not {doubt}")
    if len(unlabeled) != 2:
        raise ValueError(f"unlabeled must be a tuple (x1, x2), but held {len(unlabeled)} items")
    outputs, _ = _outputs((model1, model2), *unlabeled)
    if len(outputs) < 2:
        raise ValueError(f"unlabeled must hold two pairs or more, but held {len(outputs)}")
    means = outputs.mean(axis=0)
    gram = np.einsum("nio,njo->oij", outputs - means, outputs - means)
    return FusedModels((model1, model2), means, mixing_weights(gram, doubt).T)


def mixing_weights(gram: Array, doubt: float) -> Array:
    """The weights of K calibrated predictions, from their covariance.

    Equation (8) is read as a noisy observation of the weights, under the prior N(1/K, ½²) for each.
    """
    count = gram.shape[-1]
    gram = gram * reciprocal(diagonal(gram).mean(axis=-1))[..., None, None]
    surprise = (diagonal(gram) - gram.mean(axis=-1))[..., None]
    shift = gram @ solve_gram(gram @ gram + (2 * doubt) ** 2 * np.eye(count), surprise)
    return np.asarray(1 / count + shift[..., 0])


def _outputs(models: tuple[Any, Any], x1: Any, x2: Any) -> tuple[Array, bool]:
    """Both models' predictions, with axes (rows, 2, outputs), and whether they were 1-D."""
    raw = {}
    for name, model, x in zip(("model1", "model2"), models, (x1, x2), strict=True):
        predict = getattr(model, "predict", model)
        if not callable(predict):
            raise ValueError(f"{name} must be a fitted model or a function, not {model!r}")
        if hasattr(model, "classes_"):
            raise ValueError(f"{name} is a classifier: pass its predict_proba method instead")
        raw[f"the prediction of {name}"] = predict(x)
    outputs = {name: as_matrix(values, name) for name, values in raw.items()}
    check_same("rows", {name: len(values) for name, values in outputs.items()})
    check_same("columns", {name: values.shape[1] for name, values in outputs.items()})
    scalar = all(np.ndim(values) == 1 for values in raw.values())
    return np.stack(list(outputs.values()), axis=1).astype(float), scalar

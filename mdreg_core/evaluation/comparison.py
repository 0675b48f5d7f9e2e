"""Which method to use on a data set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mdreg_core.classes import ClassSpec
from mdreg_core.evaluation.holdout import Estimate, Scored, Terms, loss_terms
from mdreg_core.fitting import fit_each
from mdreg_core.numerics.arrays import Array
from mdreg_core.sets import Sets

COMPARED = ("minimax", "plug-in", "average", "weighted-average", "sum", "domain1", "domain2")
MEAN = "mean"  # the yardstick: always predict the mean of the labels
CLEAR = 2.0  # standard errors that make a lead clear
DECISIVE = 3.0  # and that make a rival replace the default


@dataclass(frozen=True)
class Comparison:
    """Several methods' held-out losses on the same rows. The first method is the default."""

    terms: Mapping[str, Terms]
    crossed: bool  # the labels held out of one fold are trained on in the others

    def loss(self, method: str) -> Estimate:
        """No loss is negative, so an estimate below zero is moved up to it."""
        estimate = self.terms[method].estimate()
        return Estimate(max(estimate.value, 0.0), estimate.stderr)

    def excess(self, method: str, over: str) -> Estimate:
        """One loss minus another. Pairing the rows cancels the noise that the two share.

        In cross-validation any two labels meet twice, each once as the one held out. Between
        similar methods that doubles the variance which the rows show, so allow for it.
        """
        paired = (self.terms[method] - self.terms[over]).estimate()
        return Estimate(paired.value, paired.stderr * (2**0.5 if self.crossed else 1))

    def beats(self, method: str, rival: str, stderrs: float = CLEAR) -> bool:
        """Whether `method` is better by more than so many standard errors."""
        gain = self.excess(rival, method)
        return gain.value > stderrs * gain.stderr + 1e-9 * self.loss(MEAN).value

    @property
    def choice(self) -> str:
        """The default, unless a rival beats it decisively.

        With few labels the lowest loss is often luck, and every rival has a chance of it.
        """
        default, *rivals = (method for method in self.terms if method != MEAN)
        better = [rival for rival in rivals if self.beats(rival, default, DECISIVE)]
        return min(better, key=lambda rival: self.excess(rival, default).value, default=default)


def compare(
    folds: Iterable[tuple[Sets, Sets]],
    methods: Sequence[str] = COMPARED,
    class1: ClassSpec = "auto",
    class2: ClassSpec = "auto",
    *,
    loss: str = "squared",
    inputs: Scored = "both",
    crossed: bool = True,
) -> Iterator[Comparison]:
    """Fit and score every method on each (training, held-out) fold, and yield the result so far.

    No row may be held out twice. Where the held-out rows are complete, the estimate is their plain
    mean loss; otherwise it is the one that needs no complete row. Pass `crossed=False` if the
    held-out labels are in no fold's training sets.
    """
    pooled: dict[str, dict[object, list[Array]]] = defaultdict(lambda: defaultdict(list))
    for done, (training, held_out) in enumerate(folds, 1):
        models = fit_each(training, methods, class1, class2, loss=loss)
        scored = {method: loss_terms(model, held_out, inputs) for method, model in models.items()}
        scored[MEAN] = _terms_of_mean(training, held_out, loss)
        del models, training  # a caller may keep this generator waiting
        for method, terms in scored.items():
            for examples, shares in zip(held_out.examples, terms.shares, strict=True):
                pooled[method][tuple(examples.shown), examples.y is None].append(shares)
        yield Comparison(
            {
                method: Terms(tuple(np.concatenate(each) / done for each in by_set.values()))
                for method, by_set in pooled.items()
            },
            crossed,
        )


def _terms_of_mean(training: Sets, held_out: Sets, loss: str) -> Terms:
    labels = np.vstack([each.y for each in training.examples if each.y is not None])
    count = sum(len(each) for each in held_out.examples if each.y is not None)
    # Half a label more for each class keeps the log loss of an unseen class finite.
    shares = (labels.sum(axis=0) + 0.5) / (len(labels) + 0.5 * labels.shape[1])

    def losses(y: Array) -> Array:
        each = -y * np.log(shares) if loss == "log" else (y - labels.mean(axis=0)) ** 2
        return np.asarray(each.sum(axis=1) / count)

    return Terms(tuple(np.zeros(len(s)) if s.y is None else losses(s.y) for s in held_out.examples))

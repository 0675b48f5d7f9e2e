"""The paper's set-up for a feature file: who goes in which set, and PCA to 180 and 80 numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdreg_core.digits import (
    PAPER_SHARES,
    ROWS,
    Integers,
    Outcome,
    Row,
    Split,
    run_experiment,
    split_rows,
)
from mdreg_widgets.files.grid.features import Features

DOMAINS = ("audio", "video")
AUDIO_COMPONENTS = 180
FRAME_COMPONENTS = 10
MIN_SPEAKERS = len(PAPER_SHARES)
MAX_PCA_CLIPS = 2_000  # More would cost memory and hardly move the components.


class TooFewClipsError(ValueError):
    """The feature file is sound, but too small for the paper's feature sizes."""


@dataclass(frozen=True)
class Experiment:
    """PCA scores of every clip, and the set that each clip is in."""

    audio: NDArray[np.float64]
    video: NDArray[np.float64]
    digit: Integers
    split: Split
    description: str

    def run(
        self, split: Split | None = None, rows: Sequence[Row] = ROWS
    ) -> Iterator[tuple[Row, Outcome]]:
        """Table 1 with linear classes, on the whole split or on a smaller one."""
        from sklearn.preprocessing import FunctionTransformer

        # A transformer keeps its scale. "linear" would standardise the scores, and so make the
        # last component, mostly noise, count as much as the first.
        scores = FunctionTransformer()
        split = split or self.split
        return run_experiment(self.audio, self.video, self.digit, split, scores, scores, rows)


def prepare(features: Features, seed: int = 0) -> Experiment:
    """Split the clips, and fit both PCAs on the unlabeled pairs, which every row may use."""
    digit = features.digit.astype(int)
    too_few = TooFewClipsError(
        f"There are too few clips for Table 1: {len(digit):,}. The {AUDIO_COMPONENTS} audio "
        f"components need more unlabeled pairs than that, which takes about "
        f"{round(AUDIO_COMPONENTS * sum(PAPER_SHARES) / PAPER_SHARES[2] + 20, -2):,.0f} clips."
    )
    if len(digit) <= AUDIO_COMPONENTS:
        raise too_few
    speakers = len(np.unique(features.speaker))
    by_speaker = speakers >= MIN_SPEAKERS
    split = split_rows(digit, PAPER_SHARES, seed, features.speaker if by_speaker else None)
    if len(split.unlabeled) <= AUDIO_COMPONENTS:
        raise too_few

    sets = (split.labeled1, split.labeled2, split.unlabeled, split.test)
    if by_speaker:
        counts = " / ".join(str(len(np.unique(features.speaker[rows]))) for rows in sets)
        description = f"The {speakers} speakers are split {counts}, so each is in one set only."
    else:
        description = (
            f"Too few speakers ({speakers}) to give each of the four sets its own, so the split "
            "is by clip. That is far easier than the paper's test on new speakers."
        )
    training = split.unlabeled[:MAX_PCA_CLIPS]
    return Experiment(
        audio=_pca_scores(features.spectrogram[:, None], training, AUDIO_COMPONENTS),
        video=_pca_scores(features.lips, training, FRAME_COMPONENTS),
        digit=digit,
        split=split,
        description=description,
    )


def _pca_scores(images: NDArray[Any], training: Integers, components: int) -> NDArray[np.float64]:
    """One PCA for all the frames; a clip is its frames' scores, side by side."""
    from sklearn.decomposition import PCA

    def frames(clips: NDArray[Any]) -> NDArray[np.float32]:
        return clips.reshape(-1, images[0, 0].size).astype(np.float32)

    pca = PCA(components, svd_solver="randomized", random_state=0).fit(frames(images[training]))
    chunks = np.array_split(images, len(images) // 250 + 1)
    scores = np.concatenate([pca.transform(frames(chunk)) for chunk in chunks], dtype=float)
    return scores.reshape(len(images), -1)

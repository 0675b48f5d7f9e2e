"""Turn clips into features on every core, naming and skipping those that cannot be used."""

import signal
import sys

import numpy as np
from joblib import Parallel, delayed, parallel_config
from numpy.typing import NDArray
from tqdm import tqdm

from mdreg_widgets.files.grid.alignment import find_digit
from mdreg_widgets.files.grid.clip import decode, spectrogram
from mdreg_widgets.files.grid.corpus import Clip
from mdreg_widgets.files.grid.features import LIPS_SHAPE, SPECTROGRAM_SHAPE, Features
from mdreg_widgets.files.grid.lips import crop_lips

Row = tuple[NDArray[np.uint8], NDArray[np.float16], int]


def extract_clip(clip: Clip) -> Row:
    """The lips, the spectrogram and the digit; a ValueError says why the clip is of no use."""
    if clip.alignment is None:
        raise ValueError("it has no alignment")
    spoken = find_digit(clip.alignment.read(), clip.name)
    frames, sound = decode(clip.video.read(), (spoken.start + spoken.end) / 2)
    return crop_lips(frames), spectrogram(sound), spoken.digit


def extract(clips: list[Clip], workers: int = -1) -> Features:
    """Features of the usable clips, in the order given. Progress goes to standard error."""
    lips = np.empty((len(clips), *LIPS_SHAPE), np.uint8)
    spectrograms = np.empty((len(clips), *SPECTROGRAM_SHAPE), np.float16)
    digits = np.empty(len(clips), np.uint8)
    kept: list[Clip] = []
    with (
        parallel_config("loky", initializer=_leave_interrupts_to_the_parent),
        Parallel(workers, return_as="generator") as parallel,
        tqdm(total=len(clips), unit="clip", mininterval=0.5) as progress,
    ):
        rows = parallel(delayed(_row_or_reason)(clip) for clip in clips)
        for clip, row in zip(clips, rows, strict=True):
            if isinstance(row, str):
                progress.write(f"Skipped {clip.speaker}/{clip.name}: {row}.", sys.stderr)
            else:
                lips[len(kept)], spectrograms[len(kept)], digits[len(kept)] = row
                kept.append(clip)
            progress.update()
    return Features(
        lips=lips[: len(kept)],
        spectrogram=spectrograms[: len(kept)],
        digit=digits[: len(kept)],
        speaker=np.array([clip.speaker for clip in kept], np.str_),
        clip=np.array([clip.name for clip in kept], np.str_),
    )


def _row_or_reason(clip: Clip) -> Row | str:
    try:
        return extract_clip(clip)
    except ValueError as error:
        return str(error)


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

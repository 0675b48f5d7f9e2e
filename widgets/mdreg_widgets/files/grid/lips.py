"""From video frames to the lips: face detection, then mean shift on the gradient image."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.data import lbp_frontal_face_cascade_filename
from skimage.feature import Cascade

from mdreg_widgets.files.grid.features import LIPS_SHAPE

Box = tuple[int, int, int]  # top, left, size

# Lengths as fractions of the face box.
LIPS_DOWN = 0.81
CROP_WIDTH = 0.5
SHIFT_BANDWIDTH = (0.07, 0.15)  # down, across: about the size of a mouth, so the nose has no pull

# Mean change of a pixel between frames, in grey levels. Speech stays under 4; damage gives over 20.
MAX_FRAME_CHANGE = 10


def crop_lips(frames: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Cut the same box from every frame, so that only the lips move."""
    changes = np.abs(np.diff(frames[:, ::2, ::2].astype(np.int16), axis=0)).mean(axis=(1, 2))
    if changes.max() > MAX_FRAME_CHANGE:
        raise ValueError("its picture is damaged during the digit")
    top, left, size = _find_face(frames)
    row, column = _mean_shift(frames, top + LIPS_DOWN * size, left + size / 2, size)
    _, rows, columns = LIPS_SHAPE
    width = CROP_WIDTH * size
    height = width * rows / columns
    box = (column - width / 2, row - height / 2, column + width / 2, row + height / 2)
    if min(box) < 0 or box[2] > frames.shape[2] or box[3] > frames.shape[1]:
        raise ValueError("the lips are at the edge of the picture")
    images = map(Image.fromarray, frames)
    return np.array([im.resize((columns, rows), Image.Resampling.BILINEAR, box) for im in images])


@cache
def _detector() -> Cascade:
    return Cascade(lbp_frontal_face_cascade_filename())  # type: ignore[no-untyped-call]


def _largest_face(frame: NDArray[np.uint8], smallest: int) -> Box | None:
    faces = _detector().detect_multi_scale(
        frame, scale_factor=1.1, step_ratio=1, min_size=(smallest, smallest), max_size=frame.shape
    )
    return max(((f["r"], f["c"], f["width"]) for f in faces), key=lambda box: box[2], default=None)


def _find_face(frames: NDArray[np.uint8]) -> tuple[float, float, float]:
    """The median box over the frames, since single detections jitter."""
    first = next(filter(None, (_largest_face(f, len(f) // 3) for f in frames)), None)
    boxes = []
    if first:
        # A head hardly moves in 320 ms, and searching only around it is several times quicker.
        top, left, size = first
        margin = size // 6
        top, left, side = max(top - margin, 0), max(left - margin, 0), size + 2 * margin
        around = frames[:, top : top + side, left : left + side]
        boxes = [box for frame in around if (box := _largest_face(frame, size - margin))]
    if 2 * len(boxes) < len(frames):
        raise ValueError("no face was found during the digit")
    down, across, width = np.median(boxes, axis=0)
    return top + down, left + across, width


def _mean_shift(
    frames: NDArray[np.uint8], row: float, column: float, size: float
) -> tuple[float, float]:
    """Climb to the nearest concentration of horizontal edges, which is the mouth."""
    edges = np.square(np.diff(frames, axis=1, prepend=frames[:, :1].astype(np.float32))).mean(0)
    rows, columns = np.arange(edges.shape[0]), np.arange(edges.shape[1])
    for _ in range(10):
        down = np.maximum(1 - ((rows - row) / (2 * SHIFT_BANDWIDTH[0] * size)) ** 2, 0) ** 2
        across = np.maximum(1 - ((columns - column) / (2 * SHIFT_BANDWIDTH[1] * size)) ** 2, 0) ** 2
        by_row, by_column = down * (edges @ across), across * (down @ edges)
        if not by_row.any():
            raise ValueError("its picture is blank where the lips should be")
        row, column = np.average(rows, weights=by_row), np.average(columns, weights=by_column)
    return row, column

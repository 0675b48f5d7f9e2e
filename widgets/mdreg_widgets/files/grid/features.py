"""The feature file: what is kept of each spoken digit, and how it is saved and opened."""

import os
import uuid
import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 1
LIPS_SHAPE = (8, 24, 40)  # frames, rows, columns
SPECTROGRAM_SHAPE = (65, 24)  # frequencies, times
FLOOR_DB = -60  # A spectrogram runs from this up to 0.
MAX_UNPACKED_BYTES = 2_000_000_000  # The whole corpus unpacks to a fifth of this.


@dataclass(frozen=True)
class Features:
    """One row for each clip."""

    lips: NDArray[np.uint8]
    spectrogram: NDArray[np.float16]
    digit: NDArray[np.uint8]
    speaker: NDArray[np.str_]
    clip: NDArray[np.str_]


# For each array: the shape of one row, and the kinds of dtype that it may have.
_LAYOUT = {
    "lips": (LIPS_SHAPE, "u"),
    "spectrogram": (SPECTROGRAM_SHAPE, "f"),
    "digit": ((), "iu"),
    "speaker": ((), "U"),
    "clip": ((), "U"),
}


def save(features: Features, path: Path) -> None:
    """Write the file whole or not at all; an earlier one stays until the new one is complete."""
    arrays = {field.name: getattr(features, field.name) for field in fields(features)}
    unfinished = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with unfinished.open("xb") as file:
            np.savez_compressed(file, format_version=FORMAT_VERSION, **arrays)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def load(path: str | Path) -> Features:
    """Open a feature file, or raise a ValueError or OSError that says what is wrong with it."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES / 1e9:g} GB")
            version = _read_array(archive, "format_version").tolist()
            if version != FORMAT_VERSION:
                raise ValueError(
                    f"its format version is {version!r:.20}, and this release of mdreg-lab "
                    f"reads version {FORMAT_VERSION}"
                )
            features = Features(**{name: _read_array(archive, name) for name in _LAYOUT})
        _check(features)
    except FileNotFoundError:
        raise FileNotFoundError(f"There is no feature file at {path}.") from None
    except (ValueError, MemoryError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"{path} is not a usable GRID feature file: {error}. "
            "Make one with: mdreg-lab grid CORPUS --out FILE.npz"
        ) from error
    return features


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    if f"{name}.npy" not in archive.namelist():
        raise ValueError(f"it has no array named {name!r}")
    with archive.open(f"{name}.npy") as file:
        return np.lib.format.read_array(file, allow_pickle=False)


def _check(features: Features) -> None:
    for name, (row_shape, kinds) in _LAYOUT.items():
        array, shape = getattr(features, name), (features.digit.size, *row_shape)
        if array.shape != shape:
            raise ValueError(f"{name!r} has shape {array.shape}, not {shape}")
        if array.dtype.kind not in kinds:
            raise ValueError(f"{name!r} has the wrong type, {array.dtype}")
    if not features.digit.size:
        raise ValueError("it holds no clips")
    if not np.isin(features.digit, range(10)).all():
        raise ValueError("'digit' holds values outside 0 to 9")
    if not np.isfinite(features.spectrogram).all():
        raise ValueError("'spectrogram' holds NaN or infinity")

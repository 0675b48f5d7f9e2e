"""Made-up GRID feature files, written by the literal layout of format version 1."""

import numpy as np


def version_1_arrays(clips=640, speakers=1, seed=0):
    """Each digit has its own pattern in each domain, under noise."""
    rng = np.random.default_rng(seed)
    digit = np.arange(clips) % 10
    lips = 128 + 20 * rng.normal(size=(10, 8, 1, 40))[digit] + rng.normal(0, 9, (clips, 8, 24, 1))
    sound = -30 + 3 * rng.normal(size=(10, 65, 24))[digit] + rng.normal(0, 6, (clips, 65, 24))
    return {
        "format_version": np.array(1),
        "lips": lips.clip(0, 255).astype(np.uint8),
        "spectrogram": sound.astype(np.float16),
        "digit": digit.astype(np.uint8),
        "speaker": np.array([f"s{1 + i * speakers // clips}" for i in range(clips)]),
        "clip": np.array([f"clip{i}" for i in range(clips)]),
    }


def write_version_1(path, clips=640, speakers=1, **changes):
    arrays = version_1_arrays(clips, speakers) | changes
    np.savez(path, **{name: array for name, array in arrays.items() if array is not None})
    return path

"""Decode 320 ms of a clip: eight grey frames, and the spectrogram of 1,600 audio samples."""

import io

import av
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mdreg_widgets.files.grid.features import FLOOR_DB, LIPS_SHAPE

FRAME_RATE = 25
FRAMES = LIPS_SHAPE[0]
SAMPLE_RATE = 5_000
SAMPLES = FRAMES * SAMPLE_RATE // FRAME_RATE
WINDOW, HOP = 128, 64


def decode(video: bytes, middle: float) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """The frames and the sound of the 320 ms around `middle`, which is in seconds."""
    first = round(middle * FRAME_RATE - FRAMES / 2)
    first_sample = first * SAMPLE_RATE // FRAME_RATE
    try:
        pictures, sound = _decode_until(video, first + FRAMES)
    except av.FFmpegError as error:
        raise ValueError(f"it cannot be decoded ({error.strerror})") from error
    if first < 0 or len(pictures) < first + FRAMES or len(sound) < first_sample + SAMPLES:
        raise ValueError(f"it does not hold the 320 ms around its digit, at {middle:.2f} s")
    # A frame is coded as a change to earlier ones, so damage lasts until the next key frame.
    start = max((i for i in range(first + 1) if pictures[i].key_frame), default=0)
    if any(picture.is_corrupt for picture in pictures[start : first + FRAMES]):
        raise ValueError("its picture is damaged during the digit")
    frames = [picture.to_ndarray(format="gray") for picture in pictures[first : first + FRAMES]]
    return np.array(frames, np.uint8), sound[first_sample : first_sample + SAMPLES]


def spectrogram(sound: NDArray[np.float32]) -> NDArray[np.float16]:
    """Power by frequency and time, in decibels below the loudest cell: volume does not matter."""
    windows = sliding_window_view(sound, WINDOW)[::HOP] * np.hanning(WINDOW)
    power = np.abs(np.fft.rfft(windows)).T ** 2
    if not power.any():
        raise ValueError("it is silent during the digit")
    decibels = 10 * np.log10(np.maximum(power / power.max(), 10 ** (FLOOR_DB / 10)))
    return np.asarray(decibels, np.float16)


def _decode_until(video: bytes, frames: int) -> tuple[list[av.VideoFrame], NDArray[np.float32]]:
    pictures: list[av.VideoFrame] = []
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    # Naming the format keeps FFmpeg from reading the bytes as a playlist of other files.
    with av.open(io.BytesIO(video), "r", format="mpeg") as container:
        if not container.streams.video or not container.streams.audio:
            raise ValueError("it is not an MPEG clip with both picture and sound")
        streams = container.streams.video[0], container.streams.audio[0]
        if (rate := float(streams[0].codec_context.framerate or 0)) != FRAME_RATE:
            raise ValueError(f"it has {rate:.4g} frames a second, not {FRAME_RATE}")
        streams[0].codec_context.thread_count = 1  # Every core has a clip of its own.
        chunks = [np.empty(0, np.float32)]
        samples = 0
        for frame in container.decode(*streams):
            if isinstance(frame, av.VideoFrame):
                if len(pictures) < frames:
                    pictures.append(frame)
            elif isinstance(frame, av.AudioFrame):
                for chunk in resampler.resample(frame):
                    chunks.append(chunk.to_ndarray()[0])
                    samples += chunk.samples
            if len(pictures) >= frames and samples * FRAME_RATE >= frames * SAMPLE_RATE:
                break
    return pictures, np.concatenate(chunks)

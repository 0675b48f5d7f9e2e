"""Seconds a GRID clip, beside the usual recipe: python benchmarks/grid_clips.py CORPUS [CLIPS]

The usual recipe decodes the whole clip with PyAV, runs OpenCV's Haar cascade on the digit's eight
frames, and resamples the sound with SciPy. It needs `pip install "opencv-python-headless<5"`.
"""

import argparse
import io
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import av
import cv2
import joblib
import numpy as np
from scipy import signal
from threadpoolctl import threadpool_limits

from mdreg_widgets.files.grid.alignment import find_digit
from mdreg_widgets.files.grid.corpus import find_clips
from mdreg_widgets.files.grid.extraction import extract, extract_clip


def usual_recipe(cascade, clip):
    spoken = find_digit(clip.alignment.read(), clip.name)
    first = round((spoken.start + spoken.end) / 2 * 25 - 4)
    with av.open(io.BytesIO(clip.video.read())) as container:
        decoded = list(container.decode(video=0, audio=0))
    pictures = [frame for frame in decoded if isinstance(frame, av.VideoFrame)]
    lips = []
    for picture in pictures[first : first + 8]:
        grey = picture.to_ndarray(format="gray")
        for left, top, size, _ in cascade.detectMultiScale(grey, 1.1, minSize=(96, 96))[:1]:
            mouth = grey[top + 2 * size // 3 : top + size, left + size // 4 : left + 3 * size // 4]
            lips.append(cv2.resize(mouth, (40, 24)))
    sound = np.hstack([frame.to_ndarray() for frame in decoded if isinstance(frame, av.AudioFrame)])
    sound = signal.resample_poly(sound.mean(axis=0), 50, 441)[first * 200 :][:1600]
    return lips, signal.spectrogram(sound, nperseg=128, noverlap=64)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("clips", type=int, nargs="?", default=1000)
    arguments = parser.parse_args()
    clips = [clip for clip in find_clips(arguments.corpus, print) if clip.alignment]
    clips = clips[: arguments.clips]

    cv2.setNumThreads(1)
    cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
    recipes = {"usual recipe": partial(usual_recipe, cascade), "mdreg-lab": extract_clip}
    seconds = {name: [] for name in recipes}
    with threadpool_limits(1):
        for clip in clips[:200]:
            for name, recipe in recipes.items():
                start = time.process_time()
                with suppress(ValueError):
                    recipe(clip)
                seconds[name].append(time.process_time() - start)
    usual, ours = (np.median(times) for times in seconds.values())

    start = time.perf_counter()
    kept = len(extract(clips).digit)
    wall = time.perf_counter() - start
    print(f"usual recipe, one core: {usual:.3f} s a clip (median processor time)")
    print(f"mdreg-lab, one core:    {ours:.3f} s a clip, {usual / ours:.1f}× quicker")
    print(
        f"mdreg-lab, {joblib.cpu_count()} cores:     {wall / len(clips):.3f} s a clip "
        f"({wall:.0f} s on the clock for {len(clips)} clips, {kept} kept)"
    )


if __name__ == "__main__":
    main()

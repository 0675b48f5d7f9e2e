"""Decoding and cropping, on a made-up clip whose every moment is known, and on real ones."""

import io

import av
import numpy as np
import pytest
from PIL import Image
from skimage.data import astronaut

from mdreg_widgets.files.grid.clip import decode, spectrogram
from mdreg_widgets.files.grid.lips import crop_lips


def made_up_clip(rate=25):
    """Frame i has grey level 3i. A 1 kHz tone sounds from 1.00 s to 1.16 s."""
    file = io.BytesIO()
    with av.open(file, "w", format="mpeg") as container:
        video = container.add_stream("mpeg1video", rate, width=64, height=48)
        audio = container.add_stream("mp2", 44_100, layout="stereo")
        for i in range(75):
            frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 3 * i, np.uint8), "rgb24")
            container.mux(video.encode(frame))
        time = np.arange(3 * 44_100) / 44_100
        tone = 9000 * np.sin(2 * np.pi * 1000 * time) * ((time >= 1) & (time < 1.16))
        frame = av.AudioFrame.from_ndarray(tone.astype(np.int16).repeat(2)[None], "s16", "stereo")
        frame.sample_rate = 44_100
        container.mux(audio.encode(frame) + audio.encode() + video.encode())
    return file.getvalue()


def test_picture_and_sound_cover_the_same_320_ms():
    frames, sound = decode(made_up_clip(), middle=1.16)
    np.testing.assert_allclose(frames.mean(axis=(1, 2)), 3 * np.arange(25, 33), atol=1.4)
    assert sound.shape == (1600,)
    loud = np.flatnonzero(np.abs(sound) > 0.1)
    # The MP2 encoder itself delays the sound by 11 ms, which is 55 samples.
    np.testing.assert_allclose(loud[[0, -1]], [55, 855], atol=10)


def test_the_spectrogram_shows_a_tone_where_it_is_at_any_volume():
    time = np.arange(1600) / 5000
    sound = (np.sin(2 * np.pi * 1250 * time) * (time < 0.16)).astype(np.float32)
    picture = spectrogram(sound)
    assert picture.shape == (65, 24)
    assert (picture[:, :11].argmax(axis=0) == 32).all()  # half of the highest frequency, 2.5 kHz
    assert (picture[:, 13:] == -60).all()
    np.testing.assert_allclose(spectrogram(sound / 64), picture, atol=0.1)
    with pytest.raises(ValueError, match="silent"):
        spectrogram(0 * sound)


@pytest.mark.parametrize(
    ("video", "middle", "cause"),
    [
        (made_up_clip, 2.95, "does not hold the 320 ms"),
        (made_up_clip, 0.05, "does not hold the 320 ms"),
        (lambda: made_up_clip(rate=30), 1, "30 frames a second"),
        (lambda: b"not a clip" * 100, 1, "cannot be decoded|not an MPEG clip"),
        (lambda: b"", 1, "cannot be decoded|not an MPEG clip"),
    ],
)
def test_an_unusable_clip_is_refused_with_its_cause(video, middle, cause):
    with pytest.raises(ValueError, match=cause):
        decode(video(), middle)


def test_the_crop_follows_the_mouth_of_a_portrait():
    portrait = Image.fromarray(astronaut()).convert("L")
    for left, top in [(110, 20), (140, 40)]:
        frame = np.array(portrait.resize((360, 288), box=(left, top, left + 225, top + 180)))
        lips = crop_lips(np.stack([frame] * 8))
        assert lips.shape == (8, 24, 40)
        # Her teeth are the brightest thing there, and the corners of her mouth the darkest.
        teeth, corners = np.unravel_index(lips[0].argmax(), (24, 40)), lips[0, 6:16].min(axis=0)
        np.testing.assert_allclose(np.divide(teeth, (24, 40)), 0.5, atol=0.2)
        assert max(corners[:10].min(), corners[30:].min()) < np.median(lips) / 2


def test_a_picture_without_a_face_is_refused():
    with pytest.raises(ValueError, match="no face"):
        crop_lips(np.full((8, 288, 360), 90, np.uint8))


def test_for_other_speakers_the_motion_is_in_the_middle_of_the_crop(real_clips):
    paths = sorted((real_clips / "faces").glob("*.mpg"))
    assert paths
    for path in paths:
        motion = crop_lips(decode(path.read_bytes(), 1.6)[0]).var(axis=0)
        assert motion[6:18, 10:30].mean() > 1.5 * motion.mean(), path.name

from dataclasses import replace

import numpy as np
import pytest

from mdreg_widgets.files.grid.experiment import prepare
from mdreg_widgets.files.grid.features import load
from mdreg_widgets.files.grid.table import table
from synthetic_grid import write_version_1


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    return load(write_version_1(tmp_path_factory.mktemp("grid") / "f.npz", 640, speakers=32))


def test_the_papers_sizes_and_speaker_split(features):
    experiment = prepare(features)
    assert (experiment.audio.shape, experiment.video.shape) == ((640, 180), (640, 80))
    assert "8 / 8 / 10 / 6" in experiment.description
    test = experiment.split.test
    assert not set(features.speaker[test]) & set(np.delete(features.speaker, test))


def test_pca_sees_no_test_clip_and_keeps_its_scale(features):
    experiment = prepare(features)
    test, pairs = experiment.split.test, experiment.split.unlabeled
    lips, spectrogram = features.lips.copy(), features.spectrogram.copy()
    lips[test], spectrogram[test] = 0, 0
    blind = prepare(replace(features, lips=lips, spectrogram=spectrogram))
    np.testing.assert_allclose(blind.audio[pairs], experiment.audio[pairs], atol=1e-3)
    np.testing.assert_allclose(blind.video[pairs], experiment.video[pairs], atol=1e-3)

    sound = features.spectrogram[pairs].reshape(len(pairs), -1).astype(float)
    singular_values = np.linalg.svd(sound - sound.mean(axis=0), compute_uv=False)
    spread = experiment.audio[pairs].std(axis=0) * len(pairs) ** 0.5
    np.testing.assert_allclose(spread[:20], singular_values[:20], rtol=0.01)


def test_the_table_has_the_papers_rows_then_the_fused_and_naive_ones(features):
    text = table(replace(features, speaker=np.full(640, "s1")))
    assert "split is by clip" in text
    assert "160 labeled audio, 160 labeled video, 200 unlabeled pairs, 120 for testing" in text
    rows = [line.split() for line in text.splitlines() if " ± " in line and "Table" not in line]
    assert [(row[0], row[1], row[-1]) for row in rows[:4]] == [
        ("audio", "audio", "69.3"),
        ("video", "video", "52.0"),
        ("video", "audio", "50.1"),
        ("audio", "video", "44.6"),
    ]
    fused = {row[2]: float(row[3]) for row in rows if row[1] == "both"}
    assert fused.keys() >= {"minimax", "plug-in", "average", "weighted-average", "sum"}
    # The made-up digits lie far apart.
    assert min(fused["minimax"], *(float(row[3]) for row in rows[:4])) > 95


@pytest.mark.parametrize("clips", [3, 500])
def test_too_few_clips_give_a_sentence(tmp_path, clips):
    text = table(load(write_version_1(tmp_path / "f.npz", clips)))
    assert f"too few clips for Table 1: {clips}." in text

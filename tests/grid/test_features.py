import subprocess
import sys

import numpy as np
import pytest

from mdreg_widgets.files.grid import features
from synthetic_grid import version_1_arrays, write_version_1


def test_version_1_files_open(tmp_path):
    """People keep these files for years: no release may change what this test writes."""
    loaded = features.load(write_version_1(tmp_path / "f.npz", clips=20, speakers=2))
    expected = version_1_arrays(20, 2)
    for name in ("lips", "spectrogram", "digit", "speaker", "clip"):
        np.testing.assert_array_equal(getattr(loaded, name), expected[name])


def test_saving_writes_the_documented_layout(tmp_path):
    features.save(features.load(write_version_1(tmp_path / "a.npz", 20)), tmp_path / "b.npz")
    expected = version_1_arrays(20)
    with np.load(tmp_path / "b.npz", allow_pickle=False) as saved:
        assert set(saved) == set(expected)
        for name, array in expected.items():
            np.testing.assert_array_equal(saved[name], array, strict=True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": np.array(2)}, "format version is 2"),
        ({"format_version": None}, "no array named 'format_version'"),
        ({"lips": None}, "no array named 'lips'"),
        ({"lips": np.zeros((19, 8, 24, 40), np.uint8)}, r"'lips' has shape \(19,"),
        ({"digit": np.full(20, 10)}, "outside 0 to 9"),
        ({"digit": np.full(20, "1")}, "'digit' has the wrong type"),
        ({"spectrogram": np.full((20, 65, 24), np.nan)}, "NaN"),
        ({"speaker": np.array([{}] * 20)}, "Object arrays"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        features.load(write_version_1(tmp_path / "f.npz", 20, **changes))


def test_missing_cut_and_oversized_files_are_refused(tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="no feature file"):
        features.load(tmp_path / "f.npz")
    path = write_version_1(tmp_path / "f.npz", 20)
    (tmp_path / "cut.npz").write_bytes(path.read_bytes()[:5000])
    with pytest.raises(ValueError, match="not a usable GRID feature file"):
        features.load(tmp_path / "cut.npz")
    monkeypatch.setattr(features, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ValueError, match="unpacks to more than"):
        features.load(path)


def test_an_interrupted_save_keeps_the_earlier_file_and_leaves_nothing(tmp_path, monkeypatch):
    path = write_version_1(tmp_path / "f.npz", 20)
    earlier = path.read_bytes()

    def write_half(file, **arrays):
        file.write(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "savez_compressed", write_half)
    with pytest.raises(KeyboardInterrupt):
        features.save(features.load(path), path)
    assert path.read_bytes() == earlier
    assert list(tmp_path.iterdir()) == [path]


def test_without_video_libraries_files_open_and_the_command_says_what_to_install(tmp_path):
    script = """
import sys, pathlib
sys.modules.update(av=None, skimage=None, tqdm=None)
from mdreg_widgets.files.grid import command, features
print(len(features.load("f.npz").digit))
command.run(pathlib.Path("."), pathlib.Path("out.npz"))
"""
    write_version_1(tmp_path / "f.npz", 20)
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "20\n"
    assert done.stderr.endswith('pip install ".[grid]"\n')

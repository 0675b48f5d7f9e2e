import os
import shutil
import signal
import subprocess
import sys
import zipfile

import pytest

from mdreg_widgets.files.grid import features
from mdreg_widgets.files.grid.command import run


def test_zips_with_misnumbered_damaged_and_unaligned_clips(real_clips, tmp_path, capsys):
    names = ["bbir6n", "bbwgzn", "lrae3s", "pbio7a", "pwid1a", "pwij2n"]
    with (
        zipfile.ZipFile(tmp_path / "s1.zip", "w") as clips,
        zipfile.ZipFile(tmp_path / "alignments.zip", "w") as alignments,
    ):
        for name in names:
            video = (real_clips / f"s1/{name}.mpg").read_bytes()
            clips.writestr(f"s1/{name}.mpg", video[:50_000] if name == "pwid1a" else video)
            if name != "pwij2n":
                alignments.write(real_clips / f"s1/{name}.align", f"alignments/s9/{name}.align")
    shutil.copytree(real_clips / "s2", tmp_path / "s2")

    run(tmp_path, tmp_path / "out.npz")

    saved = features.load(tmp_path / "out.npz")
    assert saved.clip.tolist() == ["bbir6n", "bbwgzn", "lrae3s", "swwp2s"]
    assert saved.digit.tolist() == [6, 0, 3, 2]
    assert saved.speaker.tolist() == ["s1", "s1", "s1", "s2"]
    out, err = capsys.readouterr()
    assert "4 of 7 clips" in out
    assert "too few clips" in out
    assert "s1/pbio7a: its picture is damaged" in err
    assert "s1/pwid1a: it does not hold" in err
    assert "s1/pwij2n: it has no alignment" in err
    assert "7/7" in err


def test_a_run_with_no_usable_clip_keeps_the_earlier_file(tmp_path):
    for name in ("a.mpg", "a.align", "out.npz"):
        (tmp_path / name).write_text("earlier")
    with pytest.raises(ValueError, match="nothing was written"):
        run(tmp_path, tmp_path / "out.npz")
    assert (tmp_path / "out.npz").read_text() == "earlier"


def test_a_wrong_destination_is_refused_before_any_work(tmp_path):
    with pytest.raises(ValueError, match=r"ends in \.npz"):
        run(tmp_path, tmp_path / "s1.zip")
    with pytest.raises(OSError, match="Cannot write in the folder"):
        run(tmp_path, tmp_path / "missing" / "out.npz")


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a process group")
def test_ctrl_c_harms_no_earlier_file(real_clips, tmp_path):
    (tmp_path / "out.npz").write_text("earlier")
    (tmp_path / "corpus/s1").mkdir(parents=True)
    for i in range(1000):
        for kind in ("mpg", "align")[: 2 if i else 1]:
            (tmp_path / f"corpus/s1/{i}.{kind}").symlink_to(real_clips / f"s1/bbir6n.{kind}")
    script = """
import pathlib, signal
from mdreg_widgets.files.grid.command import run
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    run(pathlib.Path("corpus"), pathlib.Path("out.npz"))
except KeyboardInterrupt:
    raise SystemExit(130)
"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        next(line for line in process.stderr if "Skipped s1/0" in line)
        os.killpg(process.pid, signal.SIGINT)
        process.communicate(timeout=60)  # The pipe closes only when the workers have gone too.
    assert process.returncode == 130
    assert (tmp_path / "out.npz").read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus", "out.npz"]

import zipfile

import pytest

from mdreg_widgets.files.grid import corpus


def write(root, *paths):
    """Files that hold their own path, in a zip wherever the path passes through one."""
    for path in paths:
        archive, zipped, member = path.partition(".zip/")
        file = root / (f"{archive}.zip" if zipped else path)
        file.parent.mkdir(parents=True, exist_ok=True)
        if zipped:
            with zipfile.ZipFile(file, "a") as zip_file:
                zip_file.writestr(member, path)
        else:
            file.write_text(path)


def found(root, reports=None):
    clips = corpus.find_clips(root, ([] if reports is None else reports).append)
    pairs = {f"{c.speaker}/{c.name}": c.alignment and c.alignment.read().decode() for c in clips}
    assert len(pairs) == len(clips)
    return pairs


def test_downloaded_zips_with_swapped_alignment_folders(tmp_path):
    write(tmp_path, *(f"s1.zip/s1/{n}.mpg" for n in "abx"), "s1.zip/__MACOSX/s1/._a.mpg")
    write(tmp_path, *(f"s2.zip/s2/{n}.mpg" for n in "cdx"), "s2.zip/s2/Thumbs.db")
    write(tmp_path, *(f"alignments.zip/alignments/s2/{n}.align" for n in "abx"))
    write(tmp_path, *(f"alignments.zip/alignments/s1/{n}.align" for n in "cdx"))
    reports = []
    pairs = found(tmp_path, reports)
    assert list(pairs) == ["s1/a", "s1/b", "s1/x", "s2/c", "s2/d", "s2/x"]
    # Both speakers say sentence x, and each must get their own timing.
    assert pairs["s1/x"] == "alignments.zip/alignments/s2/x.align"
    assert pairs["s2/x"] == "alignments.zip/alignments/s1/x.align"
    assert len(reports) == 2


def test_a_speaker_without_alignments_borrows_none(tmp_path):
    write(tmp_path, *(f"s1/{n}.{kind}" for n in "abx" for kind in ("mpg", "align")), "s2/x.mpg")
    assert found(tmp_path)["s2/x"] is None


def test_nested_linked_and_twice_present_folders(tmp_path):
    write(tmp_path, "disk/s3/video/mpg_6000/a.mpg", "grid/s3.zip/s3/a.mpg", "grid/align/a.align")
    write(tmp_path, "disk/s3/video/mpg_6000/B.MPG")
    (tmp_path / "grid/s3").symlink_to(tmp_path / "disk/s3")
    (tmp_path / "grid/loop").symlink_to(tmp_path / "grid")
    assert found(tmp_path / "grid") == {"s3/a": "grid/align/a.align", "s3/b": None}


def test_the_corpus_may_be_one_zip_or_one_speakers_folder(tmp_path, monkeypatch):
    write(tmp_path, "s4.zip/a.mpg", "s4.zip/a.align", "s5/a.mpg", "s5/a.align")
    assert found(tmp_path / "s4.zip") == {"s4/a": "s4.zip/a.align"}
    monkeypatch.chdir(tmp_path / "s5")
    assert found(type(tmp_path)(".")) == {"s5/a": "s5/a.align"}


def test_a_half_downloaded_zip_is_named_and_skipped(tmp_path):
    write(tmp_path, "s1/a.mpg", "s1/a.align", "s2.zip")
    reports = []
    assert list(found(tmp_path, reports)) == ["s1/a"]
    assert "s2.zip: it is damaged" in reports[0]


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="no corpus"):
        found(tmp_path / "nothing")
    with pytest.raises(ValueError, match=r"no \.mpg clips"):
        found(tmp_path)
    write(tmp_path, "s1/a.mpg")
    with pytest.raises(ValueError, match=r"no \.align files"):
        found(tmp_path)


def test_an_oversized_member_is_refused(tmp_path, monkeypatch):
    write(tmp_path, "s1.zip/s1/a.mpg")
    monkeypatch.setattr(corpus, "MAX_FILE_BYTES", 5)
    with pytest.raises(ValueError, match=r"a\.mpg is larger than"):
        corpus.Source(tmp_path / "s1.zip", "s1/a.mpg").read()

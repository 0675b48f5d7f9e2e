"""The digits page with a feature file."""

from mdreg_widgets.figures import Image
from mdreg_widgets.files.grid.features import load
from mdreg_widgets.files.grid.table import table
from mdreg_widgets.lessons.digits.speech import speech_panels
from pages.browser import Reader, serve_lab
from synthetic_grid import write_version_1


def panel_for(path, monkeypatch):
    monkeypatch.setenv("MDREG_LAB_GRID", str(path))
    [panel] = speech_panels()
    return panel


def test_without_a_file_there_is_no_panel(monkeypatch):
    monkeypatch.delenv("MDREG_LAB_GRID", raising=False)
    assert speech_panels() == []


def test_the_page_opens_on_the_commands_table(tmp_path, monkeypatch):
    path = write_version_1(tmp_path / "f.npz")
    panel = panel_for(path, monkeypatch)
    printed = [line.split()[3] for line in table(load(path)).splitlines()[5:]]
    assert [f"{100 * accuracy:.1f}" for accuracy in panel.scene().numbers.values()] == printed
    assert list(panel.scene(audio_labels=0).numbers) == ["video → video", "video → audio"]
    assert "nothing to fit" in panel.scene(audio_labels=0, video_labels=0).summary


def test_a_small_file_still_shows_its_clips(tmp_path, monkeypatch):
    scene = panel_for(write_version_1(tmp_path / "f.npz", clips=3), monkeypatch).scene()
    assert "too few clips" in scene.summary
    shapes = [mark.pixels.shape for mark in scene.figures[0].marks if isinstance(mark, Image)]
    assert shapes == [(65, 24)] * 3 + [(24, 8 * 40)] * 3


def test_in_chromium(chromium, tmp_path):
    with serve_lab("--grid", write_version_1(tmp_path / "f.npz", speakers=32)) as address:
        reader = Reader(chromium, address)
        try:
            reader.open("08_digits")
            panel = reader.tab.locator("[data-panel=speech]")
            assert "32 speakers are split 8 / 8 / 10 / 6" in reader.summary("speech")
            assert "lips, eight frames" in panel.inner_text()
            assert panel.locator("img").count() >= 8
            before = reader.shown()["speech"]
            reader.control("video_labels").get_by_role("slider").press("Home")
            panel.get_by_text("no labels").first.wait_for()
            assert reader.shown()["speech"] != before
            assert (reader.errors, reader.outside_requests) == ([], [])
        finally:
            reader.close()

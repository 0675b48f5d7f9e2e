"""Uploads, corrections and downloads on 09_your_data, in a real browser."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mdreg_core import TrainingSets, fit
from pages.browser import PHONE, Reader, run_in_jupyterlab
from pages.notebook import printed, students_chart, suggested_edits
from pages.your_data_forms import NAME, choose, download_predictions, finish, upload
from server.faults import Wire

WINE = Path(__file__).resolve().parents[3] / "shared" / "data" / "files" / "winequality-red.csv"


@pytest.fixture(scope="module")
def transport():
    return "kernel"  # Python in the browser has no pandas


def in_memory(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


@pytest.mark.skipif(not WINE.exists(), reason="the public tables are not beside the repository")
def test_a_real_file_from_upload_to_download(reader):
    upload(reader.open(NAME), WINE)
    assert "1,599 rows × 12 columns" in reader.tab.locator(".mdreg-loaded").inner_text()
    choose(reader, "target", "alcohol")
    choose(reader, "split", "As it is")
    assert reader.control("labels1").is_hidden()
    role = reader.tab.get_by_label
    role("fixed acidity: Domain 1").click()
    role("residual sugar: Domain 1").click(modifiers=["Shift"])
    role("chlorides: Domain 2").click()
    role("sulphates: Domain 2").click(modifiers=["Shift"])
    role("quality: Leave out").click()
    finish(reader).control("method").locator("select").select_option("minimax")
    assert "1,599 from both domains" in reader.summary("predictions")

    wine = pd.read_csv(WINE, sep=";")
    x1, x2 = wine.iloc[:, :4].to_numpy(), wine.iloc[:, 4:10].to_numpy()
    model = fit(TrainingSets(labeled_pairs=(x1, x2, wine["alcohol"])))
    result = download_predictions(reader)
    pd.testing.assert_frame_equal(result[wine.columns], wine)
    np.testing.assert_allclose(result["predicted alcohol"], model.predict(x1, x2), rtol=1e-9)
    assert reader.errors == []


def test_three_files_a_refusal_and_awkward_names(reader, tmp_path):
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 500))
    markup, maths = "<img src=x onerror=document.title=1>", "$a_1$ <a href='x'>link</a>"
    table = pd.DataFrame({markup: a, "b": b, maths: a + b + noise})
    parts = table[[markup, maths]][:80], table[["b", maths]][80:160], table[[markup, "b"]][160:]
    paths = [tmp_path / name for name in ("one.csv", "two.xlsx", "pairs.tsv")]
    parts[0].to_csv(paths[0], index=False, sep=";", decimal=",")
    parts[1].to_excel(paths[1], index=False)
    parts[2].to_csv(paths[2], index=False, sep="\t")

    upload(reader.open(NAME), *paths)
    assert f"340 unlabeled pairs for predicting “{maths}”" in reader.summary("sets")
    assert markup in reader.tab.locator(".mdreg-columns").inner_text()
    assert reader.tab.locator(".mdreg img[src=x], .mdreg a[href=x]").count() == 0
    reader.control("method").locator("select").select_option("average")
    shown = reader.shown()

    # A file that is too large is refused before any of it is sent.
    large = tmp_path / "large.csv"
    with large.open("wb") as file:
        file.truncate(51 * 2**20)
    reader.tab.evaluate("() => { File.prototype.slice = () => console.error('it was read'); }")
    upload(reader, large)
    assert "the limit is 50 MB" in reader.tab.get_by_role("alert").first.inner_text()
    assert reader.shown() == shown
    reader.tab.evaluate("delete File.prototype.slice")

    sets = TrainingSets(*(tuple(part.to_numpy().T) for part in parts))
    model = fit(sets, "average")
    expected = [model.predict(x1=a[:80]), model.predict(x2=b[80:160]), model.predict(a, b)[160:]]
    predicted = download_predictions(reader)[f"predicted {maths}"]
    np.testing.assert_allclose(predicted, np.concatenate(expected), atol=1e-9)
    _, source = reader.download(reader.tab.get_by_role("button", name="Download the Python"))
    command = [sys.executable, "-c", source.decode()]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    _, content = reader.download(reader.tab.get_by_role("button", name="Download the predictions"))
    assert (tmp_path / "predictions.csv").read_bytes() == content

    upload(reader, in_memory("unclear.csv", "a;b;y\n1.234;5;6\n2.345;7;9\n"))
    assert "could be 1.234 or 1234" in reader.tab.locator(".mdreg-refusal").inner_text()
    assert reader.shown() == shown
    assert reader.serious_axe_findings() == []
    reader.tab.set_viewport_size(PHONE)
    assert reader.overflowing() == []
    choose(reader, "refused-decimal", "Comma, as in 1.234,5")
    assert "1,234 to 2,345" in reader.tab.locator(".mdreg-columns").text_content()
    assert reader.errors == reader.outside_requests == []


def test_files_are_added_questioned_removed_and_guarded_against_a_reload(reader):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(120, 4)), columns=["age", "gain", "salt", "sugar"])
    upload(reader.open(NAME), in_memory("full.csv", table.to_csv(index=False)))
    choose(reader, "target", "gain")
    reader.tab.get_by_label("age: Shared").click()
    reader.tab.get_by_label("salt: Domain 1").click()
    loaded = finish(reader).tab.locator(".mdreg-loaded")

    new = table[:5].drop(columns="gain").rename(columns={"sugar": "suger"})
    files = in_memory("new.csv", new.to_csv(index=False)), in_memory("cars.csv", "p,q\n1,5\n7,2\n")
    upload(reader, *files, field="add")
    assert reader.tab.locator(".mdreg-question").count() == 2
    assert reader.serious_axe_findings() == []
    reader.tab.get_by_role("button", name="Read “suger” as “sugar”").click()
    cars = finish(reader).tab.get_by_role("group", name="cars.csv")
    cars.get_by_role("button", name="Remove").click()
    finish(reader)
    assert "125 rows × 5 columns, with the target “gain”" in loaded.inner_text()
    assert reader.tab.get_by_label("age: Shared").is_checked()

    with reader.tab.expect_event("dialog") as asked:
        reader.tab.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    reader.tab.get_by_role("button", name="Back to the example").click()
    assert "“target”" in finish(reader).summary("sets")
    reader.tab.get_by_role("button", name="Undo going back").click()
    finish(reader)
    assert len(download_predictions(reader)) == 125
    assert reader.errors == []


def test_an_upload_goes_on_after_the_connection_breaks(chromium, lab):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 3)), columns=["a", "b", "y"])
    text = table.assign(remark="so " * 1300).to_csv(index=False)
    with Wire(lab) as wire:
        reader = Reader(chromium, wire.address).open(NAME)
        # The connection goes silent as the second of four chunks is read.
        reader.tab.expose_function("cut", wire.cut)
        reader.tab.evaluate(
            """() => { File.prototype.slice = function (start, end) {
              const part = Blob.prototype.slice.call(this, start, end);
              const cutFirst = () => cut().then(() => (window.isCut = true) && part.arrayBuffer());
              return start === 2 ** 20 ? { arrayBuffer: cutFirst } : part;
            } }"""
        )
        reader.tab.locator("input[name=upload]").set_input_files(in_memory("long.csv", text))
        reader.tab.wait_for_function("window.isCut")
        wire.mend("reset")
        result = download_predictions(finish(reader))
        reader.close()
    pd.testing.assert_frame_equal(result[table.columns], table)


def test_a_stock_jupyterlab_takes_a_file_larger_than_its_messages(chromium, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(3000, 3)), columns=["a", "b", "$y$"])
    table.insert(0, "remarks", "so " * 1300)
    table.to_csv(path := tmp_path / "large.csv", index=False)
    assert path.stat().st_size > 11 * 2**20
    with run_in_jupyterlab(chromium, tmp_path, NAME) as reader:
        upload(reader.settle(), path)
        assert "2,900 unlabeled pairs for predicting “$y$”" in reader.summary("sets")
        pd.testing.assert_series_equal(download_predictions(reader)["a"], table["a"])


def test_the_built_estimate_is_close_to_the_error_on_the_erased_cells():
    shown = printed(NAME)
    (estimate,), (truth,) = shown["estimate from the gaps"], shown["with the erased cells"]
    assert abs(estimate - truth) <= 2 * shown["standard error"][0]
    assert "agrees with mdreg_core: True" in shown


def test_the_suggested_edits_do_what_their_answers_say():
    weights = np.linspace(0, 1, 101)
    true, mine = (curve(weights) for curve in students_chart(NAME).values())
    np.testing.assert_allclose(mine, true, atol=0.15)
    assert (weights[true.argmin()], true.min()) == pytest.approx((0.46, 0.45), abs=0.005)
    unpaired, lowered = (
        students_chart(NAME, line)["you"](weights) for line, _ in suggested_edits(NAME)
    )
    assert (weights[unpaired.argmin()], unpaired.min()) == pytest.approx((0.6, 0.3), abs=0.05)
    assert true[60] == pytest.approx(0.50, abs=0.005)
    np.testing.assert_allclose(mine - lowered, 1, atol=0.05)

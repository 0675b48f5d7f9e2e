"""The forms of the page for users' tables: work is kept, and several files are one table."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes

from mdreg_widgets.files.roles import SHARED, Roles
from mdreg_widgets.lessons.your_data import YourDataPage, workspace
from mdreg_widgets.lessons.your_data.example import diabetes

_rng = np.random.default_rng(0)
FULL = pd.DataFrame(
    _rng.normal(size=(400, 5)), columns=["age", "mass", "gain", "salt", "sugar"]
).round(4)
FULL.insert(2, "grade", _rng.choice(["Good", "Poor"], 400))
EXAM, BLOOD = ["age", "mass", "grade"], ["salt", "sugar"]
SETS = {
    "one.csv": FULL[[*EXAM, "gain"]][:80],
    "two.csv": FULL[["gain", *BLOOD]][80:160],
    "pairs.csv": FULL[EXAM + BLOOD][160:],
}
ROLES = Roles("gain", (tuple(EXAM), tuple(BLOOD)))
NEW = FULL[EXAM + BLOOD][:6]


class Visitor:
    """Sends what the browser sends, and keeps the files where the generated Python looks."""

    def __init__(self):
        page = YourDataPage()
        self.desk, self.space = page.desk, page.space

    def act(self, name, value="", buffers=(), **more):
        return self.desk.handle({"name": name, "value": value, **more}, buffers)

    def send(self, files, adding=False):
        contents = {
            name: each if isinstance(each, bytes) else each.to_csv(index=False).encode()
            for name, each in files.items()
        }
        assert self.act("offer", sum(map(len, contents.values())), adding=adding)["accepted"]
        for index, (name, data) in enumerate(contents.items()):
            Path(name).write_bytes(data)
            for chunk in (data[:10], data[10:]):
                self.act("chunk", name, [chunk], index=index)
        return self.act("sent", adding=adding)

    def add(self, name, content):
        return self.send({name: content}, adding=True)

    def put(self, name, role):
        self.act(f"column-{self.space.table.columns.get_loc(name)}", str(role))

    def aim_at(self, name):
        self.act("target", str(self.space.table.columns.get_loc(name)))

    @property
    def sees(self):
        return self.desk.upload.html

    def assert_the_python_reads_the_same_table(self):
        imports, lines = self.space.loading()
        exec("\n".join([*imports, *lines]), namespace := {})
        pd.testing.assert_frame_equal(namespace["table"], self.space.table, check_exact=True)


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Visitor()


def workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO(), engine="openpyxl") as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def test_the_bundled_example_is_the_published_table(user):
    published = load_diabetes(as_frame=True, scaled=False).frame
    pd.testing.assert_frame_equal(diabetes(), published, check_exact=True)
    user.assert_the_python_reads_the_same_table()


def test_choices_stay_when_rows_to_predict_are_added_and_removed(user):
    user.send({"full.csv": FULL})
    user.aim_at("mass")
    user.put("salt", 1)
    user.put("age", 0)
    chosen = user.space.roles
    assert chosen == Roles("mass", (("grade", "salt"), ("gain", "sugar")))
    user.add("new.csv", FULL.drop(columns=["mass", "gain"])[:6])
    assert (user.space.roles, len(user.space.table)) == (chosen, 406)
    user.act("file-remove", file="new.csv")
    assert (user.space.roles, len(user.space.table)) == (chosen, 400)


def test_a_file_of_rows_to_predict_shows_which_column_is_the_target(user):
    user.send({"full.csv": FULL})
    user.add("new.csv", NEW)
    assert (user.space.roles.target, user.space.split) == ("gain", False)


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 0, 1], [1, 2, 0]])
def test_three_sets_can_be_added_one_by_one(user, order):
    for name in np.array(list(SETS))[order].tolist():
        user.add(name, SETS[name])
    assert user.space.roles.target == "gain"
    assert set(user.space.roles.blocks) == set(ROLES.blocks)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Dear Ada,\nhere are the data, as promised.\nAll the best, Bo\n", "running text"),
        (b"Shopping, today\nmilk, eggs\nbread, jam\n", "no column holds numbers or categories"),
        (b"<!DOCTYPE html>\n<html>\n<p>Sign in, please</p>\n</html>", "a web page"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
    ],
)
def test_what_is_no_table_is_refused_and_the_work_stays(user, content, cause):
    user.send(SETS)
    user.put("salt", SHARED)
    before = user.space.roles, user.space.version
    user.send({"data.csv": content})
    assert cause in user.sees
    assert (user.space.roles, user.space.version) == before


@pytest.mark.parametrize("change", ["replace", "example", "remove", "guess"])
def test_any_replacement_can_be_undone(user, change):
    user.send(SETS)
    user.put("salt", SHARED)
    table, chosen = user.space.table, user.space.roles
    if change == "replace":
        user.send({"other.csv": b"p,q,r\n1,2,3\n4,6,5\n"})
    else:
        reply = user.act("file-remove" if change == "remove" else change, file="one.csv")
        assert reply["unsaved"]
    assert (user.space.roles, len(user.space.table)) != (chosen, len(table))
    assert "Undo" in user.sees
    user.act("undo")
    assert user.space.roles == chosen
    pd.testing.assert_frame_equal(user.space.table, table)


def test_the_oldest_uploads_are_forgotten_first(user, monkeypatch):
    monkeypatch.setattr(workspace, "_UNDO_BYTES", 40)
    for at in range(5):
        user.send({f"{at}.csv": b"p,q,r\n1,2,3\n4,6,%d\n" % at})
    assert [list(step.files) for step in user.space.history] == [["2.csv"], ["3.csv"]]


@pytest.mark.parametrize("shared", [{}, {"id": range(50), "age": np.arange(50) / 7}])
def test_an_unrelated_file_is_questioned_and_can_be_removed_or_used(user, shared):
    user.send(SETS)
    table = user.space.table
    cars = FULL[["mass", *BLOOD]][:50].set_axis(["price", "speed", "fuel"], axis=1).assign(**shared)
    user.add("cars.csv", cars)
    assert "This file is not used yet. It shares" in user.sees
    assert user.space.roles == ROLES
    pd.testing.assert_frame_equal(user.space.table, table)
    user.assert_the_python_reads_the_same_table()
    user.act("file-confirm", file="cars.csv")
    assert (user.space.reasons["speed"], len(user.space.table)) == ("in one file only", 450)
    user.act("file-remove", file="cars.csv")
    assert "cars.csv</b>" not in user.sees
    pd.testing.assert_frame_equal(user.space.table, table)


@pytest.mark.parametrize("files", [SETS, {"full.csv": FULL[[*EXAM, *BLOOD, "gain"]]}], ids=len)
def test_a_misspelt_header_is_named_and_can_be_mended(user, files):
    user.send(files)
    before = user.space.roles
    user.add("new.csv", NEW.rename(columns={"sugar": "suger"}))
    assert "lacks the column “sugar”, and alone has “suger”" in user.sees
    assert user.space.roles == before
    user.act("file-rename", file="new.csv")
    assert user.space.roles == before
    assert user.space.table["sugar"].tail(6).tolist() == NEW["sugar"].tolist()
    user.assert_the_python_reads_the_same_table()


@pytest.mark.parametrize("word", ["TBD", "to come"])
@pytest.mark.parametrize("classify", [False, True])
def test_words_in_the_file_to_predict_are_gaps(user, word, classify):
    def labeled(table):
        has_classes = classify and "gain" in table
        return (
            table.assign(gain=np.where(table["gain"] > 0, "up", "down")) if has_classes else table
        )

    user.send({name: labeled(table) for name, table in SETS.items()})
    user.add("new.csv", NEW.assign(gain=word, age=["unknown", 1, 2, 3, 4, 5]))
    assert user.space.roles == Roles("gain", ROLES.blocks, classify=classify)
    added = user.space.table.tail(6)
    assert (added["gain"].count(), added["age"].sum()) == (0, 15)
    assert "“age” holds numbers, but “new.csv” has “unknown”" in user.sees
    user.assert_the_python_reads_the_same_table()


def test_a_refused_file_and_the_good_one_before_it_each_have_options(user):
    user.send({"full.csv": FULL.replace({FULL["age"][0]: 999})})
    rows = "".join(f"1.{n:03};{n % 7};{n % 5}\n" for n in range(60))
    user.send({"unclear.csv": f"a;b;y\n{rows}".encode()})
    assert "Choose the decimal mark" in user.sees
    assert 'name="file-missing"' in user.sees
    user.act("file-missing", "999; none", file="full.csv")
    assert user.space.table["age"].isna().sum() == 1
    user.act("refused-decimal", ",", file="unclear.csv")
    assert user.space.table["a"].tolist() == list(range(1000, 1060))
    user.assert_the_python_reads_the_same_table()


def test_one_bad_file_of_a_batch_can_be_removed(user):
    user.send(SETS | {"readme.txt": b"These are the data of our study.\n"})
    assert not user.space.upload.files
    user.act("refused-remove", file="readme.txt")
    assert (user.space.roles, user.space.refusal) == (ROLES, None)


def test_a_later_workbook_has_its_own_choice_of_sheet(user):
    book = workbook(old=SETS["pairs.csv"][:100], new=SETS["pairs.csv"])
    user.send({"one.csv": SETS["one.csv"], "two.csv": SETS["two.csv"], "pairs.xlsx": book})
    assert (len(user.space.table), user.sees.count('name="file-sheet"')) == (260, 1)
    user.act("file-sheet", "new", file="pairs.xlsx")
    assert (len(user.space.table), user.space.roles) == (400, ROLES)
    user.assert_the_python_reads_the_same_table()


def test_another_sheet_can_be_chosen_when_the_first_is_refused(user):
    user.send({"book.xlsx": workbook(names=FULL[["grade"]], data=FULL)})
    assert 'name="refused-sheet"' in user.sees
    user.act("refused-sheet", "data", file="book.xlsx")
    assert user.space.table.shape == FULL.shape


def test_six_files_of_three_sources_and_a_shared_column_can_be_corrected(user):
    sources = [["mass", "grade"], ["salt"], ["sugar"]]
    files = {
        f"labeled {at}.csv": FULL[["age", *names, "gain"]][50 * at : 50 * at + 50]
        for at, names in enumerate(sources)
    }
    files |= {f"all {at}.csv": FULL.drop(columns="gain")[150 + at :: 3] for at in range(3)}
    user.send(files)
    guessed = Roles("gain", (("mass", "grade"), ("salt",), ("sugar",)), ("age",))
    assert user.space.roles == guessed
    assert 'aria-label="age: Domain 4"' in user.desk.columns.html
    user.put("grade", 4)
    user.put("salt", 3)
    assert user.space.roles == Roles("gain", (("mass",), ("salt", "sugar"), ("grade",)), ("age",))
    assert user.space.domains["grade"] == 3
    user.act("guess")
    assert user.space.roles == guessed


def test_a_run_of_columns_is_set_at_once(user):
    user.send({"full.csv": FULL})
    user.act("column-4", "2", since="column-1")
    assert user.space.roles.blocks == (("age",), ("mass", "grade", "gain", "salt"))


def test_rows_without_a_measurement_keep_their_place(user):
    table = FULL.assign(
        name=[f"{a} {b}" for a in "abcdefghijklmnopqrst" for b in "ABCDEFGHIJKLMNOPQRST"]
    )
    table.loc[[7, 398, 399], FULL.columns] = np.nan
    table.loc[7, "name"] = np.nan
    user.send({"table.csv": table})
    pd.testing.assert_frame_equal(user.space.table, table)


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(user):
    assert not user.act("offer", 50 * 2**20 + 1)["accepted"]
    assert "That is 50.1 MB, and the limit is 50 MB" in user.sees
    assert not user.act("offer", 10, count=101)["accepted"]


def test_the_rest_of_an_upload_is_refused_by_a_new_kernel(user):
    reply = user.act("chunk", "a.csv", [b"1,2\n"], index=0)
    assert (reply["accepted"], reply["unsaved"]) == (False, False)
    assert "interrupted" in user.sees


def test_names_stay_text(user):
    markup = '<img src=x onerror="1">'
    user.send({"<i>'\".csv": FULL.rename(columns={"age": markup, "sugar": f"{markup}y"})})
    user.add("<i>.csv", FULL.rename(columns={"age": f"{markup}s"}))
    user.add("<i>2.csv", b"")
    html = user.sees + user.desk.columns.html
    assert ("<img" in html, "<i>" in html, "&lt;img" in html) == (False, False, True)
    user.assert_the_python_reads_the_same_table()


RELEASED_SCRIPT = """
import numpy as np

from mdreg_core.estimators import MinimaxRegressor
from mdreg_widgets.files import encode, hide_cells, read_table, stack_tables

files = ['a.csv', 'b.csv']
table = stack_tables({name: read_table(name, missing=['-999']) for name in files})
target = 'gain'
domain1 = ['age', 'mass', 'grade']
domain2 = ['salt', 'sugar']

labels, seed = (50, 50), 0
table = hide_cells(table, target, domain1, domain2, labels, seed)

x1, x2 = encode(table[domain1]), encode(table[domain2])
X = np.hstack([x1, x2])
y = encode(table[[target]])[target]

model = MinimaxRegressor(
    domain1=list(range(x1.shape[1])),
    method='average',
    class1='linear',
    class2='linear',
)
predictions = model.fit(X, y).predict(X)
"""


def test_a_script_downloaded_from_the_first_release_gives_what_it_gave(tmp_path):
    table = FULL.assign(gain=FULL["gain"] + FULL["age"] + FULL["salt"])
    table[:300].to_csv(tmp_path / "a.csv", index=False)
    table[300:].to_csv(tmp_path / "b.csv", index=False)
    command = [sys.executable, "-c", RELEASED_SCRIPT + "print(len(predictions), *predictions[:3])"]
    printed = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout
    assert list(map(float, printed.split())) == pytest.approx(
        [400, -0.137038, -0.165565, -0.317376], abs=1e-5
    )

import csv
import io
import itertools

import numpy as np
import pytest

from kit.gallery import HOSTILE, LESSON
from mdreg_widgets import theme
from mdreg_widgets.figures import Axis, Bars, Figure, Heatmap, Image, Line, Points, to_csv, to_html
from mdreg_widgets.figures.colours import rgb
from mdreg_widgets.figures.drawing import draw
from mdreg_widgets.figures.words import as_html, number, word
from mdreg_widgets.kit.export import export

MARKS = LESSON.panels["marks"]


def records(items):
    return list(csv.DictReader(io.StringIO(to_csv.render(items).decode("utf-8-sig"))))


def test_axes_place_values_and_ticks():
    assert Axis("", -1, 3).fraction([-1, 0, 3]) == pytest.approx([0, 0.25, 1])
    assert Axis("", 1, 100, log=True).fraction(10) == pytest.approx(0.5)
    assert Axis("", 1, 100, log=True).fraction(0) < -1
    assert Axis.categories("ab", downward=True).fraction([0, 1]) == pytest.approx([0.75, 0.25])
    assert list(Axis("", -1, 1).labelled_ticks().values()) == ["−1", "−0.5", "0", "0.5", "1"]
    assert list(Axis("", 8, 120, log=True).labelled_ticks()) == [10, 20, 50, 100]


@pytest.mark.parametrize("ends", [(1, 1), (0, np.nan), (0, 10, True)])
def test_an_unusable_axis_is_refused(ends):
    with pytest.raises(ValueError, match="'MSE' cannot run"):
        Axis("MSE", *ends)


@pytest.mark.parametrize("placement", ["beside", "end"])
def test_labels_of_identical_curves_do_not_collide(placement):
    lines = [Line([0, 1], [0.01, 0.01], style, "label") for style in ("minimax", "sum", "average")]
    labels = draw(Figure("", Axis(), Axis(), lines, labels=placement, height=290)).labels
    centres = [(290 * text.x + 21 * text.dx, 290 * text.y + 11 * text.dy) for text in labels]
    assert len(centres) == 3
    assert all(0 <= y <= 290 for _, y in centres)
    for (x1, y1), (x2, y2) in itertools.combinations(centres, 2):
        assert abs(x1 - x2) >= 35 or abs(y1 - y2) >= 15


def test_a_surface_grows_upward_and_an_image_downward():
    ramp = [[0.0], [1.0]]
    for mark, dark_row in ((Heatmap(ramp, x=(0, 1), y=(0, 1)), 0), (Image(ramp), 1)):
        (raster,) = draw(Figure("", Axis(), Axis(), [mark])).rasters
        assert np.argmin(raster.rgba[:, 0, 0]) == dark_row


def test_missing_and_infinite_values_stay_out_of_the_json():
    figure = Figure("", Axis(), Axis(), [Line([0, 0.5, 1], [0.5, np.nan, np.inf])])
    middle, gap, far = to_html.chart(figure)["plot"]["data"][0]["y"]
    assert (middle, gap) == (0.5, None)
    assert 1 < far < np.inf


def test_every_ink_is_readable_and_every_line_distinct():
    for look in theme.STYLES.values():
        linear = ((np.array(rgb(look.ink)) / 255 + 0.055) / 1.055) ** 2.4
        assert 1.05 / (linear @ (0.2126, 0.7152, 0.0722) + 0.05) >= 4.5, look
    assert len({look.colour for look in theme.STYLES.values()}) == len(theme.STYLES)


def test_words_are_coloured_and_the_rest_is_escaped():
    assert as_html(f"{word('sum', '<b>')}&") == '<span class="ink-sum">&lt;b&gt;</span>&amp;'
    assert (number(-0.001), number(-1.5), number(2, 0, signed=True)) == ("0.00", "−1.50", "+2")


def test_the_csv_holds_the_data_and_names_categories():
    bars = Bars([0, 1], [0.25, -1], label="MSE", horizontal=True, error=[0.1, 0.2])
    figure = Figure(
        "Errors", Axis(), Axis.categories(["sum", "average"]), [bars], basis="estimated"
    )
    rows = [[row[key] for key in ("basis", "y", "x", "x_error")] for row in records([figure])]
    assert rows == [["estimated", "sum", "0.25", "0.1"], ["estimated", "average", "-1", "0.2"]]


def test_text_is_no_formula_in_the_csv():
    cells = {cell for row in records(MARKS.scene(column=HOSTILE).items) for cell in row.values()}
    assert {"'" + HOSTILE, "-0.5"} <= cells
    assert HOSTILE not in cells


@pytest.mark.parametrize(("file_format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_every_mark_exports(file_format, start):
    content = export([MARKS.scene(column="$a_$ <b>")], file_format)
    assert content.startswith(start)
    assert b"$ <b>" not in content


def test_export_refuses_clearly():
    with pytest.raises(ValueError, match="'gif'; choose from svg"):
        export([MARKS.scene()], "gif")
    with pytest.raises(ValueError, match="no figure"):
        export([MARKS.scene(mood="bare")], "svg")


def test_swarms_go_under_the_plot_unless_they_lie_on_a_fill():
    dots = Points([0.25, np.nan], [0.9, 0.5], "neutral", size=4)
    sticks = Line(np.tile([0.5, 0.5, np.nan], 20), np.tile([0, 0.2, np.nan], 20))
    chart = to_html.chart(Figure("", Axis(), Axis(), [dots, sticks]))
    assert chart["plot"]["data"] == []
    assert '<path d="M0.25 0.1h1e-5"/></g>' in chart["layers"]["under"]
    assert chart["layers"]["under"].count("M0.5 1.0L0.5 0.8") == 20
    on_a_bar = to_html.chart(Figure("", Axis(), Axis(), [Bars([0], [1]), dots]))
    assert (len(on_a_bar["plot"]["data"]), on_a_bar["layers"]["under"]) == (2, "")

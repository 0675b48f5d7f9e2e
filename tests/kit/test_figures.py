import base64
import io
import itertools
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib import pyplot

from kit.exported import records
from kit.gallery import HOSTILE, LESSON
from mdreg_widgets import theme
from mdreg_widgets.figures import (
    Axis,
    Bars,
    Figure,
    Heatmap,
    Image,
    Line,
    Points,
    Scene,
    png,
    to_html,
)
from mdreg_widgets.figures.colours import rgb
from mdreg_widgets.figures.drawing import draw
from mdreg_widgets.figures.words import as_html, number, word
from mdreg_widgets.kit.export import export

MARKS = LESSON.panels["marks"]


def unpacked(array):
    return np.frombuffer(base64.b64decode(array["bdata"]), "<f8")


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


def test_a_missing_value_is_a_gap_and_an_infinite_one_is_far_away():
    figure = Figure("", Axis(), Axis(), [Line([0, 0.5, 1], [0.5, np.nan, np.inf])])
    middle, gap, far = unpacked(to_html.chart(figure)["plot"]["data"][0]["y"])
    assert middle == 0.5
    assert np.isnan(gap)
    assert 1 < far < np.inf


def test_only_the_drawing_pins_a_value_or_gives_infinity_a_place():
    x, y = Axis("L", 1, 5000, log=True, infinity=4000), Axis("MSE", 0, 11, pinned=(0.1, 10))
    dots = Points([3, np.inf], [87, 0.002], "minimax", size=9, basis="population")
    figure = Figure("", x, y, [dots], basis="estimated")
    (shape,) = draw(figure).shapes
    assert (shape.x.tolist(), shape.y.tolist()) == ([3, 4000], [10, 0.1])
    rows = [[row[key] for key in ("basis", "series", "x", "y")] for row in records(Scene([figure]))]
    assert rows == [["population", "minimax", "3", "87"], ["population", "minimax", "inf", "0.002"]]
    (trace,) = figure.to_plotly().data
    assert (trace.hovertext, trace.customdata.tolist()) == (("L: 3", "L: ∞"), [[87], [0.002]])


def test_pillow_reads_our_png():
    pixels = np.random.default_rng(0).integers(256, size=(5, 7, 4), dtype=np.uint8)
    file = io.BytesIO(base64.b64decode(png.data_url(pixels).partition(",")[2]))
    np.testing.assert_array_equal(PIL.Image.open(file), pixels)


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
    rows = [
        [row[key] for key in ("basis", "y", "x", "x_error")] for row in records(Scene([figure]))
    ]
    assert rows == [["estimated", "sum", "0.25", "0.1"], ["estimated", "average", "-1", "0.2"]]


def test_text_is_no_formula_in_the_csv():
    cells = {cell for row in records(MARKS.scene(column=HOSTILE)) for cell in row.values()}
    assert {"'" + HOSTILE, "-0.4996", "2"} <= cells
    assert HOSTILE not in cells


@pytest.mark.parametrize(("file_format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_every_mark_exports(file_format, start):
    content = export([MARKS.scene(column="$a_$ <b>")], file_format)
    assert content.startswith(start)
    assert b"$ <b>" not in content


def test_an_export_records_its_settings():
    scene = MARKS.scene(slope=-0.3, band=False)
    query = "slope=-0.3&knot=0.0&mood=fine&column=a&band=0&seed=0"
    assert {row["settings"] for row in records(scene)} == {query}
    svg = ElementTree.fromstring(export([scene], "svg"))
    assert svg.findtext("{*}desc") == f"Settings: {query}"


def test_an_svg_is_well_formed_whatever_a_column_is_called():
    svg = ElementTree.fromstring(export([MARKS.scene(column=HOSTILE)], "svg"))
    assert HOSTILE in [text.text for text in svg.iterfind(".//{*}text")]


def test_lessons_draw_and_export_with_numpy_and_contourpy_alone():
    script = """
import sys
sys.modules |= dict.fromkeys(["PIL", "matplotlib", "plotly", "pandas", "scipy", "sklearn"])
from importlib import import_module
from mdreg_widgets import course
from mdreg_widgets.figures import to_html
from mdreg_widgets.kit import export, layout
for entry in course.PAGES[:8]:
    for panel in import_module(entry.module).LESSON.panels.values():
        scene = next(panel.scenes(panel.settings()))
        charts = [to_html.chart(figure) for figure in scene.figures]
        files = layout.still(scene), export.export([scene], "svg"), export.export([scene], "csv")
export.export([scene], "pdf")
"""
    failure = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert failure.splitlines()[-1].startswith("ValueError: A PDF needs matplotlib")


def test_a_scene_shows_itself_in_a_notebook():
    scene = MARKS.scene()
    for item in (scene, scene.figures[1], scene.tables[0]):
        shown, _ = DisplayFormatter().format(item)
        source = shown["text/html"].partition("base64,")[2].partition('"')[0]
        assert "minimax" in "".join(ElementTree.fromstring(base64.b64decode(source)).itertext())
    assert MARKS.scene(mood="bare")._repr_html_() == "<p>There is nothing to fit.</p>"


def test_plotly_and_matplotlib_get_the_data_in_its_own_units():
    scene, sizes = MARKS.scene(), np.geomspace(5, 500, 9)
    chart = scene.to_plotly()
    (trace,) = chart.select_traces({"name": "plug-in"})
    np.testing.assert_allclose([trace.x, trace.y], [sizes, 0.3 + 2 / sizes])
    assert (chart.layout.xaxis2.type, chart.layout.yaxis2.range) == ("log", (0, 1.5))
    assert chart.data[-1].type == "table"

    sheet = scene.figures[1].to_matplotlib()
    (line,) = (line for line in sheet.axes[0].lines if line.get_label() == "plug-in")
    np.testing.assert_allclose(line.get_data(), [sizes, 0.3 + 2 / sizes])
    assert (sheet.axes[0].get_xscale(), sheet.axes[0].get_ylim()) == ("log", (0, 1.5))
    pyplot.close(sheet)


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[2] / "docs" / "figures.md").read_text("utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, flags=re.DOTALL)), names)
    assert next(names["chart"].select_traces({"name": "minimax"})).line.width == 5
    pyplot.close(names["sheet"])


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
    assert '<path d="M250.0 100.0h.01"' in chart["layers"]["under"]
    assert chart["layers"]["under"].count("M500.0 1000.0L500.0 800.0") == 20
    on_a_bar = to_html.chart(Figure("", Axis(), Axis(), [Bars([0], [1]), dots]))
    assert (len(on_a_bar["plot"]["data"]), on_a_bar["layers"]["under"]) == (2, "")

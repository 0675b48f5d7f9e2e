"""A drawing as plotly traces, in the data's own units, each showing its true values on hover.

A page takes them as plain dictionaries. Only ``sheet`` imports plotly.
"""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from mdreg_widgets import theme
from mdreg_widgets.figures import marks, png, to_svg
from mdreg_widgets.figures.axes import Axis, Floats
from mdreg_widgets.figures.drawing import draw
from mdreg_widgets.figures.scene import Figure, Row, Table
from mdreg_widgets.figures.series import Series, cell_centres
from mdreg_widgets.figures.shapes import (
    FONT_SIZE,
    Boxes,
    ColourKey,
    Dots,
    Drawing,
    Fill,
    Label,
    Shape,
)

if TYPE_CHECKING:
    import plotly.graph_objects

Json = dict[str, Any]

_CLEAR = "rgba(0,0,0,0)"
_DIGITS = ",.6~g"
_REACH_OVER_CELLS = 8  # pixels from a point within which it wins over the cell below it
_REACH = 70


def bare_plot(
    drawing: Drawing, shapes: Sequence[Shape], others: Sequence[Shape], zoom: float
) -> Json:
    """The plotting area alone, with ``shapes``. ``unseen`` holds the pointer's other targets."""
    # When a trace changes its kind, plotly leaves the old line drawn unless the uid changes too.
    data = [
        _trace(shape, zoom) | {"uid": f"{type(shape).__name__}{index}"}
        for index, shape in enumerate(shapes)
    ]
    unseen = [_trace(shape, zoom) | {"opacity": 0} for shape in others if _series(shape)]
    hidden = {"fixedrange": True, "visible": False}
    layout = _layout(drawing, zoom) | {
        "margin": dict.fromkeys("lrtb", 0) | {"autoexpand": False},
        "xaxis": _scale(drawing.x) | hidden,
        "yaxis": _scale(drawing.y) | hidden,
        "paper_bgcolor": _CLEAR,
        "showlegend": False,
    }
    return {"data": data, "unseen": [*_unseen(drawing), *unseen], "layout": layout}


def sheet(rows: Sequence[Row]) -> plotly.graph_objects.Figure:
    """Whole figures: plotly draws their axes, text and legends too."""
    import plotly.graph_objects

    columns = max(map(len, rows))
    heights = [max(_height(item) for item in row) + 150 for row in rows]
    page = plotly.graph_objects.Figure().set_subplots(
        len(rows),
        columns,
        specs=[[*map(_spec, row), *[None] * (columns - len(row))] for row in rows],
        subplot_titles=[_text(item.heading) for row in rows for item in row],
        row_heights=heights,
        column_widths=[item.share for item in max(rows, key=len)],
        horizontal_spacing=0.3 / columns,
        vertical_spacing=150 / sum(heights) * (len(rows) > 1),
    )
    page.update_annotations(font_size=14)
    page.update_layout(template="simple_white", height=sum(heights), margin={"t": 50})
    page.update_layout(font_color=theme.INK, legend={"orientation": "h", "y": -70 / sum(heights)})
    for down, row in enumerate(rows, 1):
        for across, item in enumerate(row, 1):
            place = {"row": down, "col": across}
            if isinstance(item, Figure):
                _add_figure(page, item, place)
            else:
                header, *body = ([_text(cell) for cell in cells] for cells in item.cells)
                cells = {"values": list(zip(*body, strict=True))}
                page.add_table(header={"values": header}, cells=cells, **place)
    return page


def _height(item: Figure | Table) -> float:
    return item.height if isinstance(item, Figure) else 24 * len(item.cells)


def _spec(item: Figure | Table) -> Json:
    return {"type": "xy" if isinstance(item, Figure) else "table"}


def _add_figure(page: plotly.graph_objects.Figure, figure: Figure, place: Json) -> None:
    drawing = draw(figure)
    listed = {trace.name for trace in page.data if getattr(trace, "showlegend", False)}
    keys = {id(shape): _text(text) for text, shape in drawing.legend}
    for shape in [*drawing.shapes, *to_svg.grip_shapes(drawing)]:
        key = keys.get(id(shape))
        legend = {"name": key, "legendgroup": key} if key else {}
        shown = bool(key) and key not in listed
        page.add_trace(_trace(shape, 1.0) | legend | {"showlegend": shown}, **place)
    subplot = page.get_subplot(place["row"], place["col"])
    for trace in _unseen(drawing):
        page.add_trace(trace | {"showlegend": False}, **place)
    for colour_key in drawing.colour_keys:
        page.add_trace(_colour_bar(colour_key, subplot.xaxis.domain, subplot.yaxis.domain), **place)
    for side, axis in zip(subplot, (figure.x, figure.y), strict=True):
        ticks = axis.visible_ticks()
        side.update(_scale(axis), title_text=_text(axis.title), visible=not axis.hidden)
        side.update(showgrid=axis.grid and not drawing.rasters, gridcolor=theme.GRID)
        if axis.ticks is not None or axis.log:
            side.update(tickvals=list(ticks), ticktext=list(map(_text, ticks.values())))
    area = {"xref": f"{subplot.yaxis.anchor} domain", "yref": f"{subplot.xaxis.anchor} domain"}
    for raster in drawing.rasters:
        page.add_layout_image(
            source=png.data_url(raster.enlarged()),
            x=raster.x[0],
            y=raster.y[1],
            sizex=abs(raster.x[1] - raster.x[0]),
            sizey=abs(raster.y[1] - raster.y[0]),
            sizing="stretch",
            layer="below",
            **place,
        )
    page.layout.annotations += tuple(_annotation(label) | area for label in drawing.labels)
    page.update_layout(_layout(drawing, 1.0))


def _colour_bar(key: ColourKey, across: Sequence[float], up: Sequence[float]) -> Json:
    """An empty trace that carries the key to a heatmap, which is drawn as an image."""
    bar: Json = {"x": across[1], "xpad": 4, "y": up[0], "yanchor": "bottom", "len": up[1] - up[0]}
    bar |= {"thickness": 8, "tickvals": [0, 1], "ticktext": [key.low, key.high]}
    scale = {"colorscale": list(key.colours), "cmin": 0, "cmax": 1, "color": [0], "colorbar": bar}
    return {"x": [None], "y": [None], "mode": "markers", "marker": scale, "showlegend": False}


def _annotation(label: Label) -> Json:
    text = _text(label.text)
    return {
        "x": label.x,
        "y": label.y,
        "text": f"<b>{text}</b>" if label.bold else text,
        "font": {"color": label.colour, "size": FONT_SIZE},
        "xanchor": ("right", "center", "left")[label.dx + 1],
        "yanchor": ("top", "middle", "bottom")[label.dy + 1],
        "xshift": label.dx * label.gap,
        "yshift": label.dy * label.gap,
        "bgcolor": "white" if label.boxed else _CLEAR,
        "showarrow": False,
    }


def _layout(drawing: Drawing, zoom: float) -> Json:
    has_cells = any(series.kind == "cell" for series in drawing.unseen)
    font = {"size": FONT_SIZE * zoom, "color": theme.INK, "family": "Inter, system-ui, sans-serif"}
    return {
        "plot_bgcolor": _CLEAR,
        "barmode": "overlay",
        "hovermode": "closest",
        "hoverdistance": _REACH_OVER_CELLS if has_cells else _REACH,
        "hoverlabel": {
            "bgcolor": "white",
            "bordercolor": theme.MUTED,
            "font": font,
            "align": "left",
        },
    }


def _scale(axis: Axis) -> Json:
    ends = np.log10([axis.low, axis.high]) if axis.log else np.array([axis.low, axis.high])
    return {"type": "log" if axis.log else "linear", "range": ends.tolist()}


def _series(shape: Shape) -> Series | None:
    return None if isinstance(shape, Fill) else shape.series


def _trace(shape: Shape, zoom: float) -> Json:
    if isinstance(shape, Boxes):
        across, along = "yx" if shape.horizontal else "xy"
        return _hover(shape.series, {across: shape.positions}) | {
            "type": "bar",
            "orientation": "h" if shape.horizontal else "v",
            across: shape.positions,
            along: shape.ends - shape.bases,
            "base": shape.bases,
            "width": shape.thickness,
            "marker": {"color": list(shape.colours), "line": {"width": 0}},
            "opacity": shape.opacity,
        }
    spots = {"x": shape.x, "y": shape.y}
    trace = {"type": "scatter", "opacity": shape.opacity} | spots | _hover(_series(shape), spots)
    if isinstance(shape, Fill):
        return trace | {"mode": "none", "fill": "toself", "fillcolor": shape.colour}
    colour = shape.style.colour
    if isinstance(shape, Dots):
        marker = {
            "symbol": shape.style.marker + "-open" * shape.hollow,
            "size": shape.size * zoom,
            "color": colour,
            "opacity": shape.opacity,
            "line": {"color": "white", "width": shape.edge_width},
        }
        return trace | {"mode": "markers", "marker": marker, "opacity": 1}
    dash = to_svg.dash_pattern(shape.style, zoom, "px") or "solid"
    line = {"color": colour, "width": shape.style.width * zoom, "dash": dash}
    return trace | {"mode": "lines", "line": line}


def _unseen(drawing: Drawing) -> list[Json]:
    """Clear traces over what is drawn as an image or as text."""
    traces = []
    for series in drawing.unseen:
        match series.mark:
            case marks.Text(x=x, y=y):
                spot = {"type": "scatter", "mode": "markers", "x": [float(x)], "y": [float(y)]}
                traces.append(spot | _hover(series, {}))
            case marks.Heatmap() | marks.Contours() as mark:
                across, up = cell_centres(mark)
                z = series.columns["value"].reshape(len(up), len(across))
                cells = {"type": "heatmap", "x": across, "y": up, "z": z, "showscale": False}
                hover = _hover(series, series.columns, cells=z.shape)
                traces.append(cells | hover | {"hoverongaps": False, "zsmooth": "fast"})
    return [trace | {"opacity": 0} for trace in traces]


def _hover(series: Series | None, drawn: Any, cells: tuple[int, ...] = ()) -> Json:
    """What the pointer shows. ``drawn`` holds the columns that the trace has already."""
    if series is None:
        return {"hoverinfo": "skip"}
    titles = {"x": series.figure.x.title or "value", "y": series.figure.y.title or "value"}
    titles |= {"value": "length" if series.kind == "bar" else "value"}
    lines = [f"<b>{_text(series.name)}</b>"] if series.name else []
    names: list[list[str]] = []
    numbers: list[Floats] = []
    count = max(series.length, len(drawn.get("x", ())))  # a rule has one value and many points
    for column, values in series.columns.items():
        title = "error bar ±" if column.endswith("error") else f"{_text(titles[column])}:"
        if series.categories(column) or np.isinf(values).any():
            named = bool(series.categories(column))
            title = "" if named and not getattr(series.figure, column).title else f"{title} "
            names.append([title + _word(value) for value in series.readable(column)])
        elif column in drawn and np.array_equal(drawn[column], values, equal_nan=True):
            lines.append(f"{title} %{{{column.replace('value', 'z')}:{_DIGITS}}}")
        else:
            lines.append(f"{title} %{{customdata[{len(numbers)}]:{_DIGITS}}}")
            numbers.append(np.broadcast_to(values, count))
    hover: Json = {"name": _text(series.name)}
    if names:
        lines.insert(bool(series.name), "%{hovertext}")
        texts = np.broadcast_to(["<br>".join(row) for row in zip(*names, strict=True)], count)
        hover["hovertext"] = texts.reshape(cells or count).tolist()
    if numbers:
        hover["customdata"] = np.column_stack(numbers)
    return hover | {"hovertemplate": "<br>".join(lines) + "<extra></extra>"}


def _word(value: str | float) -> str:
    return _text(value) if isinstance(value, str) else f"{value:,.6g}".replace("inf", "∞")


def _text(text: str) -> str:
    """Plotly would read tags, ``%{…}`` and ``$…$``."""
    return escape(text, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")

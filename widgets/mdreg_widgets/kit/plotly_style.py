"""The course's colours and axes, for the plotly charts that students build in a notebook."""

from typing import Any

from mdreg_widgets import theme

_LOG_SCALE = {"type": "log", "dtick": "D2", "tickformat": ",~f"}  # ticks at 1, 2, 5, 10, …


def lines(*styles: str, **renamed: str) -> list[dict[str, Any]]:
    """An empty curve for each key of ``theme.STYLES``. ``minimax="ξ*"`` gives one a new name.

    For example, ``go.FigureWidget(lines("minimax", "you"), axes("labels", "MSE"))``.
    """
    names = {key: theme.style(key).name for key in styles} | renamed
    return [
        {"type": "scatter", "mode": "lines", "name": name, "line": _line(key)}
        for key, name in names.items()
    ]


def axes(x: str, y: str, log: str = "", **layout: Any) -> dict[str, Any]:
    """A layout with these axis titles. ``log`` is "x", "y" or "xy".

    ``layout`` takes plotly's own names, such as ``yaxis_range``.
    """
    scales = dict.fromkeys(log, _LOG_SCALE)
    return {
        "template": "simple_white",
        "height": 380,
        "margin": {"l": 60, "r": 20, "t": 50, "b": 50},
        "font": {"size": 14, "color": theme.INK},
        "hovermode": "x unified",
        "showlegend": True,
        "xaxis": {"title": x, "hoverformat": ".3~f"} | scales.get("x", {}),
        "yaxis": {"title": y, "hoverformat": ".2f"} | scales.get("y", {}),
    } | layout


def _line(key: str) -> dict[str, Any]:
    look = theme.style(key)
    # A student's curve often lies exactly on the one that it copies, and both must stay in sight.
    width = 7 if key == "minimax" else 2.5
    dash = ",".join(f"{length * width:g}px" for length in look.dash) or "solid"
    colour = f"{look.colour}59" if key == "minimax" else look.colour
    return {"color": colour, "width": width, "dash": dash}

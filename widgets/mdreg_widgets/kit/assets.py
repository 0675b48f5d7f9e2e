"""The browser's half of the kit."""

from importlib.util import find_spec
from pathlib import Path

from mdreg_widgets import theme

_STATIC = Path(__file__).parents[1] / "static"
_FIRST_STYLES = ("theme.css", "kit.css", "figure.css")


def _joined(paths: list[Path]) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def script() -> str:
    """One module, since a widget's script cannot import its neighbours. See static/page.js."""
    return _joined(sorted(_STATIC.glob("*.js")))


def styles() -> str:
    others = sorted(path for path in _STATIC.glob("*.css") if path.name not in _FIRST_STYLES)
    return _joined([*(_STATIC / name for name in _FIRST_STYLES), *others]) + theme.ink_css()


def plotly_file() -> Path:
    spec = find_spec("plotly")  # finds the package without importing it
    if spec is None or spec.origin is None:
        raise ValueError("The charts need the plotly package.")
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"

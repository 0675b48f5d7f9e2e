"""One colour, line style and marker for each method and domain, across the whole course.

Colour never carries a meaning alone: hues that a colour-blind reader could confuse differ in dash
and marker. Every ``ink`` has a contrast of 4.5 or more on white, so it can colour words.
"""

from dataclasses import dataclass

INK = "#1c2127"
MUTED = "#5b636d"
GRID = "#edeff2"
AXIS = "#b4bac2"

# Lengths of alternate strokes and gaps, in line widths.
SOLID: tuple[float, ...] = ()
DASHED = (3.0, 2.0)
LONG_DASHED = (6.0, 2.0)
DOTTED = (1.0, 1.5)
DASH_DOTTED = (4.0, 1.5, 1.0, 1.5)


@dataclass(frozen=True)
class Style:
    name: str
    colour: str
    dash: tuple[float, ...] = SOLID
    marker: str = "circle"
    width: float = 2.0
    pale: bool = False  # too light for words; labels may lie across it

    @property
    def ink(self) -> str:
        return MUTED if self.pale else self.colour


STYLES = {
    "minimax": Style("minimax", "#0b62b8", width=3.0),
    "plug-in": Style("plug-in", "#7a3fb0", DASHED, "triangle-up"),
    "plug-in-ls": Style("fit, then plug in", "#0c7a8e", DASH_DOTTED, "triangle-down"),
    "average": Style("average", "#bd4600", SOLID, "square"),
    "weighted-average": Style("weighted average", "#8a5426", LONG_DASHED, "cross"),
    "sum": Style("sum", "#b02a7c", DASH_DOTTED, "diamond"),
    "domain1": Style("domain 1", "#007a55", LONG_DASHED, "triangle-right"),
    "domain2": Style("domain 2", "#8c6600", DOTTED, "triangle-left"),
    "domain3": Style("domain 3", "#5b4fc4", DASH_DOTTED, "triangle-up"),
    "impute": Style("impute, then predict", "#b3243b", DOTTED, "x"),
    "oracle": Style("oracle", "#000000", DASHED, "star", 1.6),
    "nature": Style("nature", "#a3221a", SOLID, "star", 2.5),
    "unlabeled": Style("unlabeled", "#9aa1a9", pale=True),
    "you": Style("you", INK),
    "neutral": Style("", MUTED, width=1.2),
    "guide": Style("", "#c3c9d0", width=1.0, pale=True),
}

# These are colours alone: they stand for no method and no set, so they name no series.
NAMELESS = frozenset({"you", "nature", "neutral", "guide"})

# Colours at even steps from a heatmap's low limit to its high one.
SCALES = {
    "sequential": ("#f7fafd", "#c6dcef", "#73abd8", "#2a72b5", "#0a3a70"),
    "diverging": ("#23589c", "#8fb8dc", "#f8f8f6", "#eeab7e", "#ad3f10"),
    "grey": ("#ffffff", INK),
}


def style(key: str) -> Style:
    if key not in STYLES:
        raise ValueError(f"Unknown style {key!r}; choose from {', '.join(STYLES)}.")
    return STYLES[key]


def ink_css() -> str:
    """Classes such as ``ink-minimax``, which colour a word like its curve."""
    return "\n".join(
        f".ink-{key} {{ color: {look.ink}; font-weight: 600; }}" for key, look in STYLES.items()
    )

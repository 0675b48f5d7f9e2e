"""A checker's verdict, as text and as a card in the notebook."""

from dataclasses import dataclass
from html import escape

from mdreg_widgets import theme

STAGES = ("runs", "type", "shape", "value")

_PASSED, _FAILED = "#00694a", "#b3243b"


@dataclass(frozen=True, repr=False)
class Report:
    """`stage` is the first of `STAGES` that failed, "not started" or "passed"."""

    exercise: int
    stage: str
    finding: str
    hint: str = ""

    def __bool__(self) -> bool:
        return self.stage == "passed"

    def __repr__(self) -> str:
        stages = "  ".join(text for text, _ in self._stages())
        hint = self.hint and f"Hint: {self.hint}"
        return "\n".join(filter(None, [f"{self._title()}  {stages}", self.finding, hint]))

    def _repr_html_(self) -> str:
        colour = _PASSED if self else _FAILED if self.stage in STAGES else theme.MUTED
        stages = "".join(
            f'<span style="margin-left:1.2em;white-space:nowrap;color:{ink}">{text}</span> '
            for text, ink in self._stages()
        )
        hint = self.hint and f"<div><b>Hint.</b> {escape(self.hint)}</div>"
        return (
            f'<div class="homework-report mathjax_ignore" data-stage="{self.stage}" '
            f'style="display:grid;gap:0.3em;max-width:46em;padding:0.7em 1em;line-height:1.5;'
            f'color:{theme.INK};background:#f6f7f9;border-left:4px solid {colour}">'
            f'<div><b style="color:{colour}">{self._title()}</b>{stages}</div>'
            f"<div>{escape(self.finding)}</div>{hint}</div>"
        )

    def _title(self) -> str:
        return f"Exercise {self.exercise}: {'not yet' if self.stage in STAGES else self.stage}"

    def _stages(self) -> list[tuple[str, str]]:
        if self.stage == "not started":
            return []
        reached = (*STAGES, "passed").index(self.stage)
        marks = [("✓", _PASSED)] * reached + [("✗", _FAILED)] + [("○", theme.MUTED)] * len(STAGES)
        return [(f"{sign} {name}", ink) for name, (sign, ink) in zip(STAGES, marks, strict=False)]

"""Controls, declared on the fields of a frozen dataclass of settings::

    labels1: Annotated[int, Steps("Labels in domain 1", "L₁", (0, 10, 50))] = 50

A value travels as text, the same in a link and in a message from the browser.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from html import escape
from typing import Any

from mdreg_widgets.figures.words import number


@dataclass(frozen=True)
class Control(ABC):
    label: str
    _: KW_ONLY
    group: str = ""  # a heading, on a board

    @abstractmethod
    def parse(self, text: str) -> Any:
        """The value that ``text`` names; a ValueError if the control cannot reach it."""

    @abstractmethod
    def extremes(self) -> Sequence[Any]:
        """Both ends of a range, or every option."""

    @abstractmethod
    def html(self, text: str) -> str:
        """The control at the value that ``text`` names, so that it reads with no script too."""

    def text(self, value: Any) -> str:
        return str(value)

    def spec(self) -> dict[str, Any]:
        """What the browser needs beyond the HTML."""
        return {}


def _range_html(label: str, symbol: str, readout: str, **attributes: float) -> str:
    name = f"{escape(label)}, <i>{escape(symbol)}</i> =" if symbol else f"{escape(label)}:"
    settings = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return (
        f'<label><span class="mdreg-name">{name} <b aria-hidden="true">{escape(readout)}</b></span>'
        f'<input type="range" {settings}></label>'
    )


@dataclass(frozen=True)
class Slider(Control):
    """Even steps from ``low`` to ``high``. A whole ``step`` of type int gives int values."""

    symbol: str
    low: float
    high: float
    step: float

    @property
    def digits(self) -> int:
        exponents = (Decimal(str(part)).normalize().as_tuple()[2] for part in (self.step, self.low))
        return max(0, *(-int(exponent) for exponent in exponents))

    def parse(self, text: str) -> float:
        value = float(text)
        if not self.low <= value <= self.high:
            raise ValueError(text)
        snapped = self.low + round((value - self.low) / self.step) * self.step
        return int(snapped) if isinstance(self.step, int) else round(snapped, self.digits) + 0.0

    def text(self, value: float) -> str:
        return f"{value:z.{self.digits}f}"

    def extremes(self) -> Sequence[float]:
        return self.low, self.high

    def html(self, text: str) -> str:
        scale = {"min": self.low, "max": self.high, "step": self.step, "value": float(text)}
        return _range_html(self.label, self.symbol, text.replace("-", "−"), **scale)

    def spec(self) -> dict[str, Any]:
        scale = {"low": self.low, "high": self.high, "step": self.step, "digits": self.digits}
        return scale | {"symbol": self.symbol}


@dataclass(frozen=True)
class Steps(Control):
    """A slider over listed numbers, such as label counts. ``names`` rewords some of them."""

    symbol: str
    values: Sequence[float]
    names: Mapping[float, str] | None = None

    def parse(self, text: str) -> float:
        return self.values[self.values.index(float(text))]

    def text(self, value: float) -> str:
        return f"{value:.12g}"

    def extremes(self) -> Sequence[float]:
        return self.values[0], self.values[-1]

    def html(self, text: str) -> str:
        stop, last = self.values.index(float(text)), len(self.values) - 1
        readout = self.spec()["readouts"][stop]
        return _range_html(self.label, self.symbol, readout, min=0, max=last, step=1, value=stop)

    def spec(self) -> dict[str, Any]:
        texts = [self.text(value) for value in self.values]
        readouts = [
            (self.names or {}).get(value) or number(value, len(text.partition(".")[2]))
            for value, text in zip(self.values, texts, strict=True)
        ]
        return {"stops": texts, "readouts": readouts, "symbol": self.symbol}


@dataclass(frozen=True)
class Choice(Control):
    """One of ``options``, which maps each value to its wording."""

    options: Mapping[str, str]

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(text)
        return text

    def extremes(self) -> Sequence[str]:
        return list(self.options)

    def html(self, text: str) -> str:
        options = "".join(
            f'<option value="{escape(value)}"{" selected" * (value == text)}>'
            f"{escape(wording)}</option>"
            for value, wording in self.options.items()
        )
        name = f'<span class="mdreg-name">{escape(self.label)}</span>'
        return f"<label>{name}<select>{options}</select></label>"


@dataclass(frozen=True)
class Toggle(Control):
    def parse(self, text: str) -> bool:
        return bool(("0", "1").index(text))

    def text(self, value: bool) -> str:
        return str(int(value))

    def extremes(self) -> Sequence[bool]:
        return False, True

    def html(self, text: str) -> str:
        box = f'<input type="checkbox"{" checked" * self.parse(text)}>'
        return f'<label class="mdreg-toggle">{box}{escape(self.label)}</label>'


@dataclass(frozen=True)
class Seed(Control):
    """A button that moves on to the next random draw."""

    label: str = "Draw again"

    def parse(self, text: str) -> int:
        seed = int(text)
        if not 0 <= seed < 2**32:
            raise ValueError(text)
        return seed

    def extremes(self) -> Sequence[int]:
        return 0, 1

    def html(self, text: str) -> str:
        return (
            f'<span class="mdreg-name">Random draw: <b>{escape(text)}</b></span>'
            f'<button type="button" data-action="draw">{escape(self.label)}</button>'
        )

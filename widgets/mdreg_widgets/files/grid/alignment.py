"""GRID's transcriptions: which digit a sentence holds, and when it is spoken."""

import re
from dataclasses import dataclass

DIGIT_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
TICKS_PER_SECOND = 25_000

_LINE = re.compile(r"(\d{1,9})\s+(\d{1,9})\s+([a-z]+)")
# A clip is named after its words: command, colour, preposition, letter, digit, adverb.
_CLIP_NAME = re.compile(r"[blps][bgrw][abiw][a-z]([z1-9])[anps]")


@dataclass(frozen=True)
class SpokenDigit:
    """A digit with its start and end, in seconds."""

    digit: int
    start: float
    end: float


def find_digit(alignment: bytes, clip_name: str) -> SpokenDigit:
    """Read lines of `start end word`, and check the digit against the clip's name."""
    found = []
    for number, line in enumerate(alignment.decode("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        match = _LINE.fullmatch(line.strip().lower())
        if not match:
            raise ValueError(
                f"line {number} of its alignment is not 'start end word': {line!a:.50}"
            )
        if match[3] in DIGIT_WORDS:
            start, end = (int(ticks) / TICKS_PER_SECOND for ticks in match.group(1, 2))
            found.append(SpokenDigit(DIGIT_WORDS.index(match[3]), start, end))
    if len(found) != 1:
        raise ValueError(f"its alignment holds {len(found)} digits, not one")
    spoken = found[0]
    # Also catches times in milliseconds or frames, which would point into the opening silence.
    if not 0.02 <= spoken.end - spoken.start <= 2:
        raise ValueError(
            f"its alignment gives the digit {spoken.end - spoken.start:.3f} s "
            "(times must be in units of 1/25,000 s)"
        )
    named = _CLIP_NAME.fullmatch(clip_name)
    if named and int(named[1].replace("z", "0")) != spoken.digit:
        raise ValueError(f"its alignment says '{DIGIT_WORDS[spoken.digit]}', but its name does not")
    return spoken

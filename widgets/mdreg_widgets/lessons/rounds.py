"""Monte Carlo in rounds, so that a page shows a rough curve at once and then refines it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from time import perf_counter

from mdreg_core import Curve

_SECONDS_PER_FRAME = 0.12  # of work, after which the page gets its turn


class Rounds[Key]:
    """Curves that gain repeats one round at a time. ``simulate(repeats, seed)`` runs a round.

    A round's seed is its position, so the draws stay the same while a slider moves. Cache the
    object, and a slider that the curves do not depend on will not send them back to round one.
    """

    def __init__(
        self, simulate: Callable[[int, int], Mapping[Key, Curve]], repeats: Sequence[int]
    ) -> None:
        self.curves: dict[Key, Curve] = {}
        self._simulate, self._repeats, self._done = simulate, repeats, 0

    @property
    def progress(self) -> float:
        return sum(self._repeats[: self._done]) / sum(self._repeats)

    def advance(self) -> None:
        found = self._simulate(self._repeats[self._done], self._done)
        self.curves = {
            key: self.curves[key].joined(curve) if self._done else curve
            for key, curve in found.items()
        }
        self._done += 1

    def __iter__(self) -> Iterator[tuple[dict[Key, Curve], float]]:
        """The best curves so far and the share of the work done, until all of it is."""
        return ((curves, progress) for (curves,), progress in together([self]))


def together[Key](
    parts: Sequence[Rounds[Key]], *, allow_empty: bool = False
) -> Iterator[tuple[list[dict[Key, Curve]], float]]:
    """Each part's curves and the share done, while the part most behind gains a round at a time.

    It yields as soon as every part has curves, then at intervals, and at the end. With
    ``allow_empty`` the intervals start at once, and a part that has had no round is an empty dict.
    """
    opened, since = False, perf_counter()
    while True:
        behind = min(parts, key=lambda part: part.progress)
        ready, finished = behind.progress > 0, behind.progress == 1
        due = (ready or allow_empty) and perf_counter() - since > _SECONDS_PER_FRAME
        if finished or due or (ready and not opened):
            yield [part.curves for part in parts], sum(part.progress for part in parts) / len(parts)
            opened, since = ready, perf_counter()
        if finished:
            return
        if behind.progress < 1:  # Another panel may have finished it during the yield.
            behind.advance()

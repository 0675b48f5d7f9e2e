"""What the page says about the sets, the comparison and the predictions."""

from collections.abc import Sequence

from mdreg_core.evaluation.comparison import MEAN, Comparison
from mdreg_widgets.files.wording import counted, joined, quoted
from mdreg_widgets.kit import word
from mdreg_widgets.lessons.your_data.analysis import Predictions, SetSettings
from mdreg_widgets.lessons.your_data.figures import amount
from mdreg_widgets.lessons.your_data.study import (
    COMPLETE,
    LABELED1,
    LABELED2,
    NO_DOMAIN,
    ONE_DOMAIN,
    PAIRS,
    Study,
)

_SETS = ("labeled set 1", "labeled set 2", "the pairs", "the complete rows")


def about_sets(study: Study, settings: SetSettings) -> str:
    counts = study.counts
    sizes = [
        f"{counted(counts[LABELED1], 'labeled row')} in {word('domain1')}",
        f"{counts[LABELED2]:,} in {word('domain2')}",
        counted(counts[PAIRS], "unlabeled pair"),
        *[counted(counts[COMPLETE], "complete row")] * bool(counts[COMPLETE]),
    ]
    opening = "Hiding cells at random leaves" if study.split else "The table has"
    said = [f"{opening} {joined(sizes)} for predicting {quoted(study.roles.target)}."]
    if study.split and study.split.labels != (settings.labels1, settings.labels2):
        said.append(f"This table can spare {max(study.split.labels):,} labels a domain at most.")
    unused = [
        f"{counted(counts[kind], 'row')} with {what}"
        for kind, what in ((ONE_DOMAIN, "one domain and no label"), (NO_DOMAIN, "neither domain"))
        if counts[kind]
    ]
    if unused:
        said.append(f"Nothing can be learned from {joined(unused)}.")
    else:
        said.append("Every row is used.")
    if partial := study.partial_rows:
        said.append(
            f"In {counted(partial, 'row')}, gaps or infinite values inside a domain are filled in "
            "from its other columns."
        )
    return " ".join([*said, about_shifts(study)]).strip()


def about_shifts(study: Study) -> str:
    """A split is random, so there the sets are one population by construction."""
    if study.split:
        return ""
    if not study.shifts:
        return "Nothing suggests that the sets come from different populations."
    name, shift = study.shifts[0]
    first, second = (
        f"{amount(mean)} in {_SETS[group]}"
        for mean, group in zip(shift.means, shift.groups, strict=True)
    )
    others = len({other for other, _ in study.shifts}) - 1
    also = f", and so {'does' if others == 1 else 'do'} {counted(others, 'other column')}"
    return (
        f"{word('impute', 'Warning: the sets do not look like one population.')} {quoted(name)} "
        f"differs between them (mean {first}, {second}){also * bool(others)}."
    )


def verdict(study: Study, result: Comparison) -> str:
    choice = result.choice
    rivals = [method for method in result.terms if method not in (choice, MEAN)]
    beaten = [method for method in rivals if result.beats(choice, method)]
    close = [method for method in rivals if method not in beaten]
    if not rivals:
        labeled = word("domain1" if study.labels[0] else "domain2")
        said = f"Only {labeled} has labels, so every method is a fit to it: use {word(choice)}."
    elif not beaten:
        said = f"These data cannot tell the methods apart. Keep the default, {word(choice)}."
    elif not close:
        said = f"Use {word(choice)}: it is clearly better than every other method."
    else:
        said = (
            f"Use {word(choice)}. It is clearly better than {_named(beaten)}; these data cannot "
            f"tell it from {_named(close)}."
        )
    if ahead := [method for method in close if result.beats(method, choice)]:
        said += f" The lead of {_named(ahead)} could be luck, with so many methods tried."
    mse, spread = result.mse(choice), result.mse(MEAN).value
    said += (
        f" Its MSE is {amount(mse.value)} ± {amount(2 * mse.stderr, 2)}, against {amount(spread)} "
        "for always predicting the mean"
    )
    if not result.beats(choice, MEAN):
        said += ", so it is not shown to be of any use"
    elif mse.value > 0.95 * spread:
        said += ", so these columns say little about the target"
    said += "."
    if mse.value < 0:
        said += " An estimate can fall below zero; the true MSE cannot."
    if study.split and rivals:
        said += " That holds for this draw of labels; draw again to see if it lasts."
    if not study.split and study.shifts:
        said += f" {word('impute', 'The sets differ (see above), so these scores may be wrong.')}"
    return said


def about_predictions(predictions: Predictions) -> str:
    sources = predictions.study.predicted_from
    parts = [
        f"{count:,} from {source}"
        for source in ("both domains", "domain 1", "domain 2", "the mean alone")
        if (count := int((sources == source).sum()))
    ]
    said = f"With {word(predictions.method)}, the file has {counted(len(sources), 'prediction')}: "
    said += f"{joined(parts)}."
    if predictions.study.split:
        said += " They ignore the hidden cells. To learn from all, use the table “as it is”."
    return said


def _named(methods: Sequence[str]) -> str:
    return joined([word(method) for method in methods])

"""What the page says about the sets, the comparison, the effects and the predictions."""

from collections.abc import Sequence

from mdreg_core.evaluation.comparison import MEAN, Comparison
from mdreg_core.numerics.arrays import Array
from mdreg_widgets.files.wording import counted, joined, listed, quoted
from mdreg_widgets.kit import word
from mdreg_widgets.lessons.your_data.analysis import Predictions, SetSettings, labeled_blocks
from mdreg_widgets.lessons.your_data.figures import block_style
from mdreg_widgets.lessons.your_data.study import RowSet, Study
from mdreg_widgets.lessons.your_data.units import amount

_LISTED_SETS = 6


def set_name(rows: RowSet, blocks: int) -> str:
    """Such as: Labeled 1, Pairs, Labeled 1+3."""
    numbers = "+".join(str(at + 1) for at in rows.blocks)
    if not rows.used:
        return "One domain" if rows.blocks else "No domain"
    if len(rows.blocks) == blocks:
        return "Complete" if rows.labeled else "Pairs" if blocks == 2 else "Unlabeled"
    return f"{'Labeled' if rows.labeled else 'Unlabeled'} {numbers or 'shared'}"


def about_sets(study: Study, settings: SetSettings) -> str:
    roles, hiding = study.roles, study.hiding
    used = [each for each in study.sets if each.used]
    sizes = [_size(each, len(roles.blocks)) for each in used[:_LISTED_SETS]]
    if rest := sum(len(each.rows) for each in used[_LISTED_SETS:]):
        sizes.append(counted(rest, "other row"))
    opening = "Hiding cells at random leaves" if hiding else "The table has"
    said = [f"{opening} {joined(sizes) or 'no row'} for predicting {quoted(roles.target)}."]
    if roles.shared:
        said.append(f"Every set shares {listed(roles.shared)}.")
    if hiding and hiding.labels[:2] != (settings.labels1, settings.labels2):
        said.append(f"This table can spare {max(hiding.labels):,} labels a domain at most.")
    labeled = labeled_blocks(study)
    said += [
        f"{_domain(at, 'Domain')} ({listed(names)}) has no label, so it gets no term of its own."
        for at, names in enumerate(roles.blocks)
        if labeled and at not in labeled
    ]
    unused = [
        f"{counted(count, 'row')} with {what}"
        for blocks, what in ((1, "one domain and no label"), (0, "no domain"))
        if (count := sum(len(s.rows) for s in study.sets if not s.used and len(s.blocks) == blocks))
    ]
    said.append(f"Nothing is learned from {joined(unused)}." if unused else "Every row is used.")
    if partial := study.partial_rows:
        said.append(
            f"In {counted(partial, 'row')}, gaps or infinite values inside a domain are filled in "
            "from its other columns."
        )
    return " ".join([*said, about_shifts(study)]).strip()


def _size(rows: RowSet, blocks: int) -> str:
    count = len(rows.rows)
    if len(rows.blocks) == blocks:
        unlabeled = "unlabeled pair" if blocks == 2 else "unlabeled full row"
        return counted(count, "complete row" if rows.labeled else unlabeled)
    where = " with ".join(map(_domain, rows.blocks)) or "the shared columns alone"
    return f"{counted(count, 'labeled row' if rows.labeled else 'unlabeled row')} in {where}"


def _domain(block: int, noun: str = "domain") -> str:
    return word(block_style(block), f"{noun} {block + 1}")


def about_shifts(study: Study) -> str:
    """Cells are hidden at random, so then the sets are one population by construction."""
    if study.hiding or sum(each.used for each in study.sets) < 2:
        return ""
    if not study.shifts:
        return "Nothing suggests that the sets come from different populations."
    name, shift = study.shifts[0]
    first, second = (
        f"{amount(mean)} in {quoted(set_name(study.sets[group], len(study.roles.blocks)))}"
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
        labeled = _domain(labeled_blocks(study)[0])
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
    said += _about_loss(result, study.roles.classify)
    if study.rows.scored_from(study.loss) == "own":
        said += " Too few rows have every domain, so each label is predicted from its own domains."
    if not study.compared_rows.all():
        said += f" The scores come from a sample of {study.compared_rows.sum():,} rows."
    if study.hiding and rivals:
        said += " That holds for this draw of labels; draw again to see if it lasts."
    if about_shifts(study) and study.shifts:
        said += f" {word('impute', 'The sets differ (see above), so these scores may be wrong.')}"
    return said


def _about_loss(result: Comparison, classify: bool) -> str:
    loss, yardstick = result.loss(result.choice), result.loss(MEAN).value
    name, constant = ("log loss", "each class’s share") if classify else ("MSE", "the mean")
    size = f"{amount(loss.value)} ± {amount(2 * loss.stderr, 2)}"
    if loss.value < 2 * loss.stderr:  # the bar would reach below zero
        size = f"probably under {amount(loss.value + 2 * loss.stderr, 2)}"
    said = f" Its {name} is {size}, against {amount(yardstick)} for always predicting {constant}"
    if not result.beats(result.choice, MEAN):
        return f"{said}, so it is not shown to be of any use."
    if loss.value > 0.95 * yardstick:
        return f"{said}, so these columns say little about the target."
    return f"{said}."


def about_effects(predictions: Predictions, shares: Array, names: Sequence[str]) -> str:
    """`names` are the columns that are drawn, the strongest first."""
    if not names:
        return f"With {word(predictions.method)}, no column changes the prediction."
    top, blocks = int(shares.argmax()), len(predictions.study.roles.blocks)
    leader = f"{_domain(top)} has" if top < blocks else "the shared columns have"
    said = (
        f"In the {word(predictions.method)} fit, {leader} the largest share, {shares[top]:.0%}, "
        f"and {quoted(names[0])} is the column that moves the prediction most."
    )
    if rest := predictions.study.columns.shape[1] - len(names):
        said += f" Not drawn: {counted(rest, 'column')} with less effect, or none."
    return said


def about_predictions(predictions: Predictions) -> str:
    counts = predictions.sources.value_counts().sort_values(ascending=False, kind="stable")
    parts = [f"{count:,} from {source}" for source, count in counts[:_LISTED_SETS].items()]
    if rest := counts[_LISTED_SETS:].sum():
        parts.append(f"{rest:,} from other domains")
    said = f"With {word(predictions.method)}, the file has {counted(counts.sum(), 'prediction')}: "
    said += f"{joined(parts)}."
    if predictions.study.roles.classify:
        said += " Each comes with every class’s probability."
    if predictions.study.hiding:
        said += " They ignore the hidden cells. To learn from all, use the table “as it is”."
    return said


def _named(methods: Sequence[str]) -> str:
    return joined([word(method) for method in methods])

"""Table 1 as text, with the paper's figures beside it."""

from mdreg_core.digits import TABLE_1
from mdreg_widgets.files.grid.experiment import DOMAINS, TooFewClipsError, prepare
from mdreg_widgets.files.grid.features import Features

# Michaeli, Eldar and Sapiro's Table 1, in percent, on six speakers that training never saw.
PAPER_ACCURACY = dict(zip(TABLE_1, (69.3, 52.0, 50.1, 44.6), strict=True))


def table(features: Features) -> str:
    """Run the experiment and lay it out, or say that there are too few clips."""
    try:
        experiment = prepare(features)
    except TooFewClipsError as error:
        return str(error)
    split = experiment.split
    layout = "{:<10}{:<9}{:<18}{:>13}{:>8}".format
    lines = [
        "Table 1: digit classification, accuracy in percent ± one standard error",
        experiment.description,
        f"Clips: {len(split.labeled1):,} labeled audio, {len(split.labeled2):,} labeled video, "
        f"{len(split.unlabeled):,} unlabeled pairs, {len(split.test):,} for testing.",
        "",
        layout("Training", "Testing", "Method", "Accuracy", "Paper"),
    ]
    for row, outcome in experiment.run():
        accuracy = f"{100 * outcome.accuracy:.1f} ± {100 * outcome.stderr:.1f}"
        cells = (*row.domain_names(DOMAINS), row.method, accuracy, PAPER_ACCURACY.get(row, ""))
        lines.append(layout(*cells).rstrip())
    return "\n".join(lines)

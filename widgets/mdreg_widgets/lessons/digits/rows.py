"""How the digits page names, colours and sums up the rows of Table 1, for either corpus."""

from collections.abc import Mapping, Sequence

from mdreg_core.digits import BOTH, TABLE_1, Outcome, Row
from mdreg_widgets.kit import word

# The digit is the domain at the test; a borrowed classifier has only the other domain's labels.
OWN1, OWN2, BORROWED1, BORROWED2 = TABLE_1
FUSED = Row(BOTH, BOTH)
EXAMPLES = 6


def percent(share: float) -> str:
    return f"{share:.1%}"


def row_name(row: Row, names: tuple[str, str]) -> str:
    return " → ".join(row.domain_names(names))


def row_style(row: Row) -> str:
    """A row with one labeled domain has that domain's colour."""
    return row.method if row.labels == BOTH else f"domain{row.labels[0]}"


def table_summary(
    outcomes: Mapping[Row, Outcome], names: tuple[str, str], stale: Sequence[Row] = ()
) -> str:
    """Each domain's accuracy with borrowed labels, beside that with its own."""
    figures = {row: percent(outcome.accuracy) for row, outcome in outcomes.items()}
    figures |= dict.fromkeys(stale, "…")
    sentences = []
    for own, borrowed in ((OWN2, BORROWED2), (OWN1, BORROWED1)):
        name, teacher = names[own.inputs[0] - 1], names[borrowed.labels[0] - 1]
        clauses = [
            f"{word(row_style(row), figures[row])} with {source}"
            for row, source in ((borrowed, f"labels from {teacher} only"), (own, "its own labels"))
            if row in figures
        ]
        if clauses:
            sentences.append(f"Tested on {name}: {', and '.join(clauses)}.")
    return " ".join(sentences)

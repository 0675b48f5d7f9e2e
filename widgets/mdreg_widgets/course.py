"""The pages of the course, in reading order. The server imports this, so it stays light."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    name: str  # the notebook's file name, without ".ipynb"
    topic: str
    title: str
    blurb: str
    minutes: int

    @property
    def number(self) -> int | None:
        prefix = self.name.partition("_")[0]
        return int(prefix) if prefix.isdigit() else None

    @property
    def module(self) -> str:
        """The module that defines this page's ``LESSON``."""
        stem = self.name if self.number is None else self.name.partition("_")[2]
        return f"mdreg_widgets.lessons.{stem}"


PAGES = (
    Entry(
        "01_three_datasets",
        "Three data sets",
        "What if no example is ever complete?",
        "Two labeled sets, many unlabeled pairs, and no way to join the tables.",
        10,
    ),
    Entry(
        "02_fusion",
        "Fusion",
        "Why not just average the two predictions?",
        "The best weights depend on how the domains overlap, and one can be negative.",
        12,
    ),
    Entry(
        "03_adversary",
        "The adversary",
        "What can the data never tell you?",
        "Many worlds fit the same three data sets. Minimax plans for the worst of them.",
        15,
    ),
    Entry(
        "04_function_classes",
        "Function classes",
        "What does the second domain add?",
        "Only its innovation: the part that the first domain cannot predict.",
        12,
    ),
    Entry(
        "05_few_labels",
        "Few labels",
        "Does the theorem cover my 20 labels?",
        "With estimated moments the formula can lose to averaging, until it is regularised.",
        15,
    ),
    Entry(
        "06_regret",
        "Regret",
        "Can a sensor help when it is switched off?",
        "Labels from a domain that is absent at test time can still sharpen the other.",
        12,
    ),
    Entry(
        "07_missing_labels",
        "Missing labels",
        "Do unlabeled pairs always help?",
        "Cross-modality, shared representation and side information, and where each fails.",
        12,
    ),
    Entry(
        "08_digits",
        "Real digits",
        "Can you classify a view that has no labels?",
        "The paper's experiment, recomputed live on handwritten digits.",
        10,
    ),
    Entry(
        "09_your_data",
        "Your data",
        "Does it work on your data?",
        "Upload a table with gaps, compare the methods and download predictions.",
        10,
    ),
    Entry(
        "playground",
        "Playground",
        "What happens if you change everything?",
        "Every world, class and method on one screen.",
        15,
    ),
)


def entry(name: str) -> Entry:
    for page in PAGES:
        if page.name == name:
            return page
    raise ValueError(f"The course has no page named {name!r}.")


def neighbours(name: str) -> tuple[Entry | None, Entry | None]:
    """The previous page and the next one."""
    position = PAGES.index(entry(name))
    padded = (None, *PAGES, None)
    return padded[position], padded[position + 2]

import pytest

from mdreg_widgets.files.grid.alignment import SpokenDigit, find_digit

TEXT = "0 20000 sil\n20000 30000 lay\n30000 37500 zero\n37500 38000 sp\n38000 74500 sil\n"


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n", "\r\n"),
        "\ufeff" + TEXT,
        TEXT.replace(" ", "\t").upper(),
        "\n" + TEXT.replace("\n", " \n\n"),
        TEXT.rstrip(),
    ],
)
def test_reads_the_digit_and_its_times(text):
    assert find_digit(text.encode(), "lbaqzn") == SpokenDigit(0, 1.2, 1.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "0 digits"),
        (TEXT + "74500 80000 one\n", "2 digits"),
        (TEXT.replace("zero", "six"), "says 'six', but its name does not"),
        (TEXT.replace("30000 37500", "1.2 1.5"), "line 3"),
        (TEXT.replace("30000 37500", "1200 1500"), "units of 1/25,000 s"),
        (TEXT.replace("30000 37500", "37500 30000"), "-0.300 s"),
    ],
)
def test_a_wrong_alignment_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        find_digit(text.encode(), "lbaqzn")


def test_a_renamed_clip_takes_the_alignments_word():
    assert find_digit(TEXT.encode(), "take17").digit == 0

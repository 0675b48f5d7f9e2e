import pytest

from mdreg_widgets.lessons.scenarios import EQUATIONS, scenario


@pytest.mark.parametrize(
    ("labels1", "labels2", "inputs", "name", "equation"),
    [
        (50, 1, "both", "fusion", 6),
        (50, 0, "both", "single-domain training", 7),
        (0, 50, "both", "single-domain training", 7),
        (50, 50, "x1", "side information", 13),
        (50, 50, "x2", "side information", 13),
        (50, 0, "x1", "cross-modality", 14),
        (0, 50, "x2", "cross-modality", 14),
        (0, 50, "x1", "shared representation", 15),
        (50, 0, "x2", "shared representation", 15),
    ],
)
def test_each_setting_has_its_name_and_equation(labels1, labels2, inputs, name, equation):
    assert scenario(labels1, labels2, inputs) == name
    assert EQUATIONS[name] == equation


@pytest.mark.parametrize("inputs", ["both", "x1", "x2"])
def test_without_labels_there_is_no_scenario(inputs):
    assert scenario(0, 0, inputs) is None


def test_unknown_inputs_are_refused():
    with pytest.raises(ValueError, match="inputs"):
        scenario(1, 1, "x3")

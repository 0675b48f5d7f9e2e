"""The table that the page opens on: the diabetes data of Efron et al. (2004)."""

from pathlib import Path

import pandas as pd

EXAMINATION = ("age", "sex", "bmi", "bp")

# The same table, as the generated Python loads it.
IMPORT = "from sklearn.datasets import load_diabetes"
EXPRESSION = "load_diabetes(as_frame=True, scaled=False).frame"


def diabetes() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("diabetes.csv"), comment="#", dtype=float)

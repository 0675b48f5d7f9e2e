"""The table that the page opens on: the diabetes data of Efron et al. (2004), from scikit-learn."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

EXAMINATION = ("age", "sex", "bmi", "bp")
BLOOD = ("s1", "s2", "s3", "s4", "s5", "s6")
TARGET = "target"

# The same table, as the generated Python loads it.
IMPORT = "from sklearn.datasets import load_diabetes"
EXPRESSION = "load_diabetes(as_frame=True, scaled=False).frame"


def diabetes() -> pd.DataFrame:
    """Read from scikit-learn's files, since importing it would double a kernel's memory."""
    spec = find_spec("sklearn")
    if spec is None or spec.origin is None:
        raise ValueError("The example needs the scikit-learn package.")
    folder = Path(spec.origin).parent / "datasets" / "data"
    parts = [np.loadtxt(folder / f"diabetes_{name}.csv.gz") for name in ("data_raw", "target")]
    return pd.DataFrame(np.column_stack(parts), columns=[*EXAMINATION, *BLOOD, TARGET])

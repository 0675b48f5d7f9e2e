"""One table with gaps, seen as sets. It needs numpy alone.

`Encoding` makes the columns numbers, `find_blocks` groups them by their gaps, `Schema` learns to
fill scattered gaps, and its `Rows` become `Sets` to fit and take a `Model` to predict.
"""

from mdreg_core.tables.blocks import Blocks, find_blocks
from mdreg_core.tables.encoding import MAX_CATEGORIES, Encoded, Encoding, one_hot
from mdreg_core.tables.schema import Rows, Schema, deal_folds, has_label

__all__ = [
    "MAX_CATEGORIES",
    "Blocks",
    "Encoded",
    "Encoding",
    "Rows",
    "Schema",
    "deal_folds",
    "find_blocks",
    "has_label",
    "one_hot",
]

"""One table with gaps, seen as sets. It needs numpy alone."""

from mdreg_core.tables.blocks import Blocks, find_blocks

__all__ = ["Blocks", "find_blocks"]

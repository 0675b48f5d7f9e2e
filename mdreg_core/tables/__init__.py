"""One table with gaps, seen as sets. It needs numpy alone."""

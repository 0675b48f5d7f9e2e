"""Section 5 of the paper: from the GRID corpus to a feature file, and from that to Table 1.

Only `clip`, `lips` and `extraction` need the video libraries of the `grid` extra.
"""

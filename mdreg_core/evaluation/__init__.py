"""Losses without complete rows, and comparisons of methods."""

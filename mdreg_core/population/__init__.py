"""Worlds whose law is known: exact risks, the adversary, and Monte Carlo sweeps."""

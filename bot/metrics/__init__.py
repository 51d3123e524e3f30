"""Arithmetic only: measures, intervals, significance tests and drift. No I/O."""

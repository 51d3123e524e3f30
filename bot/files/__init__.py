"""A file to a run, judgments or predictions."""

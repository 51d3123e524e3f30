"""A sentence: finding the command that it stands for."""

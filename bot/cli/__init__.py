"""The terminal door, and the operator's commands, which wire everything together."""

"""The engine: every input that has cases as one value, and what is worked out from such values.

Only the adapters, `from_*.py`, know which kind of input it was. Nothing here reads a database.
"""

"""The use cases, one transaction each, and who may see what."""

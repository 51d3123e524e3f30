"""Each module runs as `python -m benchmarks.NAME`, and exits 1 if it misses a target."""

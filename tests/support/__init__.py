"""What tests and benchmarks run the product against."""

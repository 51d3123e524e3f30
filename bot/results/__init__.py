"""What the use cases answer with: frozen values that cards and JSON are made from."""

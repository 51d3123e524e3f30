"""A result to its JSON object. A key that has been released keeps its name and its meaning."""

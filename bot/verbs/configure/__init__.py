"""`configure`: showing and setting what a suite remembers."""

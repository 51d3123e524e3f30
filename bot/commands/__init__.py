"""Typed text to a request, a question or a refusal; and a request back to text."""

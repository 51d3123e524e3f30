"""Conclusions drawn from stored evaluations, which verbs, gates and alerts share."""

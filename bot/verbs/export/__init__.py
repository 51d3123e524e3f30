"""`export`: evaluations, their cases' scores, or one evaluation's own rows, as CSV."""

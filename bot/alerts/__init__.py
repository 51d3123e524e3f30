"""Whether an evaluation alerts, what is then posted, and the weekly digest."""

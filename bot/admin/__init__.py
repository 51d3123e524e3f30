"""The operator's work: backups, erasing, and loading old history."""

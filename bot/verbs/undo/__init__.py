"""`undo`: taking back one action, by what the journal says that it changed."""

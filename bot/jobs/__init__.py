"""Work that is done later or elsewhere: the queue's worker, and child processes."""

"""What the actions share: the database, access, series, blobs, versions, receipts and the queue."""

"""An evaluation's input to its scores. No database, so the numbers outlive an outage."""

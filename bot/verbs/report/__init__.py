"""`status` and `suites`: one report, which is also Home and what a channel gets by the calendar."""

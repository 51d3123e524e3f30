"""`inspect`: one query, item or case, before and after."""

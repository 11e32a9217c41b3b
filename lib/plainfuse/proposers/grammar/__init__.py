"""A quasi-synchronous grammar over dependency subtrees, and its ILPs (Woodsend and Lapata 2011)."""

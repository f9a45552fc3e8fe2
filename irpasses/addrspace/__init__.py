"""Address spaces."""

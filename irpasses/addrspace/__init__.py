"""Address spaces: each target's numbering, and finding out where generic pointers point."""

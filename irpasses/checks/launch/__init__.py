"""Checks that cost the kernel nothing. A launch is refused only for a group and an item that show its fault."""

"""Finds the mistakes of a kernel or its launch: before it runs, in `launch`, and while it runs, in `instrument`."""

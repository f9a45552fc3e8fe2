"""Chooses each launch's schedule, by trials of real calls or by a search."""

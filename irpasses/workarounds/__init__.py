"""Passes that avoid the faults of drivers."""

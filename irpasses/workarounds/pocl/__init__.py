"""Workarounds for PoCL."""

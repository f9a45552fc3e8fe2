"""Workarounds for Intel's CPU runtime."""

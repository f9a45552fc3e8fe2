"""Turns item regions into work-item loops."""

"""Turns the code of one item into code for several."""

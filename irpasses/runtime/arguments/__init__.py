"""From a call's Python values to the values of a launch."""

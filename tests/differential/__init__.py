"""Generated hierarchical programs, run as serial loops and on devices."""

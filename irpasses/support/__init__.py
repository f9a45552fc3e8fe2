"""Files and child processes."""

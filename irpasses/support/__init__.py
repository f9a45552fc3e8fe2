"""Files, command lines and child processes."""

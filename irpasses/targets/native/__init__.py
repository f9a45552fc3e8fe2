"""Machine code for the host's CPU: each kernel becomes a function that runs a range of its groups."""

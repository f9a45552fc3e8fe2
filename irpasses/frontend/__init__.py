"""What is particular to the compiler that made the input."""

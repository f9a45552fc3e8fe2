"""What passes and back ends know about devices."""

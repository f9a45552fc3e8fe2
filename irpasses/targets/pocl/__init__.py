"""Control flow for PoCL, whose compiler crashes or gives wrong values on all but plain loops round barriers."""

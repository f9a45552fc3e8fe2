"""`check=True`: instrumented code on the native back end, for arrays on any device."""

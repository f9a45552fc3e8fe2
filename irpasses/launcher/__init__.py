"""Stands in front of a SYCL compiler, and lowers its device code between the front end and the optimiser."""

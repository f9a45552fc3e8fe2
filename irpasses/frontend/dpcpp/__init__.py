"""The front end for DPC++."""

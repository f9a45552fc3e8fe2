"""Runs SYCL programs as serial loops, records their launches, and replays those on OpenCL devices. See README.md."""

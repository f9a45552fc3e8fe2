"""The device header, and the flags with which stock clang compiles it for sycl-lower."""

from pathlib import Path

INCLUDE_DIR = Path(__file__).parent
DEVICE_FLAGS = ("-fsycl", "-fsycl-device-only")
UNOPTIMISED_FLAGS = ("-Xclang", "-disable-llvm-passes")
"""The optimiser takes group code for the code of one thread, so it must not see it."""
DESCRIPTION_FLAGS = ("-g", "-fstandalone-debug")
"""Debug info gives arguments their names and types, and errors their lines."""
COMPLEX_FLAGS = ("-fcomplex-arithmetic=improved", "-Wno-overriding-complex-range")
"""Products and quotients as NumPy makes them. C's test for NaN after each product would make an FFT 3 times slower."""
CLANG_FLAGS = (*DEVICE_FLAGS, "-O2", *UNOPTIMISED_FLAGS, *DESCRIPTION_FLAGS, *COMPLEX_FLAGS, "-I", str(INCLUDE_DIR))
CC1_FLAGS = ("-debug-info-kind=standalone", "-complex-range=improved", "-I", str(INCLUDE_DIR))
"""The description and the header, as `sycl-lower-cc` adds them to a front end's own command."""

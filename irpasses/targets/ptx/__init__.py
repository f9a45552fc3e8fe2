"""PTX, through LLVM's back end. PTX has no library, so OpenCL's is written out here."""

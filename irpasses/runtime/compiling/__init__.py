"""From a source to lowered IR, and the signatures of its kernels."""

"""Reads LLVM's canonical text into the model, and writes it back."""

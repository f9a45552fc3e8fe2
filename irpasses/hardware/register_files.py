"""The register files of Intel GPUs, under the names that `ocloc -device` takes."""

from typing import NamedTuple


class RegisterFile(NamedTuple):
    gpu: str
    width: int
    registers: int = 128

    @property
    def size(self) -> int:
        return self.width * self.registers

    def names(self, start: int, end: int) -> str:
        first, last = start // self.width, (end - 1) // self.width
        return f"r{first}" if first == last else f"r{first}-r{last}"


REGISTER_FILES = {file.gpu: file for file in (RegisterFile("tgllp", 32), RegisterFile("pvc", 64))}
DEFAULT_GPU = "tgllp"

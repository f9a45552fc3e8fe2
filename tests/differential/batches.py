"""Programs that share a module, with all that needs a compiler. A saved batch runs where there is none."""

import lzma
import pickle
import zlib
from functools import cached_property
from random import Random

import numpy as np

from .programs import BUFFERS, Program, programs_of


class Batch:
    def __init__(self, number, programs):
        self.number, self.programs = number, programs

    @cached_property
    def bitcode(self):
        from . import front_ends

        return front_ends.device_ir(self.programs)

    @cached_property
    def expected(self):
        """The memory that each program leaves when its regions are plain loops."""
        from . import front_ends

        return front_ends.serial_results(self.programs)

    def difference(self, program, results):
        for name, got, wanted in zip(BUFFERS, results, self.expected[program.name], strict=True):
            if len(wrong := np.flatnonzero(got != wanted)):
                return f"{len(wrong)} in '{name}'; element {wrong[0]} is {got[wrong[0]]}, not {wanted[wrong[0]]}"
        return None

    def save(self, folder):
        checksums = {name: list(map(zlib.crc32, memory)) for name, memory in self.expected.items()}
        content = pickle.dumps((self.number, [*map(str, self.programs)], self.bitcode, checksums))
        (folder / f"{self.number}.batch").write_bytes(lzma.compress(content, preset=2))


class SavedBatch(Batch):
    """It keeps only a checksum of each buffer."""

    def __init__(self, path):
        self.number, texts, self.bitcode, self._checksums = pickle.loads(lzma.decompress(path.read_bytes()))
        self.programs = [*map(Program.parse, texts)]

    def difference(self, program, results):
        pairs = zip(BUFFERS, results, self._checksums[program.name], strict=True)
        return next((f"in '{name}'" for name, got, wanted in pairs if zlib.crc32(got) != wanted), None)


def draw(count, size, seed):
    """`count` programs, in batches of `size`."""
    starts = range(0, count, size)
    numbers = Random(seed).sample(range(10**9), len(starts))
    return [Batch(n, programs_of(n, min(size, count - start))) for start, n in zip(starts, numbers, strict=True)]

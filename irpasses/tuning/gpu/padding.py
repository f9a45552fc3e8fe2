"""Pads local arrays against bank conflicts."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from irpasses.ir.layout import round_up
from irpasses.tuning.gpu.accesses import bank_cycles
from irpasses.tuning.gpu.forwarding import WIDEST_ACCESS
from irpasses.tuning.gpu.tables import Numbers

_PERIODS = (64, 128, 256, 512)
_BANK_ROW = 128
_MOST_PATTERNS = 4
_IRREGULAR = 2
"""In cycles: the arithmetic for an address that is not a term for each bit of the thread's id."""


class Padding(NamedTuple):
    period: int
    """16 bytes are left free after each stretch of so many; 0 for none."""
    size: int
    """Of the padded array, which is how far apart those of the groups in a warp lie."""

    def moved(self, offsets: Numbers) -> Numbers:
        return offsets + offsets // self.period * WIDEST_ACCESS if self.period else offsets

    def in_warp(self, offsets: Numbers, groups: int) -> Numbers:
        return (self.moved(offsets) + self.size * np.arange(groups)[:, None]).ravel()


def choose_padding(size: int, accesses: Sequence[tuple[Numbers, int]], groups: int, may_move: bool) -> Padding:
    """`accesses` has the offsets and the width of each, for one warp's share of a group. A warp holds `groups`."""
    alike: dict[tuple[bytes, int], list[Numbers]] = defaultdict(list)
    for offsets, width in accesses:
        alike[(offsets - offsets[0]).tobytes(), width].append(offsets)
    commonest = sorted(alike.items(), key=lambda pair: -len(pair[1]))[:_MOST_PATTERNS]
    patterns = [(own[at], key[1], len(own)) for key, own in commonest for at in (0, len(own) // 2)]

    def cycles(padding: Padding) -> int:
        return sum(
            count
            * (
                bank_cycles(padding.in_warp(offsets, groups), width)
                + _IRREGULAR * _is_irregular(padding.moved(offsets))
            )
            for offsets, width, count in patterns
        )

    options = [
        Padding(period, round_up(size + (period and size // period * WIDEST_ACCESS), WIDEST_ACCESS) + skew)
        for period in (0, *(period for period in _PERIODS if may_move and period < size))
        for skew in (range(0, _BANK_ROW, WIDEST_ACCESS) if groups > 1 else [0])
    ]
    return min(options, key=lambda padding: (cycles(padding), padding.size))


def _is_irregular(offsets: Numbers) -> bool:
    threads = np.arange(len(offsets))
    return bool((offsets + offsets[0] != offsets[threads & threads - 1] + offsets[threads & -threads]).any())

"""Decides whether two sets of timings differ by more than noise.

The samples of one run share a process, a placement of memory and a clock state, so they agree with
each other far better than two runs do. A test on the samples alone, such as Student's, would call almost
every row changed. So the noise here does not shrink as samples are added, and it has a floor.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from .model import Row

SPREADS = 3.0


@dataclass(frozen=True)
class Change:
    old_s: float
    new_s: float
    noise: float  # the factor by which the two may differ by chance

    @property
    def factor(self) -> float:
        return self.new_s / self.old_s

    def direction(self, threshold: float) -> int:
        """1 if slower, -1 if faster, and 0 unless the change clears both the noise and `threshold`."""
        limit = max(self.noise, 1 + threshold)
        return 1 if self.factor > limit else -1 if self.factor < 1 / limit else 0


def measure_change(old: Sequence[Row], new: Sequence[Row], clock: str) -> Change:
    medians = [statistics.median(row.clocks[clock].median for row in side) for side in (old, new)]
    spreads = [max(row.clocks[clock].spread for row in side) for side in (old, new)]
    return Change(medians[0], medians[1], 1 + SPREADS * math.hypot(*spreads))

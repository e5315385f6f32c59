"""Decides whether two sets of timings differ by more than noise.

The samples of one run share a process, a placement of memory and a clock state, so they agree with
each other far better than two runs do. A test on the samples alone, such as Student's, would call almost
every row changed. So the noise within a run does not shrink as samples are added, and what depends on
the host gets a second term, measured between the runs.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from .model import Row

SPREADS = 3.0
TAIL = 10  # the scatter is read a tenth of the way in from either end
SCATTERS = 4.0
MOST_DRIFT = 2.0


@dataclass(frozen=True)
class Change:
    old_s: float
    new_s: float
    own_noise: float  # the factor by which the two may differ by chance, judging by their samples
    drift: float = 1.0  # a further factor, judging by the timings like them

    @property
    def factor(self) -> float:
        return self.new_s / self.old_s

    @property
    def noise(self) -> float:
        return self.own_noise * self.drift

    def direction(self, threshold: float) -> int:
        """1 if slower, -1 if faster, and 0 unless the change clears both the noise and `threshold`."""
        limit = max(self.noise, 1 + threshold)
        return 1 if self.factor > limit else -1 if self.factor < 1 / limit else 0


def measure_change(old: Sequence[Row], new: Sequence[Row], clock: str) -> Change:
    sides = [[row.clocks[clock] for row in side] for side in (old, new)]
    old_s, new_s = (statistics.median(timing.median for timing in side) for side in sides)
    spreads = [max(timing.spread for timing in side) for side in sides]
    # Interference only adds time, so a side is not slower if its fastest sample is not.
    fastest = min(timing.fastest for timing in sides[new_s > old_s])
    return Change(old_s, new_s, max(1 + SPREADS * math.hypot(*spreads), max(old_s, new_s) / fastest))


def measure_drift(changes: Sequence[Change]) -> float:
    """How far timings of one kind move by chance. Chance moves some up and some down, so the narrower
    side is taken: real slowdowns, however many, widen only one."""
    if len(changes) < TAIL:
        return 1.0
    factors = sorted(change.factor for change in changes)
    middle, inset = statistics.median_low(factors), len(factors) // TAIL
    return min(MOST_DRIFT, math.pow(min(middle / factors[inset], factors[-1 - inset] / middle), SCATTERS))

"""Cases that belong together: a series of sizes, or a grid of stream counts and segment sizes."""

from __future__ import annotations

import math
from dataclasses import dataclass

from . import units
from .cases import Case, group
from .model import RUN

GRID_AXES = ("streams", "segment")


@dataclass(frozen=True)
class Series:
    name: str
    points: list[tuple[float, Case]]  # by rising size
    unit: str  # of the size: the cases' own, or the name of the parameter that grows

    def describe(self, size: float, digits: int = 3) -> str:
        return units.size(size, self.unit, digits)

    def crossover(self, tag: str) -> tuple[float | None, str]:
        """The size from which the tuned GPU path stays ahead of the CPU's end to end, and that in words."""
        ratios = [(size, ratio) for size, case in self.points if (ratio := case.gpu_over_cpu(tag))]
        behind = [index for index, (_, ratio) in enumerate(ratios) if ratio <= 1]
        if not ratios:
            return None, ""
        if not behind:
            return None, "the GPU leads at every size"
        if behind[-1] == len(ratios) - 1:
            return None, "the CPU leads at " + (
                "every size" if len(behind) == len(ratios) else "the largest size"
            )
        (small, before), (large, after) = ratios[behind[-1] : behind[-1] + 2]
        size = small * (large / small) ** (
            math.log(before) / math.log(before / after)
        )  # straight on log axes
        return size, f"the GPU overtakes the CPU between {self.describe(small)} and {self.describe(large)}"


def _sized(name: str, cases: list[Case]) -> Series | None:
    """The size is the work done or, where that hardly changes, the first parameter that grows."""
    choices = [(cases[0].unit, [case.work for case in cases])]
    for parameter in cases[0].parameters:
        values = [case.parameters.get(parameter) for case in cases]
        choices.append((parameter, [value for value in values if isinstance(value, (int, float)) and value]))
    choices = [(unit, sizes) for unit, sizes in choices if len(set(sizes)) == len(cases) > 1]
    if not choices:
        return None
    doubles = [(unit, sizes) for unit, sizes in choices if max(sizes) >= 2 * min(sizes)]
    unit, sizes = (doubles or choices)[0]
    return Series(name, sorted(zip(sizes, cases), key=lambda point: point[0]), unit)


def series_of(cases: list[Case]) -> list[Series]:
    members = group((case for case in cases if case.series and case.drawn), lambda case: case.series)
    return [series for name, same in members.items() if (series := _sized(name, same))]


def grid_place(case: Case) -> tuple[int, int] | None:
    streams, segment = (case.parameters.get(name) for name in GRID_AXES)
    return (streams, segment) if isinstance(streams, int) and isinstance(segment, int) else None


def grid_title(case: Case) -> str:
    """The parameters that a grid holds fixed."""
    fixed = ((name, value) for name, value in case.parameters.items() if name not in GRID_AXES)
    return ", ".join(
        f"{name} = {value if isinstance(value, str) else units.size(value)}" for name, value in fixed
    )


def grids_of(cases: list[Case]) -> list[list[Case]]:
    members = (case for case in cases if grid_place(case) and not case.series and case.drawn)
    grids = group(members, lambda case: (case.work, grid_title(case))).values()
    return [grid for grid in grids if len(set(map(grid_place, grid))) > 1]


def grid_panels(grid: list[Case]) -> dict[str, dict[tuple[int, int], float]]:
    """By variant, the end-to-end rate at each stream count and segment size."""
    panels: dict[str, dict[tuple[int, int], float]] = {}
    for case in grid:
        for entry in case.entries:
            if RUN in entry.row.clocks and (place := grid_place(case)):
                panels.setdefault(entry.label, {})[place] = entry.row.rate(RUN)
    return panels

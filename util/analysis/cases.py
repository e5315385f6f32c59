"""Gathers rows into cases, and finds the rows that a case is judged by."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from . import units
from .model import KERNEL, RUN, Row, Run, Value

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

LADDER_PLACES = {"baseline": -1, "tuned": 1, "ceiling": 2}  # other roles come between, in the program's order


def group(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """In order of first appearance."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


class Entry(NamedTuple):
    tag: str  # of the row's run
    row: Row

    @property
    def label(self) -> str:
        return f"{self.row.variant} ({self.tag})" if self.tag else self.row.variant


@dataclass(frozen=True)
class Case:
    benchmark: str
    name: str
    series: str
    parameters: dict[str, Value]
    work: float
    unit: str
    entries: list[Entry]  # in ladder order: the CPU's, then the GPU's, each from baseline to ceiling

    @property
    def title(self) -> str:
        return self.name if self.unit == "runs" else f"{self.name}, {units.size(self.work, self.unit)}"

    @cached_property
    def clocks(self) -> list[str]:
        """Those worth showing.

        The kernel clock says little where the tuned GPU path is overlapped, and so has none. With no
        copies anywhere, the run clock would repeat the kernel clock. A GPU search has no data to
        copy, so its one clock is end to end.
        """
        rows = [row for _, row in self.entries if row.clocks]
        on_gpu = [row for row in rows if (row.role, row.backend) == ("tuned", "gpu")]
        if on_gpu and self.unit != "B" and all(RUN in row.clocks and not row.copies for row in on_gpu):
            return [RUN]
        telling = on_gpu or rows
        return [KERNEL] * any(KERNEL in row.clocks for row in telling) + [RUN] * any(
            row.copies for row in rows
        )

    @property
    def drawn(self) -> list[Entry]:
        clocks = set(self.clocks)
        return [entry for entry in self.entries if clocks & set(entry.row.clocks)]

    @property
    def staged(self) -> list[Entry]:
        return [entry for entry in self.entries if any(entry.row.stages.values())]

    def fastest(self, clock: str, role: str = "", backend: str = "", tag: str | None = None) -> Row | None:
        rows = [
            row
            for own_tag, row in self.entries
            if clock in row.clocks
            and role in ("", row.role)
            and backend in ("", row.backend)
            and tag in (None, own_tag)
        ]
        return max(rows, key=lambda row: row.rate(clock), default=None)

    def gpu_over_cpu(self, tag: str | None = None) -> float | None:
        """How many times as fast the tuned GPU path is as the tuned CPU path, end to end."""
        gpu, cpu = self.fastest(RUN, "tuned", "gpu", tag), self.fastest(RUN, "tuned", "cpu", tag)
        return gpu.rate(RUN) / cpu.rate(RUN) if gpu and cpu and RUN in self.clocks else None


def _in_ladder_order(entries: list[Entry]) -> list[Entry]:
    def rung(entry: Entry) -> tuple[bool, int]:
        row = entry.row
        return row.backend != "cpu", LADDER_PLACES.get(row.role, 0)

    by_variant = group(sorted(entries, key=rung), lambda entry: entry.row.variant)
    return [entry for same in by_variant.values() for entry in same]


def cases_of(runs: list[Run]) -> list[Case]:
    entries = (Entry(run.tag, row) for run in runs for row in run.rows)
    cases = group(
        entries, lambda e: (e.row.benchmark, e.row.case, e.row.series, e.row.parameters, e.row.unit)
    )
    return [
        Case(benchmark, name, series, dict(parameters), same[0].row.work, unit, _in_ladder_order(same))
        for (benchmark, name, series, parameters, unit), same in cases.items()
    ]

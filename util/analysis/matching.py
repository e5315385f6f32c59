"""Pairs the rows of two sets of runs, and gives each pair its outcome."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from .cases import group
from .model import CLOCKS, KERNEL, RUN, Row, Run, Value
from .noise import Change, measure_change, measure_drift

RowKey = tuple[str, str, tuple[tuple[str, Value], ...], str]

SLOWER, FASTER, SAME = "SLOWER", "faster", "same"


@dataclass(frozen=True)
class Finding:
    row: Row
    clock: str
    change: Change
    threshold: float

    @property
    def outcome(self) -> str:
        return {1: SLOWER, -1: FASTER, 0: SAME}[self.change.direction(self.threshold)]

    @property
    def host_kind(self) -> str:
        """Names the timings that the host disturbs alike. The GPU's kernel clock is in none."""
        if self.row.backend != "gpu":
            return "CPU timings"
        return "" if self.clock == KERNEL else f"GPU timings ({CLOCKS[self.clock]})"


@dataclass
class Comparison:
    """Each side is one run, or repeats of one."""

    old: list[Run]
    new: list[Run]
    common: int = 0
    findings: list[Finding] = field(default_factory=list)
    drift: dict[str, float] = field(default_factory=dict)  # by host kind
    lost: list[tuple[Row, str]] = field(default_factory=list)  # no longer verified, and why
    gained: list[Row] = field(default_factory=list)
    broken: list[Row] = field(default_factory=list)  # wrong or failed in NEW, and not verified in OLD
    only_old: list[Row] = field(default_factory=list)
    only_new: list[Row] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return bool(self.lost) or any(finding.outcome == SLOWER for finding in self.findings)


def _key(row: Row) -> RowKey:
    return row.benchmark, row.case, row.parameters, row.variant


def _own_clocks(row: Row) -> list[str]:
    """The run clock adds nothing to the kernel clock of a row that copies nothing."""
    return [KERNEL, RUN] if row.copies else [KERNEL]


def _findings(old: list[Row], new: list[Row], clocks: list[str] | None, threshold: float) -> list[Finding]:
    return [
        Finding(new[0], clock, measure_change(old, new, clock), threshold)
        for clock in clocks or dict.fromkeys(_own_clocks(old[0]) + _own_clocks(new[0]))
        if all(clock in row.clocks for row in old + new)
    ]


def _allow_for_drift(result: Comparison) -> None:
    for kind, same in group(result.findings, lambda finding: finding.host_kind).items():
        if kind:
            result.drift[kind] = measure_drift([finding.change for finding in same])
    result.findings = [
        replace(each, change=replace(each.change, drift=result.drift.get(each.host_kind, 1.0)))
        for each in result.findings
    ]


def compare(old: list[Run], new: list[Run], clocks: list[str] | None, threshold: float) -> Comparison:
    before, after = (group((row for run in side for row in run.rows), _key) for side in (old, new))
    unfinished = {benchmark: why for run in new for benchmark, why in run.unfinished.items()}
    result = Comparison(old, new, common=len(before.keys() & after.keys()))
    result.only_new = [rows[0] for key, rows in after.items() if key not in before]
    for key, rows in before.items():
        timed, now = [row for row in rows if row.timed], after.get(key, [])
        untimed = next((row for row in now if not row.timed), None)
        if timed and rows[0].benchmark in unfinished:
            result.lost.append((rows[0], f"unfinished: {unfinished[rows[0].benchmark]}"))
        elif not now:
            result.only_old.append(rows[0])
        elif timed and untimed:
            result.lost.append((untimed, f"{untimed.status}: {untimed.reason}".rstrip(": ")))
        elif timed:
            result.findings += _findings(timed, now, clocks, threshold)
        elif not untimed:
            result.gained.append(now[0])
    _allow_for_drift(result)
    result.broken = [
        row
        for key, rows in after.items()
        for row in rows
        if row.broken and not any(each.timed for each in before.get(key, []))
    ]
    return result

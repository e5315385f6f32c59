"""What result files hold. docs/results-format.md describes each field."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Union

Value = Union[int, float, str]

KERNEL, RUN, TOTAL = "kernel_s", "run_s", "total_s"
CLOCKS = {KERNEL: "kernel only", RUN: "end to end", TOTAL: "total"}
STATUSES = ("verified", "ceiling", "wrong", "failed", "skipped")
STAGES = ("prepare", "alloc", "copy_in", "kernel", "copy_out", "pipeline", "free")


@dataclass(frozen=True)
class Timing:
    median: float
    fastest: float
    spread: float  # half the interquartile range, as a share of the median
    samples: tuple[float, ...]


@dataclass(frozen=True)
class Span:
    activity: str
    lane: int
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Row:
    """One variant on one case. It holds only the times that mean something: none, unless `timed`."""

    benchmark: str
    case: str
    variant: str
    status: str
    role: str
    backend: str
    work: float  # of one run, in `unit`
    unit: str
    parameters: tuple[tuple[str, Value], ...]
    series: str
    reason: str
    flags: tuple[str, ...]
    clocks: dict[str, Timing] = field(default_factory=dict)
    stages: dict[str, float] = field(default_factory=dict)
    overlap: str = ""  # in words
    timeline: tuple[Span, ...] = ()
    timeline_complete: bool = True

    @property
    def timed(self) -> bool:
        return self.status in ("verified", "ceiling")

    @property
    def broken(self) -> bool:
        return self.status in ("wrong", "failed")

    @property
    def copies(self) -> bool:
        """Whether the run clock covers more than the kernel."""
        moves = not {"copy_in", "copy_out", "pipeline"}.isdisjoint(self.stages)
        return RUN in self.clocks and (moves or KERNEL not in self.clocks)

    def rate(self, clock: str) -> float:
        return self.work / self.clocks[clock].median


@dataclass(frozen=True)
class Report:
    """One program's result file."""

    benchmark: str
    environment: dict[str, Value]
    rows: list[Row]


@dataclass
class Run:
    """The reports of one results folder."""

    name: str
    reports: list[Report]
    unfinished: dict[str, str] = field(default_factory=dict)  # the reason, by benchmark
    tag: str = ""  # a letter, where several runs stand side by side

    @property
    def rows(self) -> list[Row]:
        return [row for report in self.reports for row in report.rows]

    def fact(self, name: str) -> str:
        """From the environment. Where the reports differ, each of their values."""
        values = (str(report.environment.get(name, "")) for report in self.reports)
        return " / ".join(dict.fromkeys(filter(None, values)))

    @property
    def machine(self) -> str:
        threads = self.fact("threads")
        cpu = self.fact("cpu") or "unknown CPU"
        if threads:
            cpu += f" ({threads} thread{'' if threads == '1' else 's'})"
        device = "" if self.fact("device") in ("", "0") else f" (device {self.fact('device')})"
        return f"{self.fact('gpu') or 'No GPU'}{device}, {cpu}"

    @property
    def description(self) -> str:
        """The machine and the build, in one line."""
        names = {"driver": "driver", "toolkit": "CUDA", "commit": "commit"}
        build = [f"{label} {self.fact(name)}" for name, label in names.items() if self.fact(name)]
        prefix = f"{self.tag} ({self.name}): " if self.tag else ""
        return prefix + ", ".join([self.machine, *build])


@dataclass(frozen=True)
class Limit:
    """The longest data word that keeps a Hamming distance; if not `exact`, a lower bound on it."""

    hd: int
    data_bits: int
    exact: bool


@dataclass(frozen=True)
class Profile:
    name: str
    koopman: str
    limits: list[Limit]  # by rising distance

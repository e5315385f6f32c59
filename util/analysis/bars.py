"""What the bar charts of speed share: bars in their variants' colours, whiskers, and marks for flags."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from . import colours, units
from .cases import Entry, group
from .model import CLOCKS, KERNEL, RUN, Row
from .sheet import ROW, SMALL, Box, Sheet, add_boxes

CLOCK_MEANINGS = {KERNEL: "compute with the data in place", RUN: "host input to host result, copies included"}
FLAG_MARKS = {"noisy": "*", "above-ceiling": "†", "throttled": "‡"}
HATCHES = ("", "//////", "......", "xxxxxx", "\\\\\\\\\\\\", "||||||")


class Bar(NamedTuple):
    """A row's speed on one clock, with its quartiles, in the units of an axis."""

    place: float
    entry: Entry
    low: float
    value: float
    high: float


def bars_of(entries: Sequence[Entry], clock: str, unit_rate: float) -> list[Bar]:
    bars = []
    for place, entry in enumerate(entries):
        if timing := entry.row.clocks.get(clock):
            samples = [sample for sample in timing.samples if sample > 0]
            few = len(samples) < 2
            quick, _, slow = [timing.median] * 3 if few else statistics.quantiles(samples, method="inclusive")
            speeds = (entry.row.work / seconds / unit_rate for seconds in (slow, timing.median, quick))
            bars.append(Bar(place, entry, *speeds))
    return bars


def draw_bars(axes: Axes, bars: Sequence[Bar], origin: float) -> None:
    """Runs that stand side by side differ in hatching, as the colour is the variant's."""
    for tag, same in group(bars, lambda bar: bar.entry.tag).items():
        boxes: list[Box] = [(origin, bar.value, bar.place + 0.13, bar.place + 0.87) for bar in same]
        hatch = HATCHES[(ord(tag[0]) - ord("A")) % len(HATCHES)] if tag else ""
        add_boxes(axes, boxes, [colours.of_variant(bar.entry.row.variant) for bar in same], hatch=hatch)
    whiskers = []
    for bar in (bar for bar in bars if bar.low < bar.high):
        middle = bar.place + 0.5
        whiskers.append([(bar.low, middle), (bar.high, middle)])
        whiskers += [[(end, middle - 0.15), (end, middle + 0.15)] for end in (bar.low, bar.high)]
    axes.add_collection(LineCollection(whiskers, colors=colours.INK, linewidths=0.5), autolim=False)


def explain_gaps(sheet: Sheet, entries: Sequence[Entry], clock: str, left: float, depth: float) -> None:
    """Says why a row has no bar on this clock, so that none passes for a speed of zero."""
    for place, (_, row) in enumerate(entries):
        if clock not in row.clocks:
            why = "overlapped" if "pipeline" in row.stages else "does not apply"
            backing = {"color": "white", "pad": 0}
            sheet.text(
                left + 0.04, depth + (place + 0.5) * ROW, why, size=SMALL, color=colours.PALE, bbox=backing
            )


def first_baseline(bars: Sequence[Bar]) -> Bar | None:
    return next((bar for bar in bars if bar.entry.row.role == "baseline"), None)


def short_rate(row: Row, clock: str) -> str:
    """The case's heading names what is counted."""
    return units.rate(row.rate(clock), "B" if row.unit == "B" else "")


def times(ratio: float) -> str:
    return (f"{ratio:.2g}" if ratio < 0.1 else units.three_digits(ratio)) + "×"


def role_label(entry: Entry) -> str:
    """The variant, and what it is where its name does not say."""
    row = entry.row
    on_cpu = "CPU" if row.backend == "cpu" and "cpu" not in row.variant else ""
    kind = f"{on_cpu} {row.role if row.role in ('peer', 'ceiling') else ''}".strip()
    return row.variant + (f" ({kind})" if kind else "") + (f"  {entry.tag}" if entry.tag else "")


def marks(row: Row) -> str:
    return "".join(FLAG_MARKS.get(flag, "") for flag in row.flags)


def bar_notes(rows: Iterable[Row], clocks: Sequence[str], flags: bool = True) -> str:
    rows = list(rows)
    sampled = any(len(timing.samples) > 1 for row in rows for timing in row.clocks.values())
    notes = [f"{CLOCKS[clock].capitalize()}: {CLOCK_MEANINGS[clock]}." for clock in clocks]
    notes.append("Medians; whiskers span the quartiles." if sampled else "One sample each: spread unknown.")
    raised = {flag for row in rows for flag in row.flags if flags}
    notes += [f"{mark}{flag}." for flag, mark in FLAG_MARKS.items() if flag in raised]
    return " ".join(notes)

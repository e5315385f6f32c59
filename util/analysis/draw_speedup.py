"""One case of each benchmark on a common scale: every variant's speed-up over the classic kernel."""

from __future__ import annotations

import math

from matplotlib.figure import Figure

from . import units
from .bars import Bar, bar_notes, bars_of, draw_bars, marks, role_label
from .cases import Case
from .colours import FAINT
from .model import CLOCKS, KERNEL, RUN
from .sheet import AXIS_LABELS, MARGIN, ROW, SMALL, Sheet, columns, log_ticks, set_ticks, widest, width_of

HEADING_ROWS = 1.5


def _speedups(case: Case, clock: str) -> tuple[list[Bar], Bar]:
    """The bars, and the one that is 1x: the first baseline with this clock, or else the slowest row."""
    bars = bars_of(case.drawn, clock, 1)
    baselines = [bar for bar in bars if bar.entry.row.role == "baseline"]
    reference = baselines[0] if baselines else min(bars, key=lambda bar: bar.value)
    bars = bars_of(case.drawn, clock, reference.value)
    return bars, next(bar for bar in bars if bar.place == reference.place)


def _label(bar: Bar, reference: Bar, clock: str) -> str:
    row = bar.entry.row
    speed = units.rate(row.rate(clock), "B" if row.unit == "B" else "")
    ratio = "1" if bar is reference else units.three_digits(bar.value)
    return f"{ratio}×  ({speed}){marks(row)}"


def _column(
    sheet: Sheet, cases: list[Case], tops: list[float], clock: str, left: float, width: float
) -> None:
    bars, labels = [], []
    for case, top in zip(cases, tops):
        if clock in case.clocks:
            own, reference = _speedups(case, clock)
            labels += [_label(bar, reference, clock) for bar in own]
            bars += [bar._replace(place=bar.place + top) for bar in own]

    # The axis ends where the label that reaches furthest still fits.
    low = min(bar.low for bar in bars) / 1.15
    reach = [math.log(max(bar.high, 1) / low) for bar in bars]
    room = [max(width - width_of(label, SMALL) - 0.06, 0.2 * width) for label in labels]
    span = max(math.log(3), *(width * each / free for each, free in zip(reach, room)))

    axes = sheet.rows(left, 0, width, tops[-1])
    axes.set_xscale("log")
    ticks = log_ticks(low, low * math.exp(span * (1 - 0.15 / width)), int(width / 0.45))
    names = {tick: f"{tick:g}×" if tick < 1e4 else f"{units.size(tick)}×".replace(" ", "") for tick in ticks}
    set_ticks(axes.xaxis, names, f"{CLOCKS[clock].capitalize()}: speed-up (log scale)")
    axes.set_xlim(low, low * math.exp(span))
    axes.spines["left"].set_visible(False)
    draw_bars(axes, bars, 1)
    axes.vlines(
        [1] * len(cases), tops[:-1], [top + len(case.drawn) for case, top in zip(cases, tops)], FAINT, lw=0.5
    )
    for bar, label, each in zip(bars, labels, reach):
        sheet.text(left + width * each / span + 0.04, (bar.place + 0.5) * ROW, label, size=SMALL)


def draw(title: str, cases: list[Case], footer: list[str]) -> Figure:
    clocks = [clock for clock in (KERNEL, RUN) if any(clock in case.clocks for case in cases)]
    entries = [entry for case in cases for entry in case.drawn]
    tops = [HEADING_ROWS - 0.3]  # the first row of each case, then the foot of the axes
    for case in cases:
        tops.append(tops[-1] + len(case.drawn) + HEADING_ROWS)
    tops[-1] -= HEADING_ROWS - 0.3

    notes = "1× is the baseline or, where none has that clock, the slowest row. "
    notes += bar_notes((row for _, row in entries), clocks)
    sheet = Sheet(title, tops[-1] * ROW + AXIS_LABELS, [notes, *footer])
    left = MARGIN + 0.12 + widest(map(role_label, entries))
    for case, top in zip(cases, tops):
        sheet.heading(MARGIN, (top - 0.6) * ROW, f"{case.benchmark}: {case.title}")
        sheet.label_rows(left, top * ROW, map(role_label, case.drawn))
    for clock, (edge, width) in zip(clocks, columns(left, len(clocks), 0.15)):
        _column(sheet, cases, tops, clock, edge, width)
    return sheet.figure

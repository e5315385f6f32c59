"""One case of each benchmark on a common scale: every variant's speed-up over the classic kernel."""

from __future__ import annotations

import math

from matplotlib.figure import Figure

from .bars import (
    Bar,
    bar_notes,
    bars_of,
    draw_bars,
    explain_gaps,
    first_baseline,
    marks,
    role_label,
    short_rate,
    times,
)
from .cases import Case
from .colours import FAINT, of_variant
from .model import CLOCKS, KERNEL, RUN
from .sheet import AXIS_LABELS, MARGIN, ROW, SMALL, Sheet, columns, log_ticks, set_ticks, widest, width_of

HEADING_ROWS = 1.5


def _speedups(case: Case, clock: str) -> list[Bar]:
    bars = bars_of(case.drawn, clock, 1)
    reference = first_baseline(bars) or min(bars, key=lambda bar: bar.value)
    return bars_of(case.drawn, clock, reference.value)


def _label(bar: Bar, clock: str) -> str:
    return f"{times(bar.value)}  ({short_rate(bar.entry.row, clock)}){marks(bar.entry.row)}"


def _column(
    sheet: Sheet, cases: list[Case], tops: list[float], clock: str, left: float, width: float
) -> None:
    timed = [(case, top) for case, top in zip(cases, tops) if clock in case.clocks]
    bars = [bar._replace(place=bar.place + top) for case, top in timed for bar in _speedups(case, clock)]
    labels = [_label(bar, clock) for bar in bars]

    # The axis ends where the label that reaches furthest still fits.
    low = min(bar.low for bar in bars)
    low /= (3 * max(bar.high for bar in bars) / low) ** 0.03
    reach = [math.log(max(bar.high, 1) / low) for bar in bars]
    room = [max(width - width_of(label, SMALL) - 0.06, 0.2 * width) for label in labels]
    span = max(math.log(3), *(width * each / free for each, free in zip(reach, room)))

    axes = sheet.rows(left, 0, width, tops[-1])
    axes.set_xscale("log")
    ticks = log_ticks(low, low * math.exp(span * (1 - 0.15 / width)), int(width / 0.45))
    names = {tick: f"{tick:,g}×" if tick < 1e6 else f"{tick:,.0f}×" for tick in ticks}
    set_ticks(axes.xaxis, names, f"{CLOCKS[clock].capitalize()}: speed-up (log scale)")
    axes.set_xlim(low, low * math.exp(span))
    axes.spines["left"].set_visible(False)
    draw_bars(axes, bars, 1)
    stubs = [bar for bar in bars if abs(math.log(bar.value)) < 0.02 * span / width]  # too short to see
    fills = [of_variant(bar.entry.row.variant) for bar in stubs]
    places = [bar.place + 0.5 for bar in stubs]
    axes.scatter([bar.value for bar in stubs], places, s=75, c=fills, marker="|", lw=2.5)
    for case, top in timed:
        axes.plot([1, 1], [top, top + len(case.drawn)], color=FAINT, linewidth=0.5)
    for case, top in zip(cases, tops):
        explain_gaps(sheet, case.drawn, clock, left - width * math.log(low) / span, top * ROW)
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

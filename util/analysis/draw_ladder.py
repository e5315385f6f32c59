"""The speed of every variant, case by case, with a column for each clock."""

from __future__ import annotations

from matplotlib.figure import Figure

from . import units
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
from .colours import FAINT
from .model import CLOCKS, KERNEL, RUN
from .sheet import AXIS_LABELS, MARGIN, ROW, SMALL, Sheet, columns, even_ticks, set_ticks, widest

CASE_HEADING = 0.27
RATE_ROOM, RATIO_ROOM = 0.6, 0.52  # the columns of figures to the right of the bars


def _figures(sheet: Sheet, bars: list[Bar], clock: str, left: float, depth: float) -> None:
    baseline = first_baseline(bars)
    if baseline:
        right = left + RATE_ROOM + RATIO_ROOM
        sheet.text(right, depth - 0.3 * ROW, "speed-up", size=SMALL, ha="right", color=FAINT)
    for bar in bars:
        middle = depth + (bar.place + 0.5) * ROW
        sheet.text(left + RATE_ROOM, middle, short_rate(bar.entry.row, clock), size=SMALL, ha="right")
        if flagged := marks(bar.entry.row):
            sheet.text(left + RATE_ROOM, middle, flagged, size=SMALL)
        if baseline:
            ratio = times(bar.value / baseline.value)
            sheet.text(right, middle, ratio, size=SMALL, ha="right", color=FAINT)


def _panel(sheet: Sheet, case: Case, clock: str, left: float, depth: float, width: float) -> None:
    entries = case.drawn
    fastest = max(row.rate(clock) for _, row in entries if clock in row.clocks)
    scale, unit = units.count_scale(fastest / 4, case.unit)
    bars = bars_of(entries, clock, scale)
    width -= RATE_ROOM + RATIO_ROOM
    end = 1.01 * max(bar.high for bar in bars)

    axes = sheet.rows(left, depth, width, len(entries))
    set_ticks(axes.xaxis, even_ticks(end), f"{CLOCKS[clock].capitalize()} ({unit}/s)")
    axes.set_xlim(0, end)
    draw_bars(axes, bars, 0)
    for bar in bars:
        if bar.entry.row.status == "ceiling":
            axes.axvline(bar.value, color=FAINT, linewidth=0.5, dashes=(4, 3), zorder=0)
    _figures(sheet, bars, clock, left + width, depth)
    explain_gaps(sheet, entries, clock, left, depth)


def draw(title: str, cases: list[Case], footer: list[str]) -> Figure:
    clocks = [clock for clock in (KERNEL, RUN) if any(clock in case.clocks for case in cases)]
    entries = [entry for case in cases for entry in case.drawn]
    height = len(entries) * ROW + len(cases) * (CASE_HEADING + AXIS_LABELS)
    sheet = Sheet(title, height, [bar_notes((row for _, row in entries), clocks), *footer])
    left = MARGIN + 0.08 + widest(map(role_label, entries))
    depth = 0.0
    for case in cases:
        sheet.heading(MARGIN, depth + 0.08, case.title)
        depth += CASE_HEADING
        sheet.label_rows(left, depth, map(role_label, case.drawn))
        for clock, (edge, width) in zip(case.clocks, columns(left, len(case.clocks), 0.25)):
            _panel(sheet, case, clock, edge, depth, width)
        depth += len(case.drawn) * ROW + AXIS_LABELS
    return sheet.figure

"""The speed of every variant, case by case, with a column for each clock."""

from __future__ import annotations

from matplotlib.figure import Figure

from . import units
from .bars import bar_notes, bars_of, draw_bars, marks, role_label
from .cases import Case
from .colours import FAINT, of_variant
from .model import CLOCKS, KERNEL, RUN
from .sheet import AXIS_LABELS, MARGIN, ROW, SMALL, Sheet, columns, even_ticks, set_ticks, widest

CASE_HEADING = 0.22
VALUE_ROOM = 0.72  # right of the longest bar, for its figure
BACKING = {"facecolor": "white", "linewidth": 0, "pad": 0.2}  # keeps a ceiling's line out of a label


def _panel(sheet: Sheet, case: Case, clock: str, left: float, depth: float, width: float) -> None:
    entries = case.drawn
    fastest = max(row.rate(clock) for _, row in entries if clock in row.clocks)
    scale, unit = units.count_scale(fastest / 2, case.unit)
    bars = bars_of(entries, clock, scale)
    width -= VALUE_ROOM
    end = 1.01 * max(bar.high for bar in bars)

    axes = sheet.rows(left, depth, width, len(entries))
    set_ticks(axes.xaxis, even_ticks(end), f"{CLOCKS[clock].capitalize()} ({unit}/s)")
    axes.set_xlim(0, end)
    draw_bars(axes, bars, 0)
    for bar in bars:
        row = bar.entry.row
        label = units.rate(row.rate(clock), "B" if row.unit == "B" else "")  # the axis names what is counted
        x, y = left + width * bar.high / end + 0.04, depth + (bar.place + 0.5) * ROW
        sheet.text(x, y, label + marks(row), size=SMALL, bbox=BACKING)
        if row.status == "ceiling":
            axes.axvline(bar.value, color=of_variant(row.variant), linewidth=0.5, dashes=(4, 3), zorder=0)
    for place, (_, row) in enumerate(entries):
        if clock == KERNEL and "pipeline" in row.stages and clock not in row.clocks:
            sheet.text(left + 0.04, depth + (place + 0.5) * ROW, "overlapped", size=SMALL, color=FAINT)


def draw(title: str, cases: list[Case], footer: list[str]) -> Figure:
    clocks = [clock for clock in (KERNEL, RUN) if any(clock in case.clocks for case in cases)]
    entries = [entry for case in cases for entry in case.drawn]
    height = len(entries) * ROW + len(cases) * (CASE_HEADING + AXIS_LABELS)
    sheet = Sheet(title, height, [bar_notes((row for _, row in entries), clocks), *footer])
    left = MARGIN + 0.08 + widest(map(role_label, entries))
    depth = 0.0
    for case in cases:
        sheet.heading(MARGIN, depth + 0.1, case.title)
        depth += CASE_HEADING
        sheet.label_rows(left, depth, map(role_label, case.drawn))
        for clock, (edge, width) in zip(case.clocks, columns(left, len(case.clocks), 0.05)):
            _panel(sheet, case, clock, edge, depth, width)
        depth += len(case.drawn) * ROW + AXIS_LABELS
    return sheet.figure

"""Where each variant's time goes: the stages of its median sample, as shares of the total."""

from __future__ import annotations

from matplotlib.figure import Figure

from . import colours, units
from .cases import Case, Entry
from .model import STAGES
from .sheet import (
    AXIS_LABELS,
    MARGIN,
    RIGHT,
    ROW,
    SMALL,
    Box,
    Sheet,
    add_boxes,
    set_ticks,
    swatch,
    widest,
    width_of,
)

HEADING_ROWS = 1.4
TOTAL_ROOM = 0.58
VISIBLE_SHARE = 0.002


def _segments(entry: Entry) -> list[tuple[str, float, float]]:
    """Each visible stage, with the shares of the total at which it starts and ends."""
    stages = entry.row.stages
    total, start, segments = sum(stages.values()), 0.0, []
    for stage in sorted(stages, key=lambda name: STAGES.index(name) if name in STAGES else len(STAGES)):
        share = stages[stage] / total
        if share >= VISIBLE_SHARE:
            segments.append((stage, start, start + share))
        start += share
    return segments


def draw(title: str, cases: list[Case], footer: list[str]) -> Figure:
    entries = [entry for case in cases for entry in case.staged]
    present = {stage for entry in entries for stage, _, _ in _segments(entry)}
    names = [stage for stage in STAGES if stage in present] + sorted(present - set(STAGES))
    legend = [swatch(stage.replace("_", " "), colours.of_stage(stage)) for stage in names]
    notes = "The sample with the median total, on the host's clock."
    if "pipeline" in present:
        notes += " A pipeline overlaps its copies and kernels, so it is one stage."

    count = len(entries) + HEADING_ROWS * len(cases)
    sheet = Sheet(title, count * ROW + AXIS_LABELS, [notes, *footer], legend)
    left = MARGIN + 0.12 + widest(entry.label for entry in entries)
    width = RIGHT - TOTAL_ROOM - left
    sheet.text(RIGHT, (HEADING_ROWS - 0.8) * ROW, "total", ha="right", color=colours.FAINT)

    boxes: list[Box] = []
    fills = []
    place = -0.2
    for case in cases:
        place += HEADING_ROWS
        sheet.heading(MARGIN, (place - 0.6) * ROW, case.title, room=RIGHT - MARGIN - TOTAL_ROOM)
        sheet.label_rows(left, place * ROW, (entry.label for entry in case.staged))
        for entry in case.staged:
            depth = (place + 0.5) * ROW
            sheet.text(RIGHT, depth, units.seconds(sum(entry.row.stages.values())), ha="right")
            for stage, start, end in _segments(entry):
                boxes.append((start, end, place + 0.08, place + 0.92))
                fills.append(colours.of_stage(stage))
                label = units.seconds(entry.row.stages[stage])
                if width_of(label, SMALL) + 0.04 < (end - start) * width:
                    middle, ink = left + width * (start + end) / 2, colours.text_on(fills[-1])
                    sheet.text(middle, depth, label, size=SMALL, ha="center", color=ink)
            place += 1

    axes = sheet.rows(left, 0, width, count)
    axes.spines["left"].set_visible(False)
    set_ticks(axes.xaxis, {step / 5: str(20 * step) for step in range(6)}, "Share of the total time (%)")
    axes.set_xlim(0, 1)
    add_boxes(axes, boxes, fills, linewidths=0.3)
    return sheet.figure

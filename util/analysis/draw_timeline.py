"""When each copy and kernel of an overlapped run was under way, stream by stream."""

from __future__ import annotations

from matplotlib.figure import Figure

from . import colours, units
from .cases import Case, Entry
from .model import Row, Span
from .sheet import AXIS_LABELS, MARGIN, RIGHT, SMALL, Box, Sheet, add_boxes, even_ticks, set_ticks, swatch

HEADING, LANE, TALLEST, LEFT = 0.24, 0.125, 1.6, 0.8
ACTIVITIES = ("staging", "copy_in", "kernel", "copy_out")
THINNEST = 0.0012  # of the axis: a kernel far shorter than its copies must still show


def _lane(span: Span) -> tuple[bool, int]:
    return span.activity == "staging", span.lane


def _lanes(row: Row) -> list[tuple[bool, int]]:
    return sorted(set(map(_lane, row.timeline)))


def _height(row: Row) -> float:
    return min(TALLEST, LANE * max(len(_lanes(row)), 1.5))


def _panel(sheet: Sheet, row: Row, depth: float) -> None:
    lanes, height = _lanes(row), _height(row)
    places = {lane: place for place, lane in enumerate(lanes)}
    end_s = max(span.end_s for span in row.timeline) or 1e-9
    scale, unit = units.time_scale(end_s)

    boxes: list[Box] = []
    spans = sorted(row.timeline, key=lambda span: span.start_s - span.end_s)  # short ones on top
    for span in spans:
        right, place = max(span.end_s, span.start_s + THINNEST * end_s), places[_lane(span)]
        boxes.append((span.start_s / scale, right / scale, place + 0.1, place + 0.9))
    axes = sheet.axes(LEFT, depth, RIGHT - 0.1 - LEFT, height)
    add_boxes(axes, boxes, [colours.of_stage(span.activity) for span in spans])
    cut = "" if row.timeline_complete else f"; only the first {len(spans)} operations"
    set_ticks(axes.xaxis, even_ticks(end_s / scale, 10), f"Time ({unit}){cut}")
    axes.set_xlim(0, (1 + 2 * THINNEST) * end_s / scale)
    axes.set_ylim(len(lanes), 0)
    axes.yaxis.set_visible(False)

    pitch = height / len(lanes)
    for place in range(0, len(lanes), int(0.1 / pitch) + 1):
        on_host, number = lanes[place]
        name = f"{'thread' if on_host else 'stream'} {number}"
        sheet.text(
            LEFT - 0.05, depth + (place + 0.5) * pitch, name, size=SMALL, ha="right", room=LEFT - MARGIN
        )


def draw(title: str, panels: list[tuple[Case, Entry]], footer: list[str]) -> Figure:
    present = {span.activity for _, entry in panels for span in entry.row.timeline}
    names = [name for name in ACTIVITIES if name in present] + sorted(present - set(ACTIVITIES))
    legend = [
        swatch(name.replace("_", " ").replace("staging", "host staging"), colours.of_stage(name))
        for name in names
    ]
    height = sum(HEADING + _height(entry.row) + AXIS_LABELS for _, entry in panels)
    notes = (
        "From a separate pass, which the tracing slows. A bar includes any wait for a copy engine. "
        "A zero-copy kernel is drawn as copy in, kernel and copy out at once. "
        "Each panel has its own time scale."
    )
    sheet = Sheet(title, height, [notes, *footer], legend)
    depth = 0.0
    for case, entry in panels:
        sheet.heading(MARGIN, depth + 0.12, f"{case.name}: {entry.label}", room=4.4)
        sheet.text(RIGHT - 0.1, depth + 0.12, entry.row.overlap, ha="right", room=2.4, color=colours.FAINT)
        _panel(sheet, entry.row, depth + HEADING)
        depth += HEADING + _height(entry.row) + AXIS_LABELS
    return sheet.figure

"""End-to-end throughput over stream counts and segment sizes, with a panel for each variant."""

from __future__ import annotations

import math
from collections.abc import Sequence

from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_hex
from matplotlib.figure import Figure

from . import colours, units
from .cases import Case
from .series import grid_panels, grid_place
from .sheet import (
    AXIS_LABELS,
    MARGIN,
    RIGHT,
    SMALL,
    Box,
    Sheet,
    add_boxes,
    columns,
    even_ticks,
    set_ticks,
    width_of,
)

HEADING, CELL_HEIGHT, CELL_WIDTH, LEFT_LABELS, SCALE = 0.26, 0.2, 0.38, 0.42, 0.6


def _ticks(labels: Sequence[str], pitch: float) -> dict[float, str]:
    stride = math.ceil((max(width_of(label, SMALL) for label in labels) + 0.02) / pitch)
    return {index + 0.5: labels[index] for index in range(0, len(labels), stride)}


def draw(title: str, grid: list[Case], footer: list[str]) -> Figure:
    panels = grid_panels(grid)
    places = [place for case in grid if (place := grid_place(case))]
    streams, segments = (sorted(set(values)) for values in zip(*places))
    fastest = max(rate for cells in panels.values() for rate in cells.values())
    scale, unit = units.count_scale(fastest, grid[0].unit)
    shades = ScalarMappable(Normalize(0, fastest / scale), "viridis")

    fit = int((RIGHT - MARGIN) / (LEFT_LABELS + 0.1 + CELL_WIDTH * max(len(segments), 4)))
    lines = math.ceil(len(panels) / max(fit, 1))
    edges = columns(MARGIN + LEFT_LABELS, math.ceil(len(panels) / lines), LEFT_LABELS + 0.1)
    height = CELL_HEIGHT * max(len(streams), 3)
    pitch = HEADING + height + AXIS_LABELS
    notes = (
        "Medians, host input to host result. Each panel's best cell is bold; an empty one was not measured."
    )
    sheet = Sheet(title, lines * pitch + SCALE, [notes, *footer])

    for index, (label, cells) in enumerate(panels.items()):
        left, width = edges[index % len(edges)]
        depth = index // len(edges) * pitch + HEADING
        sheet.heading(left, depth - 0.11, label, room=width)
        axes = sheet.axes(left, depth, width, height)
        across, down = width / len(segments), height / len(streams)
        set_ticks(axes.xaxis, _ticks([units.size(size) for size in segments], across), "Segment (elements)")
        set_ticks(axes.yaxis, {row + 0.5: str(count) for row, count in enumerate(streams)}, "Streams")
        axes.set_xlim(0, len(segments))
        axes.set_ylim(len(streams), 0)
        boxes: list[Box] = []
        fills = []
        best = max(cells.values())
        for (count, segment), rate in cells.items():
            x, y = segments.index(segment), streams.index(count)
            boxes.append((x, x + 1, y, y + 1))
            fills.append(to_hex(shades.cmap(rate / fastest)))
            value = rate / scale
            text = f"{value:.2f}" if value < 1 else units.three_digits(value)
            if width_of(text, SMALL, bold=True) < across:
                middle = left + (x + 0.5) * across, depth + (y + 0.5) * down
                ink = colours.text_on(fills[-1])
                sheet.text(*middle, text, size=SMALL, bold=rate == best, ha="center", color=ink)
        add_boxes(axes, boxes, fills, linewidths=0.6)

    bar = sheet.axes(2.1, lines * pitch + 0.1, 3.0, 0.1)
    sheet.figure.colorbar(shades, cax=bar, orientation="horizontal")
    set_ticks(bar.xaxis, even_ticks(fastest / scale, 8), f"End to end ({unit}/s)")
    return sheet.figure

"""Throughput against size, and the size at which the GPU overtakes the CPU."""

from __future__ import annotations

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import colours, units
from .bars import bar_notes, bars_of, role_label
from .cases import Entry, group
from .model import CLOCKS, KERNEL, RUN
from .series import Series
from .sheet import AXIS_LABELS, MARGIN, SMALL, Sheet, columns, literal, log_ticks, set_ticks

PANEL, LEFT_LABELS = 2.3, 0.55
MARKERS = {"gpu": "o", "cpu": "s", "baseline": "v", "gpu-streams": "D"}
DASHES = ("-", (0, (4, 2)), (0, (1, 1.2)), (0, (5, 1.5, 1, 1.5)))


def _style(entry: Entry, markers: dict[str, str]) -> dict[str, Any]:
    run = ord(entry.tag[0]) - ord("A") if entry.tag else 0
    colour = colours.of_variant(entry.row.variant)
    return {
        "color": colour,
        "linestyle": DASHES[run % len(DASHES)],
        "linewidth": 1.4 if entry.row.role == "tuned" else 0.9,
        "marker": markers[entry.row.variant],
        "markersize": 3.5,
        "markeredgewidth": 0.7,
        "markerfacecolor": "white" if run % 2 else colour,
        "zorder": 3 if entry.row.role == "tuned" else 2,
    }


def _markers(entries: list[Entry]) -> dict[str, str]:
    others = dict.fromkeys(row.variant for _, row in entries if row.variant not in MARKERS)
    return {**MARKERS, **{variant: "^x<+>Pp*hX"[index % 10] for index, variant in enumerate(others)}}


def _curves(axes: Axes, series: Series, clock: str, markers: dict[str, str]) -> list[float]:
    """Returns the rates that were drawn."""
    points = [(size, bar) for size, case in series.points for bar in bars_of(case.entries, clock, 1)]
    for curve in group(points, lambda point: point[1].entry.label).values():
        sizes, bars = zip(*curve)
        style = _style(bars[0].entry, markers)
        axes.plot(sizes, [bar.value for bar in bars], **style)
        axes.vlines(sizes, [bar.low for bar in bars], [bar.high for bar in bars], style["color"], lw=0.7)
    return [rate for _, bar in points for rate in (bar.low, bar.high)]


def _scale_axes(axes: Axes, series: Series, clock: str, rates: list[float], width: float) -> None:
    sizes = [size for size, _ in series.points]
    margin = (sizes[-1] / sizes[0]) ** (0.2 / width)
    ticks = sizes[:1]
    for size in sizes:
        if math.log(size / ticks[-1]) / math.log(sizes[-1] / sizes[0]) * (width - 0.4) > 0.46:
            ticks.append(size)
    in_bytes = series.unit == "B"
    labels = {size: units.size(size, "B" if in_bytes else "") for size in ticks}
    axes.set_xscale("log")
    set_ticks(axes.xaxis, labels, f"Size ({'bytes' if in_bytes else series.unit}, log scale)")
    axes.set_xlim(sizes[0] / margin, sizes[-1] * margin)

    low, high = min(rates) / 1.4, max(rates) * 1.4
    scale, unit = units.count_scale(math.sqrt(low * high) * 10, series.points[0][1].unit)
    axes.set_yscale("log")
    labels = {tick * scale: f"{tick:g}" for tick in log_ticks(low / scale, high / scale, 8)}
    set_ticks(axes.yaxis, labels, f"{CLOCKS[clock].capitalize()} ({unit}/s, log scale)")
    axes.set_ylim(low, high)
    axes.grid(True)


def _mark_crossovers(axes: Axes, series: Series, tags: list[str]) -> None:
    middle = math.sqrt(series.points[0][0] * series.points[-1][0])
    crossings = [(tag, size) for tag in tags if (size := series.crossover(tag)[0])]
    for index, (tag, size) in enumerate(crossings):
        axes.axvline(size, color=colours.INK, linewidth=0.6, dashes=(4, 3), zorder=1)
        text = f"{tag + ': ' if tag else ''}GPU ahead from\nabout {series.describe(size, digits=2)}"
        axes.annotate(
            literal(text),
            (size, 0),
            xycoords=("data", "axes fraction"),
            xytext=(3 if size < middle else -3, 4 + 18 * index),
            textcoords="offset points",
            ha="left" if size < middle else "right",
            size=SMALL,
        )


def draw(title: str, series: Series, footer: list[str]) -> Figure:
    entries = [entry for _, case in series.points for entry in case.drawn]
    clocks = [clock for clock in (KERNEL, RUN) if any(clock in case.clocks for _, case in series.points)]
    tags = sorted({entry.tag for entry in entries})
    markers = _markers(entries)
    legend = list({role_label(entry): _style(entry, markers) for entry in entries}.items())
    verdicts = [
        f"{tag + ': end' if tag else 'End'} to end, {words}."
        for tag in tags
        if (words := series.crossover(tag)[1])
    ]
    notes = bar_notes((row for _, row in entries), clocks, flags=False)
    sheet = Sheet(title, PANEL + AXIS_LABELS + 0.08, [*verdicts, notes, *footer], legend)
    for clock, (left, width) in zip(clocks, columns(MARGIN + LEFT_LABELS, len(clocks), LEFT_LABELS + 0.1)):
        axes = sheet.axes(left, 0.05, width, PANEL)
        _scale_axes(axes, series, clock, _curves(axes, series, clock, markers), width)
        if clock == RUN:
            _mark_crossovers(axes, series, tags)
    return sheet.figure

"""Hamming distance against data length, for several CRC polynomials."""

from __future__ import annotations

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import colours, units
from .model import Profile
from .sheet import AXIS_LABELS, MARGIN, RIGHT, Key, Sheet, set_ticks

HEIGHT, LEFT = 3.4, MARGIN + 0.42
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#000000")
MARKERS = "osD^vPXph"
DOTTED = (0, (1, 1.5))
BOUND: dict[str, Any] = {"marker": ">", "markerfacecolor": "white", "markersize": 4.5, "linestyle": "none"}


def steps(profile: Profile, end: float) -> list[tuple[float, float, int, bool]]:
    """Each stretch of lengths as (from, to, distance, exact). Past a lower bound, so is the distance."""
    stretches: list[tuple[float, float, int, bool]] = []
    start, exact = 1.0, True
    for limit in reversed(profile.limits):
        if limit.data_bits > start or (limit.data_bits == start and not stretches):
            stretches.append((start, float(limit.data_bits), limit.hd, exact))
            start, exact = limit.data_bits, limit.exact
        elif not limit.exact:
            exact = False
        elif limit.data_bits == start:
            exact = True
    if profile.limits and profile.limits[0].hd == 3:  # every CRC detects one flipped bit
        stretches.append((start, end, 2, exact))
    return stretches


def _curve(axes: Axes, profile: Profile, end: float, lift: float, style: dict[str, Any]) -> None:
    colour, above = style["color"], None
    for start, stop, hd, exact in steps(profile, end):
        levels = [(above or hd) + lift, hd + lift, hd + lift]
        axes.plot(
            [start, start, stop], levels, color=colour, linewidth=1.1, linestyle="-" if exact else DOTTED
        )
        above = hd
    highest = {limit.data_bits: limit for limit in profile.limits if limit.data_bits > 0}.values()
    for exact, marker in ((True, {**style, "linestyle": "none"}), (False, {**BOUND, "color": colour})):
        ends = [limit for limit in highest if limit.exact == exact]
        axes.plot(
            [limit.data_bits for limit in ends], [limit.hd + lift for limit in ends], **marker, zorder=3
        )


def _name(profile: Profile) -> str:
    return profile.name if profile.koopman in ("", profile.name) else f"{profile.name} ({profile.koopman})"


def draw(title: str, profiles: list[Profile], footer: list[str]) -> Figure:
    limits = [limit for profile in profiles for limit in profile.limits if limit.data_bits > 0]
    styles = [
        {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)], "markersize": 3.2}
        for index in range(len(profiles))
    ]
    legend: list[Key] = [
        (_name(profile), {**style, "linewidth": 1.1}) for profile, style in zip(profiles, styles)
    ]
    if not all(limit.exact for profile in profiles for limit in profile.limits):
        legend.append(("lower bound", {**BOUND, "color": colours.FAINT, "linestyle": DOTTED}))
    notes = (
        "A marker is the longest data word at that distance. Polynomials are in Koopman notation. "
        "Curves are offset slightly so that none hides another. The values do not depend on the machine."
    )
    sheet = Sheet(title, HEIGHT + AXIS_LABELS + 0.08, [notes, *footer], legend)
    axes = sheet.axes(LEFT, 0.05, RIGHT - 0.15 - LEFT, HEIGHT)

    powers = max((limit.data_bits for limit in limits), default=1).bit_length() + 1
    top = max((limit.hd for limit in limits), default=3)
    gap = min(top / 130, 0.6 / len(profiles))
    for index, (profile, style) in enumerate(zip(profiles, styles)):
        _curve(axes, profile, 2.0**powers, gap * ((len(profiles) - 1) / 2 - index), style)

    axes.set_xscale("log")
    lengths = (2.0**power for power in range(0, powers + 1, powers // 14 + 1))
    set_ticks(axes.xaxis, {bits: units.size(bits) for bits in lengths}, "Data word length (bits, log scale)")
    axes.set_xlim(0.9, 2.0**powers)
    set_ticks(axes.yaxis, {hd: str(hd) for hd in range(2, top + 1, top // 24 + 1)}, "Hamming distance (bits)")
    axes.set_ylim(1.4, top + 0.6)
    axes.grid(True)
    return sheet.figure

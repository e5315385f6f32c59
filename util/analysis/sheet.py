"""A figure of page width with a title, a legend and a footer, laid out in inches from its top left.

Placing everything by measure is several times quicker than matplotlib's layout engines, and keeps the
type one size in every figure.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from .colours import FAINT, INK, RULE

WIDTH, MARGIN = 7.2, 0.1
RIGHT = WIDTH - MARGIN
SMALL, NORMAL, HEADING, TITLE = 6.5, 7.5, 8.0, 10.0  # points
ROW, LINE = 0.165, 0.125  # the height of a bar's row, and of a line of the footer
AXIS_LABELS = 0.36  # under a panel: its tick labels and its name
LONGEST_LABEL = 2.2

Box = tuple[float, float, float, float]  # left, right, bottom, top
Key = tuple[str, dict[str, Any]]  # of a legend: its label and the style of its line


def use_style() -> None:
    matplotlib.rcdefaults()  # a user's settings could undo the layout, or hand the labels to TeX
    matplotlib.rc("font", size=NORMAL)
    matplotlib.rc("text", color=INK)
    matplotlib.rc("axes", edgecolor=FAINT, linewidth=0.5, labelsize=NORMAL, labelpad=2, axisbelow=True)
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("xtick", labelsize=SMALL)
    matplotlib.rc("ytick", labelsize=SMALL)
    matplotlib.rc("xtick.major", size=2, width=0.5, pad=1.5)
    matplotlib.rc("ytick.major", size=2, width=0.5, pad=1.5)
    matplotlib.rc("grid", color=RULE, linewidth=0.5)
    matplotlib.rc("hatch", color="white", linewidth=0.6)
    matplotlib.rc("pdf", fonttype=42)  # publishers refuse Type 3 fonts


def literal(text: str) -> str:
    """Keeps matplotlib from reading $...$ as a formula."""
    return text.replace("$", r"\$")


@functools.cache
def _advance(character: str, bold: bool) -> float:
    """In inches per point of type size, with a little to spare for hinting."""
    font = get_font(findfont(FontProperties(weight="bold" if bold else "normal")))
    font.set_size(72, 72)
    return 1.03 * font.load_char(ord(character)).linearHoriAdvance / 65536 / 72 / 72


def width_of(text: str, size: float = NORMAL, bold: bool = False) -> float:
    return size * sum(_advance(character, bold) for character in text)


def widest(labels: Iterable[str], size: float = NORMAL) -> float:
    return min(LONGEST_LABEL, max((width_of(label, size) for label in labels), default=0))


def shorten(text: str, room: float, size: float = NORMAL, bold: bool = False) -> str:
    """Cuts out the middle, since both ends of a file name tell."""
    keep, short = min(len(text) // 2, 100), text
    while keep > 1 and width_of(short, size, bold) > room + 1e-6:
        keep -= 1
        short = f"{text[:keep]}…{text[-keep:]}"
    return short


def _flow(widths: Sequence[float]) -> list[tuple[int, float]]:
    """Breaks a run of items into lines. Returns the line and the left edge of each."""
    places, line, left = [], 0, MARGIN
    for width in widths:
        if left > MARGIN and left + width > RIGHT:
            line, left = line + 1, MARGIN
        places.append((line, left))
        left += width
    return places


def _wrap(text: str) -> list[str]:
    words = [shorten(word, RIGHT - MARGIN, SMALL) for word in text.split()]
    lines: dict[int, list[str]] = {}
    for word, (line, _) in zip(words, _flow([width_of(word + " ", SMALL) for word in words])):
        lines.setdefault(line, []).append(word)
    return [" ".join(line) for line in lines.values()]


def swatch(label: str, colour: str) -> Key:
    return label, {"color": colour, "linewidth": 6, "solid_capstyle": "butt"}


class Sheet:
    """`height` is that of the body, which starts at depth 0; the rest is added around it."""

    def __init__(self, title: str, height: float, footer: Sequence[str], legend: Sequence[Key] = ()) -> None:
        labels = [shorten(label, 3.2) for label, _ in legend]
        places = _flow([width_of(label) + 0.45 for label in labels])
        lines = [line for note in footer for line in _wrap(note)]
        self._above = 0.36 + (0.18 * (places[-1][0] + 1) + 0.02 if legend else 0)
        self._height = self._above + height + LINE * len(lines) + 0.14
        self.figure = Figure(figsize=(WIDTH, self._height))

        self.text(MARGIN, 0.18 - self._above, title, size=TITLE, bold=True)
        for label, (_, style), (line, left) in zip(labels, legend, places):
            depth = 0.42 + 0.18 * line - self._above
            points = [self._fraction(left + step, depth) for step in (0, 0.12, 0.24)]
            self.figure.add_artist(Line2D(*zip(*points), markevery=[1], **style))
            self.text(left + 0.29, depth, label)
        for index, note in enumerate(lines):
            self.text(MARGIN, height + 0.12 + LINE * index, note, size=SMALL, color=FAINT)

    def _fraction(self, left: float, depth: float) -> tuple[float, float]:
        return left / WIDTH, 1 - (self._above + depth) / self._height

    def text(
        self,
        left: float,
        depth: float,
        text: str,
        *,
        size: float = NORMAL,
        bold: bool = False,
        room: float = RIGHT - MARGIN,
        **style: Any,
    ) -> None:
        """Centred on `depth`, and shortened if it is wider than `room`."""
        x, y = self._fraction(left, depth + 0.36 * size / 72)
        text = literal(shorten(text, room, size, bold))
        self.figure.text(x, y, text, size=size, weight="bold" if bold else "normal", **style)

    def heading(self, left: float, depth: float, text: str, room: float = RIGHT - MARGIN) -> None:
        self.text(left, depth, text, size=HEADING, bold=True, room=room)

    def axes(self, left: float, depth: float, width: float, height: float) -> Axes:
        x, y = self._fraction(left, depth + height)
        return self.figure.add_axes((x, y, width / WIDTH, height / self._height))

    def rows(self, left: float, depth: float, width: float, count: float) -> Axes:
        """Axes for `count` rows of bars. Row i is centred on y = i + 0.5, from the top."""
        axes = self.axes(left, depth, width, count * ROW)
        axes.set_ylim(count, 0)
        axes.yaxis.set_visible(False)
        return axes

    def label_rows(self, right: float, depth: float, labels: Iterable[str]) -> None:
        for index, label in enumerate(labels):
            self.text(right - 0.06, depth + (index + 0.5) * ROW, label, room=LONGEST_LABEL, ha="right")


def columns(left: float, count: int, gap: float) -> list[tuple[float, float]]:
    """The left edge and the width of each of `count` panels that fill the page from `left`."""
    width = (RIGHT - left - gap * (count - 1)) / count
    return [(left + index * (width + gap), width) for index in range(count)]


def add_boxes(axes: Axes, boxes: Sequence[Box], colours: Sequence[str], **style: Any) -> None:
    """As one artist, which draws far more quickly than a bar chart's many."""
    corners = [[(left, low), (right, low), (right, high), (left, high)] for left, right, low, high in boxes]
    style = {"linewidths": 0, "edgecolors": "white", **style}
    axes.add_collection(PolyCollection(corners, facecolors=list(colours), **style), autolim=False)


def set_ticks(axis: Axis, labels: dict[float, str], name: str = "") -> None:
    axis.set_ticks(list(labels))
    axis.set_ticklabels([literal(label) for label in labels.values()])
    axis.set_minor_locator(NullLocator())
    axis.set_label_text(literal(name))


def even_ticks(high: float, most: int = 5) -> dict[float, str]:
    """Round numbers from 0 up to `high`."""
    power = 10.0 ** math.floor(math.log10(high / most))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * most >= high)
    return {index * step: f"{index * step:g}" for index in range(int(high / step) + 1)}


def log_ticks(low: float, high: float, most: int) -> list[float]:
    """Powers of ten from `low` to `high`: with steps between them if there are few, thinned if many."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for factors in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ticks = [
            tick for power in powers for factor in factors if low <= (tick := factor * 10.0**power) <= high
        ]
        if len(ticks) <= most:
            return ticks
    stride = math.ceil(len(ticks) / most)
    return [tick for tick in ticks if round(math.log10(tick)) % stride == 0]

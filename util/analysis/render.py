"""Draws planned figures into image data, on every core."""

from __future__ import annotations

import gc
import io
import multiprocessing
import os
import signal
import warnings
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from . import (
    draw_distance,
    draw_heatmap,
    draw_ladder,
    draw_speedup,
    draw_stages,
    draw_sweep,
    draw_timeline,
)
from .command import ResourceError
from .gallery import Plan
from .sheet import use_style

MOST_WORKERS = 16
DRAWERS: dict[str, Any] = {
    "speedup": draw_speedup.draw,
    "ladder": draw_ladder.draw,
    "stages": draw_stages.draw,
    "sweep": draw_sweep.draw,
    "timeline": draw_timeline.draw,
    "heatmap": draw_heatmap.draw,
    "distance": draw_distance.draw,
}


def draw(plan: Plan) -> Figure:
    figure: Figure = DRAWERS[plan.kind](plan.title, plan.content, plan.footer)
    return figure


def _images(plan: Plan, forms: list[str], dpi: int) -> dict[str, bytes]:
    images = {}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # drawn as a box; the report has the text
        figure = draw(plan)
        for form in forms:
            data = io.BytesIO()
            figure.savefig(data, format=form, dpi=dpi)
            images[form] = data.getvalue()
    return images


def _leave_signals_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def render(plans: list[Plan], forms: list[str], dpi: int) -> list[dict[str, bytes]]:
    """Each plan's image in each format. Only the caller writes files, so a lost worker leaves none."""
    use_style()
    work = partial(_images, forms=forms, dpi=dpi)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(plans), MOST_WORKERS)
    gc.freeze()  # the collector would otherwise walk all of matplotlib again and again
    if workers < 2:
        return list(map(work, plans))
    # Forked workers inherit matplotlib, which takes longer to import than a figure does to draw.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _leave_signals_to_parent)
    try:
        return list(pool.map(work, plans))
    except BrokenExecutor:
        raise ResourceError("a drawing process was killed; is the machine out of memory?") from None
    finally:
        pool.shutdown(cancel_futures=True)

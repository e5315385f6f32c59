"""Decides which figures a set of results calls for, and what goes on each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .cases import Case, Entry, Item, cases_of, group
from .model import Run
from .series import grid_panels, grid_title, grids_of, series_of
from .sources import Sources
from .summary import problem

KINDS = ("speedup", "ladder", "stages", "sweep", "timeline", "heatmap", "distance")
PAGE_ROWS = 56  # bars and headings that fit on a printed page
MOST_LISTED = 4


@dataclass
class Plan:
    """One figure: the module `draw_<kind>` makes it from the title, the content and the footer."""

    kind: str
    benchmark: str
    title: str
    content: Any
    footer: list[str]
    name: str = ""  # of its file


def _pages(items: Sequence[Item], rows: Callable[[Item], float]) -> list[list[Item]]:
    """As few pages as will do, about equally full."""
    total = sum(map(rows, items))
    count = max(1, -(-total // PAGE_ROWS))
    pages: dict[int, list[Item]] = {}
    done = 0.0
    for item in items:
        pages.setdefault(int((done + rows(item) / 2) * count / total), []).append(item)
        done += rows(item)
    return list(pages.values())


def _left_out(cases: list[Case]) -> list[str]:
    """Lists the wrong and failed rows, which are never drawn."""
    lines = [problem(tag, row) for case in cases for tag, row in case.entries if row.broken]
    more = [f"Not drawn: {len(lines) - MOST_LISTED} more; see report.html."] * (len(lines) > MOST_LISTED)
    return [f"Not drawn: {line[:200]}" for line in lines[:MOST_LISTED]] + more


def _headline(cases: list[Case]) -> Case:
    """The case with a baseline and the longest ladder; of several, the largest."""

    def merit(case: Case) -> tuple[bool, int, float]:
        rows = [row for _, row in case.drawn]
        return any(row.role == "baseline" for row in rows), len(rows), case.work

    return max(cases, key=merit)


def _timelines(cases: list[Case], every: bool) -> list[tuple[Case, Entry]]:
    """Those of the case that has the most, and of the largest one that stages through the host."""
    traced = [[(case, entry) for entry in case.entries if entry.row.timeline] for case in cases]
    traced = [panels for panels in traced if panels]
    if every or not traced:
        return [panel for panels in traced for panel in panels]
    richest = max(traced, key=lambda panels: (len(panels), panels[0][0].work))
    staging = [
        (case, entry)
        for panels in traced
        if panels is not richest
        for case, entry in panels
        if any(span.activity == "staging" for span in entry.row.timeline)
    ]
    largest = max((case for case, _ in staging), key=lambda case: case.work, default=None)
    return richest + [(case, entry) for case, entry in staging if case is largest]


def _timeline_rows(panel: tuple[Case, Entry]) -> float:
    return 3.7 + min(
        10, 0.75 * len({(span.activity == "staging", span.lane) for span in panel[1].row.timeline})
    )


def _of_benchmark(benchmark: str, cases: list[Case], every_timeline: bool) -> Iterator[Plan]:
    def plan(kind: str, title: str, content: object, shown: list[Case]) -> Plan:
        return Plan(kind, benchmark, f"{benchmark}: {title}", content, _left_out(shown))

    all_series = series_of(cases)
    grids = [grid for grid in grids_of(cases) if grid_panels(grid)]
    covered = {id(case) for series in all_series for _, case in series.points}
    covered |= {id(case) for grid in grids for case in grid}
    single = [case for case in cases if id(case) not in covered]
    undrawn = [case for case in single if not case.drawn]

    for page in _pages([case for case in single if case.drawn], lambda case: len(case.drawn) + 3.5):
        yield plan("ladder", "speed of each variant", page, page + undrawn)
    for page in _pages([case for case in single if case.staged], lambda case: len(case.staged) + 1.4):
        yield plan("stages", "where the time goes", page, page + undrawn)
    for series in all_series:
        members = [case for case in cases if case.series == series.name]
        yield plan("sweep", f"throughput against size, {series.name}", series, members)
    for panels in _pages(_timelines(cases if every_timeline else single, every_timeline), _timeline_rows):
        yield plan(
            "timeline", "stream timeline", panels, list({id(case): case for case, _ in panels}.values())
        )
    for grid in grids:
        yield plan("heatmap", f"streams × segment, {grid_title(grid[0])}".rstrip(", "), grid, grid + undrawn)


def _overview(by_benchmark: dict[str, list[Case]]) -> Iterator[Plan]:
    drawable = ([case for case in cases if case.drawn] for cases in by_benchmark.values())
    headlines = [_headline(cases) for cases in drawable if cases]
    for page in _pages(headlines, lambda case: len(case.drawn) + 1.5):
        yield Plan("speedup", "", "Speed-up of each variant", page, _left_out(page))


def _machines(runs: list[Run], benchmark: str) -> list[str]:
    return [run.description for run in runs if benchmark in ("", *(each.benchmark for each in run.reports))]


def _name_files(plans: list[Plan]) -> None:
    def stem(plan: Plan) -> str:
        return re.sub(r"[^a-z0-9_]+", "-", f"{plan.benchmark[:60]}-{plan.kind}".lower()).strip("-")

    for name, same in group(plans, stem).items():
        for number, plan in enumerate(same, 1):
            plan.name = name if len(same) == 1 else f"{name}-{number}"


def plan_figures(sources: Sources, every_timeline: bool = False) -> list[Plan]:
    by_benchmark = group(cases_of(sources.runs), lambda case: case.benchmark)
    plans = list(_overview(by_benchmark))
    for benchmark, cases in by_benchmark.items():
        plans += _of_benchmark(benchmark, cases, every_timeline)
    for plan in plans:
        plan.footer += _machines(sources.runs, plan.benchmark)
    if sources.profiles:
        plans.append(Plan("distance", "", "Hamming distance against data length", sources.profiles, []))
    _name_files(plans)
    return plans

"""report.html: the machine, the verdict, the tables and the figures, in one file that needs no other."""

from __future__ import annotations

import base64
import html
from collections.abc import Iterable

from . import summary, units
from .cases import Case, cases_of, group
from .gallery import Plan
from .model import CLOCKS, KERNEL, RUN, Profile, Row, Run
from .sources import Sources
from .tables import Table

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 1240px;
       margin: 0 auto; padding: 16px 20px 60px; overflow-wrap: anywhere; }
h1 { margin-bottom: 4px; }
h2 { margin-top: 40px; border-bottom: 1px solid #ccc; }
nav a { margin-right: 16px; color: #0072b2; display: inline-block; }
img { display: block; width: 100%; max-width: 960px; margin: 24px 0; }
summary { cursor: pointer; font-weight: 600; margin: 8px 0; }
.table { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums;
        overflow-wrap: normal; }
th, td { padding: 3px 9px; text-align: left; vertical-align: top; border-bottom: 1px solid #e3e3e3; }
th { border-bottom-color: #888; }
td:not(:last-child), .number { white-space: nowrap; }
#machine td { white-space: normal; }
.number { text-align: right; }
.verdict { padding: 10px 14px; border-left: 5px solid #009e73; background: #e8f6f1; font-weight: 600; }
.verdict.alert { border-color: #b3261e; }
.alert { background: #fbe9e7; }
.note { color: #5f5f5f; font-size: 13px; margin: 4px 0; }
@media print { img { break-inside: avoid; } nav { display: none; } }
"""
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
FIRST_FACTS = ("gpu", "cpu", "threads", "driver", "toolkit", "pcie", "preset", "commit", "date")

Picture = tuple[Plan, bytes]  # with its PNG


def _paragraphs(lines: Iterable[str], style: str) -> str:
    return "".join(f'<p class="{style}">{html.escape(line)}</p>\n' for line in lines)


def _images(pictures: Iterable[Picture]) -> str:
    return "".join(
        f'<img alt="{html.escape(plan.title)}" '
        f'src="data:image/png;base64,{base64.b64encode(png).decode()}">\n'
        for plan, png in pictures
    )


def _machine_table(runs: list[Run]) -> Table:
    names = {name for run in runs for report in run.reports for name in report.environment}
    table = Table(["", *(f"{run.tag}: {run.name}" if run.tag else run.name for run in runs)])
    for name in [*(name for name in FIRST_FACTS if name in names), *sorted(names - set(FIRST_FACTS))]:
        table.add([name, *(run.fact(name) for run in runs)])
    return table


def _time_cells(row: Row, clock: str) -> list[str]:
    timing = row.clocks.get(clock)
    if not timing:
        return [""] * 3
    spread = f"{timing.spread:.1%}" if len(timing.samples) > 1 else ""
    return [units.seconds(timing.median), spread, units.rate(row.rate(clock), row.unit)]


def _row_table(cases: list[Case]) -> Table:
    times = [heading for clock in (KERNEL, RUN) for heading in (f">{CLOCKS[clock]}", ">spread", ">rate")]
    table = Table(["case", "variant", "run", "status", *times, "remarks"])
    for case in cases:
        for tag, row in case.entries:
            remarks = "; ".join(filter(None, [row.reason * row.broken, *row.flags, row.overlap]))
            cells = [*_time_cells(row, KERNEL), *(_time_cells(row, RUN) if RUN in case.clocks else [""] * 3)]
            table.add([case.name, row.variant, tag, row.status, *cells, remarks], alert=row.broken)
    return table


def _profile_table(profiles: list[Profile]) -> Table:
    table = Table([">HD", *(f">{profile.name}" for profile in profiles)])
    lengths = [
        {limit.hd: f"{'' if limit.exact else 'at least '}{limit.data_bits:,}" for limit in profile.limits}
        for profile in profiles
    ]
    for hd in sorted({hd for each in lengths for hd in each}):
        table.add([str(hd), *(each.get(hd, "") for each in lengths)])
    return table


def _sections(sources: Sources, pictures: list[Picture]) -> list[tuple[str, str]]:
    """The title and the HTML of each."""
    runs, sections = sources.runs, []
    if runs:
        overview = _images(picture for picture in pictures if picture[0].kind == "speedup")
        notes = _paragraphs(summary.table_notes(runs), "note")
        sections.append(("Summary", overview + summary.summary_table(runs).html() + notes))
    for benchmark, cases in group(cases_of(runs), lambda case: case.benchmark).items():
        figures = _images(picture for picture in pictures if picture[0].benchmark == benchmark)
        rows = f"<details open><summary>Every row</summary>{_row_table(cases).html()}</details>"
        sections.append((benchmark, figures + rows))
    if sources.profiles:
        figure = _images(picture for picture in pictures if picture[0].kind == "distance")
        caption = _paragraphs(["The longest data word, in bits, at each Hamming distance:"], "note")
        sections.append(("Polynomials", figure + caption + _profile_table(sources.profiles).html()))
    if runs:
        sections.append(("Machine", f'<div id="machine">{_machine_table(runs).html()}</div>'))
    return sections


def _opening(runs: list[Run]) -> str:
    verdict = summary.verdict(runs)
    return (
        _paragraphs((run.description for run in runs), "note")
        + _paragraphs([verdict], "verdict" if verdict.startswith("PASSED") else "verdict alert")
        + _paragraphs(summary.problems(runs), "alert")
        + _paragraphs(summary.skips(runs), "note")
    )


def report_page(sources: Sources, pictures: list[Picture]) -> str:
    title = html.escape("Laurentia: " + (", ".join(run.name for run in sources.runs) or "CRC polynomials"))
    sections = [(html.escape(name), body) for name, body in _sections(sources, pictures)]
    links = "".join(f'<a href="#s{index}">{name}</a>' for index, (name, _) in enumerate(sections))
    bodies = "".join(
        f'<h2 id="s{index}">{name}</h2>\n{body}\n' for index, (name, body) in enumerate(sections)
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{title}</title>
<style>{STYLE}</style>
</head>
<body>
<h1>{title}</h1>
{_opening(sources.runs) if sources.runs else ""}<nav>{links}</nav>
{bodies}</body>
</html>
"""

"""The command line of compare.py, and its report."""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path

from . import units
from .cases import group
from .command import EXIT_FAILED_CHECK, EXIT_OK, InputError, Parser, show
from .matching import FASTER, SAME, SLOWER, Comparison, compare
from .model import CLOCKS, Report, Row, Run
from .sources import load_runs, select
from .summary import problem
from .tables import Table, document

MOST_NAMED = 12


def _percentage(text: str) -> float:
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = -1
    if not 0 <= value <= 1e6:
        raise argparse.ArgumentTypeError(f'"{text}" is not a percentage such as 5 or 12.5%')
    return value / 100


def _options() -> argparse.Namespace:
    parser = Parser(
        "Says which rows of NEW are slower or faster than in OLD. Each is a results folder, a\n"
        "result file, or a folder of repeated runs. The exit status is 1 if a row is slower or\n"
        "no longer verified, 2 if the two cannot be compared, and otherwise 0.",
        """data/reference results/mine
           results/before results/after --threshold 10 --format markdown
           results/accepted results/today --variant gpu,link --clock run_s""",
    )
    parser.add_argument("old", type=Path, metavar="OLD")
    parser.add_argument("new", type=Path, metavar="NEW")
    parser.add_argument(
        "--threshold",
        type=_percentage,
        default=0.05,
        metavar="PERCENT",
        help="the least change that counts (default: 5)",
    )
    parser.add_list("--clock", f"any of {', '.join(CLOCKS)} (default: the first two)", known=CLOCKS)
    parser.add_selection()
    parser.add_argument("--all", action="store_true", help="list every row, not only those that changed")
    parser.add_argument("--format", choices=("text", "markdown"), default="text")
    return parser.parse_args()


def _keep_common_presets(old: list[Run], new: list[Run]) -> list[str]:
    """A side may hold a sweep beside the preset that both ran. Returns a line on each preset set aside."""

    def preset(report: Report) -> str:
        return str(report.environment.get("preset", ""))

    sides = {"OLD": old, "NEW": new}
    held = {name: {preset(each) for run in runs for each in run.reports} for name, runs in sides.items()}
    common = held["OLD"] & held["NEW"]
    if not common:
        return []
    for run in old + new:
        run.reports = [report for report in run.reports if preset(report) in common]
    return [f"Only in {side}: the {name} preset" for side in sides for name in sorted(held[side] - common)]


def _pairs(old: list[Run], new: list[Run]) -> list[tuple[list[Run], list[Run]]]:
    """Runs on one GPU are repeats. Each GPU of NEW is compared on its own, so that none hides a slow one."""
    before, after = (group(side, lambda run: run.machine) for side in (old, new))
    if len(before) == 1:
        return [(old, runs) for runs in after.values()]
    if unmatched := [machine for machine in after if machine not in before]:
        raise InputError(f"OLD holds runs of several machines, but none of {unmatched[0]}: name one run")
    return [(before[machine], runs) for machine, runs in after.items()]


def _heading(result: Comparison) -> list[str]:
    lines = []
    for side, runs in (("OLD", result.old), ("NEW", result.new)):
        others = f" and {units.counted(len(runs) - 1, 'repeat')}" if len(runs) > 1 else ""
        lines.append(f"{side} {runs[0].name}{others}: {runs[0].description}")
    if any(result.old[0].fact(name) != result.new[0].fact(name) for name in ("gpu", "cpu", "threads")):
        lines.append("These are different machines: a change may be the hardware's.")
    return lines


def _percent(factor: float) -> str:
    return f"{factor - 1:+.1%}" if factor < 2 else units.times(factor)


def _changes(result: Comparison, every: bool) -> Table:
    table = Table(["benchmark", "case", "variant", "clock", ">old", ">new", ">time", ">noise", "outcome"])
    for finding in sorted(result.findings, key=lambda each: (SLOWER, FASTER, SAME).index(each.outcome)):
        row, change = finding.row, finding.change
        if every or finding.outcome != SAME:
            times = [units.seconds(change.old_s), units.seconds(change.new_s), _percent(change.factor)]
            noise = _percent(change.noise).lstrip("+")
            table.add(
                [row.benchmark, row.case, row.variant, CLOCKS[finding.clock], *times, noise, finding.outcome]
            )
    return table


def _listing(title: str, rows: list[Row], twins: list[Row], every: bool) -> list[str]:
    """One line per case. Parameters are shown where the other side has a case of that name too."""
    ambiguous = {(row.benchmark, row.case) for row in twins}
    lines = []
    for (benchmark, case, parameters), same in group(
        rows, lambda r: (r.benchmark, r.case, r.parameters)
    ).items():
        values = ", ".join(f"{name}={value}" for name, value in parameters if (benchmark, case) in ambiguous)
        variants = ", ".join(row.variant for row in same)
        lines.append(f"{title}: {benchmark} {case}{f' ({values})' if values else ''}: {variants}")
    if every or len(lines) <= MOST_NAMED:
        return lines
    return [*lines[:MOST_NAMED], f"{title}: {len(lines) - MOST_NAMED} more cases; --all lists them"]


def _lost(result: Comparison, every: bool) -> list[str]:
    lines = []
    for why, same in group(result.lost, lambda lost: lost[1]).items():
        lines.append(f"{units.counted(len(same), 'row')} NO LONGER VERIFIED ({why})")
        lines += _listing("Lost", [row for row, _ in same], [], every)
    return lines


def _drift(result: Comparison, threshold: float) -> list[str]:
    return [
        f"{kind} scatter both ways between these runs: only a change beyond {_percent(drift)} counts."
        for kind, drift in result.drift.items()
        if drift > 1 + threshold
    ]


def _verdict(result: Comparison, threshold: float) -> str:
    counts = Counter(finding.outcome for finding in result.findings)
    lost = f"; {units.counted(len(result.lost), 'row')} no longer verified" if result.lost else ""
    return (
        f"{'FAILED' if result.failed else 'PASSED'}: of {units.counted(len(result.findings), 'timing')}, "
        f"{counts[SLOWER]} slower and {counts[FASTER]} faster "
        f"by more than the noise and {100 * threshold:g}%{lost}"
    )


def _report(result: Comparison, set_aside: list[str], options: argparse.Namespace) -> list[Table | list[str]]:
    every = options.all
    return [
        _heading(result),
        _changes(result, every),
        _lost(result, every),
        [f"Not verified on either side: {problem('', row)}" for row in result.broken],
        _listing("Newly verified", result.gained, [], every),
        _listing("Only in OLD", result.only_old, result.only_new, every),
        _listing("Only in NEW", result.only_new, result.only_old, every),
        set_aside,
        _drift(result, options.threshold),
        [_verdict(result, options.threshold)],
    ]


def main() -> int:
    options = _options()
    old, new = load_runs([options.old]), load_runs([options.new])
    select(old + new, options)
    set_aside = _keep_common_presets(old, new)
    results = [compare(*pair, options.clock, options.threshold) for pair in _pairs(old, new)]
    for result in results:
        if not result.findings and not result.lost:
            why = "none is timed in both" if result.common else "are they of the same preset?"
            raise InputError(f"{options.old} and {options.new} have no rows in common to compare: {why}")
    parts = [part for result in results for part in _report(result, set_aside, options)]
    show(document(parts, options.format))
    return EXIT_FAILED_CHECK if any(result.failed for result in results) else EXIT_OK

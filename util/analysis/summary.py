"""A run in brief: one line per case, what went wrong or was left out, and the verdict."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from . import units
from .cases import Case, cases_of, group
from .command import EXIT_FAILED_CHECK, EXIT_OK, Parser, show
from .model import CLOCKS, KERNEL, RUN, STATUSES, Row, Run
from .sources import load_runs, tag
from .tables import Table, document


def _lead(case: Case) -> Row | None:
    """The row that speaks for a case: the tuned GPU path, else the tuned CPU path, else the top rung."""
    rows = [row for _, row in case.drawn if row.status == "verified"]
    tuned = [row for row in rows if row.role == "tuned"]
    ranked = [row for row in tuned if row.backend == "gpu"] + tuned + rows[::-1]
    return ranked[0] if ranked else None


def _speed_cells(case: Case, lead: Row) -> list[str]:
    clock = KERNEL if KERNEL in lead.clocks and case.clocks != [RUN] else RUN

    def against(role: str, backend: str) -> str:
        other = case.fastest(clock, role, backend)
        if other is None or other is lead:
            return ""
        ratio = lead.rate(clock) / other.rate(clock)
        if role == "ceiling":
            return f"{ratio:.0%}"
        return units.times(ratio) + (f" {other.variant}" if role == "peer" else "")

    over_cpu = case.gpu_over_cpu()
    return [
        lead.variant,
        "kernel" if clock == KERNEL else CLOCKS[clock],
        units.seconds(lead.clocks[clock].median) + ("*" if lead.flags else " "),
        units.rate(lead.rate(clock), lead.unit),
        against("baseline", ""),
        against("peer", lead.backend),
        against("ceiling", lead.backend),
        units.times(over_cpu) if over_cpu else "",
    ]


def summary_table(runs: list[Run]) -> Table:
    speed = ["variant", "clock", ">time ", ">rate", ">vs baseline", "vs peer", ">of ceiling", ">GPU/CPU"]
    table = Table(["run", "benchmark", "case", "check", *speed])
    for run in runs:
        for case in cases_of([run]):
            statuses = {row.status for _, row in case.entries}
            worst = next((status for status in ("wrong", "failed") if status in statuses), "")
            lead = _lead(case)
            check = worst.upper() or ("ok" if "verified" in statuses else "skipped")
            cells = _speed_cells(case, lead) if lead else [""] * len(speed)
            table.add([run.tag, case.benchmark, case.name, check, *cells], alert=bool(worst))
        for benchmark in run.unfinished:
            table.add([run.tag, benchmark, "", "UNFINISHED", *[""] * len(speed)], alert=True)
    return table


def table_notes(runs: list[Run]) -> list[str]:
    cases = [case for run in runs for case in cases_of([run])]
    flags = sorted({flag for case in cases if (lead := _lead(case)) for flag in lead.flags})
    notes = [f"* flagged as {' or '.join(flags)}."] if flags else []
    if any(case.gpu_over_cpu() for case in cases):
        notes.append(
            "GPU/CPU is the speed-up end to end, copies included. Other ratios use their line's clock."
        )
    return notes


def _tagged(run_tag: str, text: str) -> str:
    return f"{run_tag}: {text}" if run_tag else text


def problem(run_tag: str, row: Row) -> str:
    return _tagged(run_tag, f"{row.benchmark} {row.case}, {row.variant}: {row.status}: {row.reason}").rstrip(
        ": "
    )


def problems(runs: list[Run]) -> list[str]:
    lines = []
    for run in runs:
        lines += [_tagged(run.tag, f"{name} is unfinished: {why}") for name, why in run.unfinished.items()]
        lines += [problem(run.tag, row) for row in run.rows if row.broken]
    return lines


def skips(runs: list[Run]) -> list[str]:
    """Each reason once."""
    skipped = (row for run in runs for row in run.rows if row.status == "skipped")
    return [
        f"Skipped {units.counted(len(rows), 'row')}: {reason or 'no reason given'}"
        for reason, rows in group(skipped, lambda row: row.reason).items()
    ]


def verdict(runs: list[Run]) -> str:
    counts = Counter(row.status for run in runs for row in run.rows)
    parts = [f"{counts[status]} {status}" for status in STATUSES if counts[status] and status != "ceiling"]
    if unfinished := sum(len(run.unfinished) for run in runs):
        parts.append(f"{units.counted(unfinished, 'benchmark')} unfinished")
    word = "FAILED" if problems(runs) else "PASSED" if counts["verified"] else "NOTHING CHECKED"
    return f"{word}: {', '.join(parts) or 'no rows'}"


def main() -> int:
    parser = Parser(
        "Prints a run's summary table. The exit status is 1 if a row is wrong or failed,\n"
        "or a benchmark is unfinished.",
        """data/reference
           results/mine --format markdown""",
    )
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULTS", help="result folders or files")
    parser.add_argument("--format", choices=("text", "markdown"), default="text")
    options = parser.parse_args()
    runs = load_runs(options.results)
    tag(runs)
    show(
        document(
            [
                [run.description for run in runs],
                summary_table(runs),
                table_notes(runs),
                [*skips(runs), *problems(runs), verdict(runs)],
            ],
            options.format,
        )
    )
    return EXIT_FAILED_CHECK if problems(runs) else EXIT_OK

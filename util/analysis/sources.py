"""Finds the runs and the profiles that the paths of a command line stand for."""

from __future__ import annotations

import argparse
import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from .command import InputError
from .model import Profile, Report, Run
from .reading import read_bytes, read_file
from .units import printable

UNFINISHED = ".unfinished"  # run_all.sh leaves BENCHMARK.unfinished, with the reason, in place of a result


@dataclass
class Sources:
    runs: list[Run] = field(default_factory=list)
    profiles: list[Profile] = field(default_factory=list)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from None


def _result_files(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if path.suffix.lower() in (".json", UNFINISHED)]


def _name(path: Path) -> str:
    return printable(Path(os.path.abspath(path)).name)


def _add_folder(sources: Sources, folder: Path) -> None:
    run = Run(_name(folder), [])
    for path in _result_files(folder):
        if path.suffix == UNFINISHED:
            reason = read_bytes(path).decode(errors="replace").strip()
            run.unfinished[printable(path.stem)] = printable(reason) or "did not finish"
        elif isinstance(content := read_file(path), Report):
            run.reports.append(content)
        elif content:
            sources.profiles.append(content)
    if run.reports or run.unfinished:
        sources.runs.append(run)


def _add_file(sources: Sources, path: Path, gathered: dict[Path, Run]) -> None:
    """Files of one folder make one run, as long as each is of another benchmark."""
    content = read_file(path)
    if isinstance(content, Profile):
        sources.profiles.append(content)
    elif content:
        run = gathered.get(path.parent)
        if run and all(report.benchmark != content.benchmark for report in run.reports):
            run.reports.append(content)
            run.name = _name(path.parent)
        else:
            gathered[path.parent] = Run(printable(f"{_name(path.parent)}/{path.name}"), [content])
            sources.runs.append(gathered[path.parent])


def load(paths: list[Path]) -> Sources:
    """A folder with no results of its own stands for its subfolders, one run each."""
    sources = Sources()
    gathered: dict[Path, Run] = {}
    for path in paths:
        if not os.path.isdir(path):
            _add_file(sources, path, gathered)
            continue
        folders = [path] if _result_files(path) else [each for each in _entries(path) if each.is_dir()]
        if not any(map(_result_files, folders)):
            raise InputError(f"{path} holds no result files (*.json)")
        for folder in folders:
            _add_folder(sources, folder)
    if not sources.runs and not sources.profiles:
        raise InputError(f"{paths[0]} is a trace, not a result file: open it in Perfetto")
    return sources


def load_runs(paths: list[Path]) -> list[Run]:
    runs = load(paths).runs
    if not runs:
        raise InputError(f"{paths[0]} holds no benchmark results")
    return runs


def tag(runs: list[Run]) -> None:
    """Gives each of several runs a letter."""
    for index, run in enumerate(runs if len(runs) > 1 else []):
        run.tag = chr(ord("A") + index % 26) + str(index // 26 or "")


def select(runs: list[Run], options: argparse.Namespace) -> bool:
    """Keeps the rows that --benchmark, --case and --variant ask for. Returns whether any was given."""
    wanted = {what: names for what in ("benchmark", "case", "variant") if (names := getattr(options, what))}
    for what, names in wanted.items():
        known = {getattr(row, what) for run in runs for row in run.rows}
        if missing := [name for name in names if name not in known]:
            raise InputError(f'no {what} is called "{missing[0]}"; there are: {", ".join(sorted(known))}')
        for run in runs:
            run.reports = [
                replace(report, rows=[row for row in report.rows if getattr(row, what) in names])
                for report in run.reports
            ]
            if what == "benchmark":
                run.unfinished = {name: why for name, why in run.unfinished.items() if name in names}
    return bool(wanted)

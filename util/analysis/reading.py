"""Turns one JSON file into a report or a profile, or says in one line what is wrong with it."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from .command import InputError
from .model import CLOCKS, KERNEL, RUN, STATUSES, Limit, Profile, Report, Row, Span, Timing, Value
from .units import printable

SCHEMA = 1
LARGEST_FILE = 256 << 20
LARGEST_NUMBER, SMALLEST_NUMBER = 1e30, 1e-30  # so that every ratio of two is finite


def _is_number(value: object) -> bool:
    return (
        isinstance(value, (int, float))
        and not isinstance(value, bool)
        and (value == 0 or SMALLEST_NUMBER <= value <= LARGEST_NUMBER)
    )


def _is_text(value: object) -> bool:
    return isinstance(value, str)


class Fields:
    """A JSON object whose fields are checked as they are taken. A field with no default is required."""

    def __init__(self, data: object, place: str) -> None:
        if not isinstance(data, dict):
            raise InputError(f"{place} is not a JSON object")
        self.data: dict[str, Any] = data
        self.place = place

    def _take(self, name: str, default: object, valid: bool, expected: str) -> Any:
        value = self.data.get(name)
        if value is None and default is None:
            raise InputError(f'{self.place} has no "{name}"')
        if value is not None and not valid:
            raise InputError(f'{self.place}: "{name}" is not {expected}')
        return default if value is None else value

    def text(self, name: str, default: str | None = None) -> str:
        return printable(self._take(name, default, _is_text(self.data.get(name)), "text"))

    def number(self, name: str, default: float | None = None) -> float:
        valid = _is_number(self.data.get(name))
        value: float = self._take(name, default, valid, "a number from 0 to 1e30")
        return value

    def flag(self, name: str, default: bool) -> bool:
        return bool(self._take(name, default, isinstance(self.data.get(name), bool), "true or false"))

    def array(self, name: str, default: list[Any] | None = None) -> list[Any]:
        return list(self._take(name, default, isinstance(self.data.get(name), list), "a list"))

    def objects(self, name: str, default: list[Any] | None = None) -> list[Fields]:
        items = self.array(name, default)
        return [Fields(item, f"{self.place}, {name}[{index}]") for index, item in enumerate(items)]

    def object(self, name: str) -> Fields:
        value = self.data.get(name)
        return Fields({} if value is None else value, f"{self.place}, {name}")

    def values(self) -> dict[str, Value]:
        return {
            printable(name): value if _is_number(value) else printable(str(value))
            for name, value in self.data.items()
        }


def _timing(fields: Fields) -> Timing:
    samples = fields.array("samples", [])
    if not all(map(_is_number, samples)):
        raise InputError(f"{fields.place}: a sample is not a number of seconds")
    median = fields.number("median")
    return Timing(median, fields.number("min", median) or median, fields.number("spread", 0), tuple(samples))


def _span(fields: Fields) -> Span:
    # The host's clock and the GPU's may disagree about time zero by a little.
    times = {name: abs(value) for name, value in fields.data.items() if isinstance(value, float)}
    fields = Fields({**fields.data, **times}, fields.place)
    lane = int(fields.number("lane"))
    return Span(fields.text("activity"), lane, fields.number("start_s"), fields.number("end_s"))


def _with_times(row: Row, fields: Fields) -> Row:
    clocks = {clock: _timing(fields.object(clock)) for clock in CLOCKS if fields.data.get(clock)}
    if not clocks:
        raise InputError(f"{fields.place} is {row.status} but has no times")
    bounded = KERNEL if KERNEL in clocks else RUN
    clocks = {clock: timing for clock, timing in clocks.items() if timing.median > 0}
    if row.status == "ceiling":
        return replace(row, clocks={clock: clocks[clock] for clock in clocks if clock == bounded})
    stages, overlap = fields.object("stages_s"), fields.object("overlap")
    return replace(
        row,
        clocks=clocks,
        stages={printable(name): stages.number(name) for name in stages.data},
        overlap=f"{overlap.number('share'):.0%} overlapped, bound by {overlap.text('bound')}"
        if overlap.data
        else "",
        timeline=tuple(map(_span, fields.objects("timeline", []))),
        timeline_complete=fields.flag("timeline_complete", True),
    )


def _row(benchmark: str, fields: Fields) -> Row:
    status, variant, unit = fields.text("status"), fields.text("variant"), fields.text("unit", "B")
    if status not in STATUSES:
        raise InputError(f'{fields.place}: "{status}" is not a status ({", ".join(STATUSES)})')
    work = fields.number("bytes" if unit == "B" else "items", 0)
    usual_role = {"baseline": "baseline", "gpu": "tuned", "cpu": "tuned"}.get(variant, "rung")
    row = Row(
        benchmark=benchmark,
        case=fields.text("case"),
        variant=variant,
        status=status,
        role=fields.text("role", "ceiling" if status == "ceiling" else usual_role),
        backend=fields.text("backend", "cpu" if variant == "cpu" else "gpu"),
        work=work or 1,  # an empty input still has a speed
        unit=unit if work else "runs",
        parameters=tuple(sorted(fields.object("parameters").values().items())),
        series=fields.text("series", ""),
        reason=fields.text("reason", ""),
        flags=tuple(printable(str(flag)) for flag in fields.array("flags", [])),
    )
    return _with_times(row, fields) if row.timed else row


def _profile(fields: Fields) -> Profile:
    limits = [
        Limit(int(entry.number("hd")), int(entry.number("data_bits", 0)), entry.flag("exact", True))
        for entry in fields.objects("profile")
    ]
    koopman = fields.text("koopman", "")
    return Profile(fields.text("name", koopman), koopman, sorted(limits, key=lambda limit: limit.hd))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1) if path.stat().st_size <= LARGEST_FILE else None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if data is None or len(data) > LARGEST_FILE:
        raise InputError(f"{path} is too large for a result file: the limit is {LARGEST_FILE >> 20} MiB")
    return data


def read_file(path: Path) -> Report | Profile | None:
    """Returns nothing for a trace, which people keep beside their results."""
    try:
        fields = Fields(json.loads(read_bytes(path)), str(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: damaged, or not a JSON result file ({error.msg})") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: damaged, or not a JSON result file") from None
    if "traceEvents" in fields.data:
        return None
    if "schema" not in fields.data:
        raise InputError(f'{path} is not a result file: it has no "schema"')
    if (schema := fields.number("schema")) > SCHEMA:
        raise InputError(
            f"{path} has schema {schema}, and this release reads up to {SCHEMA}: use a newer one"
        )
    kind = fields.text("kind", "")
    if kind == "profile":
        return _profile(fields)
    if kind:
        raise InputError(f'{path} holds the answer of "{kind}", not benchmark results or a profile')
    benchmark = fields.text("benchmark")
    rows = [_row(benchmark, row) for row in fields.objects("results")]
    return Report(benchmark, fields.object("environment").values(), rows)

"""Made-up results, and a way to run the scripts, for the other Python tests."""

from __future__ import annotations

import contextlib
import io
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

UTIL = Path(__file__).resolve().parent
AWKWARD = "<b>$x_1$,=1+1.bin"
MACHINE = {"gpu": "Test GPU", "cpu": "Test CPU", "threads": 8, "driver": "1.0", "commit": "abc1234"}
ROLES = {"baseline": "baseline", "gpu": "tuned", "cpu": "tuned", "cub": "peer", "read": "ceiling"}

Json = dict[str, Any]


def timing(median: float, jitter: float = 0.002, count: int = 11) -> Json:
    """Its samples are uniform within `jitter` of the median."""
    offsets = [2 * index / (count - 1) - 1 for index in range(count)] if count > 1 else [0]
    samples = [median * (1 + jitter * offset) for offset in offsets]
    random.Random(1).shuffle(samples)
    spread = jitter / 2 if count > 1 else 0
    return {"median": statistics.median(samples), "min": min(samples), "spread": spread, "samples": samples}


def row(variant: str, kernel_s: float, case: str = "big", copy_s: float = 0.01, **fields: Any) -> Json:
    sampling = {name: fields.pop(name) for name in ("jitter", "count") if name in fields}
    role = ROLES.get(variant, "rung")
    stages = {"kernel": kernel_s}
    if variant != "cpu":
        stages.update(alloc=1e-3, copy_in=0.7 * copy_s, copy_out=0.3 * copy_s, free=5e-4)
    run_s = kernel_s + (0 if variant == "cpu" else copy_s)
    return {
        "case": case,
        "variant": variant,
        "status": "ceiling" if role == "ceiling" else "verified",
        "role": role,
        "backend": "cpu" if variant == "cpu" else "gpu",
        "bytes": 1 << 30,
        "items": 1 << 20,
        "unit": "B",
        "parameters": {"n": 1 << 20},
        "kernel_s": timing(kernel_s, **sampling),
        "run_s": timing(run_s, **sampling),
        "total_s": timing(sum(stages.values()), **sampling),
        "stages_s": stages,
        **fields,
    }


def untimed(variant: str, status: str, reason: str, case: str = "big") -> Json:
    whole = row(variant, 1, case, status=status, reason=reason)
    return {name: value for name, value in whole.items() if not name.endswith("_s")}


def overlapped(variant: str, run_s: float, streams: int = 4, **fields: Any) -> Json:
    step = run_s / 18
    timeline = [
        {"activity": activity, "lane": chunk % streams, "start_s": start * step, "end_s": end * step}
        for chunk in range(16)
        for activity, start, end in (
            ("copy_in", chunk, chunk + 1),
            ("kernel", chunk + 1, chunk + 1.1),
            ("copy_out", chunk + 1.1, chunk + 1.7),
        )
    ]
    stages, overlap = {"alloc": 1e-3, "pipeline": run_s}, {"share": 0.6, "bound": "copy in"}
    whole = row(variant, run_s, copy_s=0, stages_s=stages, timeline=timeline, overlap=overlap, **fields)
    del whole["kernel_s"]
    return whole


def ladder(case: str = "big", **fields: Any) -> list[Json]:
    speeds = {"baseline": 0.02, "gpu": 5e-4, "cpu": 0.021, "cub": 1e-3, "read": 4e-4}
    return [row(variant, seconds, case, **fields) for variant, seconds in speeds.items()]


def sweep() -> list[Json]:
    """End to end, the CPU takes 1 ns a byte, and the GPU 0.1 ns a byte plus 1 ms: they cross at 1.11 MB."""
    return [
        row(variant, seconds, f"size-{size}", 1e-3, bytes=size, series="sizes", parameters={"n": size})
        for size in (4**power for power in range(6, 15))
        for variant, seconds in (("gpu", 1e-10 * size), ("cpu", 1e-9 * size))
    ]


def grid() -> list[Json]:
    return [
        overlapped(
            variant,
            0.02 * (1 + 1 / streams + 2**16 / segment),
            streams,
            case=f"grid-{streams}-{segment}",
            parameters={"n": 1 << 23, "memory": "pinned", "streams": streams, "segment": segment},
        )
        for streams in (1, 2, 4)
        for segment in (1 << 14, 1 << 20)
        for variant in ("depth-first", "by-role")
    ]


def profile(name: str, lengths: list[int], exact_from: int = 0) -> Json:
    """The lengths are for HD 3 and up; the first `exact_from` are lower bounds."""
    limits = [{"hd": 3 + i, "data_bits": bits, "exact": i >= exact_from} for i, bits in enumerate(lengths)]
    return {
        "schema": 1,
        "kind": "profile",
        "name": name,
        "width": 32,
        "koopman": "0x82608edb",
        "profile": limits,
    }


def report(rows: list[Json], benchmark: str = "demo", **environment: Any) -> Json:
    return {"schema": 1, "benchmark": benchmark, "environment": {**MACHINE, **environment}, "results": rows}


class ScratchTest(unittest.TestCase):
    """Gives each test a folder of its own, with a space in its name."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="laurentia test ")
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name).resolve()

    def write(self, name: str, content: Json | str | bytes) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def folder(self, name: str, rows: list[Json], benchmark: str = "demo", **environment: Any) -> Path:
        return self.write(f"{name}/{benchmark}.json", report(rows, benchmark, **environment)).parent

    def call(self, main: Callable[[], int], *arguments: object) -> tuple[int, str]:
        """Runs a script's main function in this process. Returns its status and its output."""
        output = io.BytesIO()
        with contextlib.ExitStack() as patches:
            patches.enter_context(mock.patch.object(sys, "argv", ["script", *map(str, arguments)]))
            patches.enter_context(mock.patch.object(os, "write", lambda _, data: output.write(data)))
            return main(), output.getvalue().decode()

    def script(self, name: str, *arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, str(UTIL / name), *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "cwd": self.scratch, **options}
        return subprocess.run(command, stderr=subprocess.PIPE, text=True, timeout=120, **options)

    def assert_refused(self, done: subprocess.CompletedProcess[str], status: int, cause: str) -> None:
        self.assertEqual((done.returncode, done.stderr.count("\n")), (status, 1), done.stderr)
        self.assertIn(cause, done.stderr)

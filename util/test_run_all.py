"""run_all.sh, installed in a scratch folder with stand-ins for the programs, and with the real ones."""

import contextlib
import csv
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from test_fixtures import UTIL, ScratchTest, report, row, untimed

ROOT = UTIL.parent
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name != "LAURENTIA_BIN"},
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
}

# Answers as a benchmark program does. It copies NAME.json from beside itself, after the lines in {action}.
PROGRAM = r"""#!/usr/bin/env bash
name=${{0##*/}} here=${{0%/*}}/.. arguments=$*
while (($#)); do
  case $1 in
    --list) [[ $arguments != *"--threads x"* ]] || {{ echo "$name: x is no number" >&2 && exit 2; }}; exit ;;
    --list-devices) cat "$here/devices" 2>/dev/null || {{ echo "$name: no usable GPU" >&2 && exit 3; }}
      exit ;;
    --json) json=$2 ;;
    --csv) csv=$2 ;;
  esac
  shift
done
echo "$name $arguments" >>"$here/calls"
echo "$name: skipping the GPU variants: no driver" >&2
echo "big: 1 GiB, checked against reference"
status=0
{action}
cp "$here/$name.json" "$json" && printf 'benchmark\n%s\n' "$name" >"$csv" && exit $status
"""


class StandIns(ScratchTest):
    def setUp(self):
        super().setUp()
        self.share = self.scratch / "share"
        self.add_program("alpha")
        self.add_program("beta")
        shutil.copy(ROOT / "run_all.sh", self.share)
        shutil.copy(ROOT / "VERSION", self.share)
        (self.share / "util").symlink_to(UTIL)
        self.command = self.scratch / "laurentia-run"
        self.command.symlink_to("share/run_all.sh")
        self.out = self.scratch / "my results"

    def add_program(self, name, action="", rows=None):
        rows = rows or [row("cpu", 1), untimed("gpu", "skipped", "no driver")]
        self.write(f"share/{name}.json", report(rows, name))
        self.write(f"share/bin/{name}", PROGRAM.format(action=action)).chmod(0o755)

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": ENVIRONMENT, **options}
        return subprocess.Popen(
            [self.command, "--no-plots", *arguments], cwd=self.scratch, text=True, **options
        )

    def run_all(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            output = process.communicate(timeout=60)
        return subprocess.CompletedProcess(arguments, process.returncode, *output)

    def files(self):
        return sorted(os.listdir(self.out))

    def test_a_run_leaves_results_one_table_and_one_reason(self):
        done = self.run_all("--out", self.out, "--preset=tiny", "--seed", "7")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(self.files(), ["alpha.json", "alpha.log", "beta.json", "beta.log", "results.csv"])
        self.assertEqual((self.out / "results.csv").read_text(), "benchmark\nalpha\nbeta\n")
        self.assertEqual(done.stdout.count("no driver"), 1)
        self.assertIn("[2/2] beta . ok", done.stdout)
        self.assertTrue(done.stdout.endswith("PASSED: 2 verified, 2 skipped\n"))
        self.assertIn("beta --preset tiny --seed 7 --json", (self.share / "calls").read_text())

    def test_no_run_replaces_an_earlier_one(self):
        for _ in range(3):
            self.assertEqual(self.run_all("alpha").returncode, 0)
        self.assertEqual(len(list(self.scratch.glob("results/*/alpha.json"))), 3)
        earlier = self.write("my results/alpha.json", "earlier")
        self.assert_refused(self.run_all("--out", self.out), 2, "already holds alpha.json")
        self.assertEqual((self.files(), earlier.read_text()), (["alpha.json"], "earlier"))

    def test_the_run_goes_on_past_a_failure_and_then_reports_it(self):
        wrong = [untimed("gpu", "wrong", "item 3")]
        for action, rows, status, words in (
            ("status=1", wrong, 1, "gpu: wrong: item 3"),
            ("kill -KILL $$", None, 3, "alpha is unfinished: killed by SIGKILL"),
            ('echo "alpha: out of memory" >&2; exit 3', None, 3, 'exit status 3, after "out of memory"'),
            ("exit 0", None, 3, "alpha is unfinished"),
        ):
            with self.subTest(action):
                shutil.rmtree(self.out, ignore_errors=True)
                self.add_program("alpha", action, rows)
                done = self.run_all("--out", self.out)
                self.assertEqual(done.returncode, status)
                self.assertIn(words, done.stdout)
                self.assertRegex(done.stdout, r"\nbeta +big +ok(.|\n)*\nFAILED")

    def test_each_gpu_gets_a_folder(self):
        self.write("share/devices", "0\tFirst GPU\n1\tSecond GPU\n")
        self.assertEqual(self.run_all("--device", "all", "--sweep", "--out", self.out, "beta/").returncode, 0)
        self.assertEqual(self.files(), ["gpu0", "gpu1"])
        calls = [line.split(" --json")[0] for line in (self.share / "calls").read_text().splitlines()]
        self.assertEqual(calls, [f"beta --preset sweep --device {device}" for device in (0, 1)])
        self.assert_refused(self.run_all("--device", "2"), 2, "no such device: 2 (this machine has 2")

    def test_bad_usage_is_refused_before_anything_is_written(self):
        for arguments, status, cause in (
            (["--fast"], 2, "unknown option --fast"),
            (["gamma"], 2, 'no benchmark is called "gamma"; there are: alpha beta'),
            (["--preset", "huge"], 2, 'no preset is called "huge"'),
            (["--preset", "full", "--sweep"], 2, "not both"),
            (["--out"], 2, "--out needs a value"),
            (["--device", "-1"], 2, "--device takes a number"),
            (["--threads", "x"], 2, "x is no number"),
            (["--out", "share/VERSION/below"], 2, "cannot create"),
            (["--require-gpu"], 3, "no usable GPU"),
            (["--device", "all"], 3, "no usable GPU"),
        ):
            self.assert_refused(self.run_all(*arguments), status, cause)
        self.assertEqual(sorted(os.listdir(self.scratch)), ["laurentia-run", "share"])

    def test_a_checkout_finds_its_benchmarks_by_their_wrappers(self):
        self.write("share/alpha/wrapper.cpp", "")
        self.assert_refused(self.run_all(), 2, f"not built: alpha (looked in {self.share}/build/bin)")
        self.assertEqual(self.run_all(env={**ENVIRONMENT, "LAURENTIA_BIN": "share/bin"}).returncode, 0)
        self.assertEqual([path.name for path in self.share.glob("results/*/*.json")], ["alpha.json"])

    def test_a_signal_stops_the_program_and_leaves_a_run_that_says_so(self):
        self.add_program(
            "beta", 'echo $$ >"$here/pid.tmp" && mv "$here/pid.tmp" "$here/pid" && exec sleep 60'
        )
        pid = self.share / "pid"
        for number, send in ((signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill)):
            shutil.rmtree(self.out, ignore_errors=True)
            pid.unlink(missing_ok=True)
            heed = {
                "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                "start_new_session": True,
            }
            with self.start("--out", self.out, **heed) as process:
                while not pid.exists() and process.poll() is None:
                    time.sleep(0.01)
                send(process.pid, number)
                self.assertIn("stopped", process.communicate(timeout=20)[1])
            self.assertEqual(process.returncode, -number)
            self.assertEqual(self.files(), ["alpha.json", "alpha.log", "beta.unfinished"])
            with contextlib.suppress(FileNotFoundError):  # else it is dead, but not yet reaped
                self.assertIn(") Z", Path(f"/proc/{pid.read_text().strip()}/stat").read_text())
            self.assertEqual(self.script("summary.py", self.out).returncode, 1)

    def test_a_full_disk_leaves_no_half_file_and_is_not_success(self):
        self.add_program("alpha", "seq 9000")

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

        self.assert_refused(self.run_all("--out", self.out, "alpha", preexec_fn=limit), 3, "alpha.log")
        self.assertEqual(self.files(), ["alpha.json", "results.csv"])
        with open("/dev/full", "w") as full:
            self.assertEqual(self.run_all("beta", stdout=full).returncode, 3)

    def test_help_and_version(self):
        self.assertRegex(self.run_all("--help").stdout, "Benchmarks: alpha beta\n(.|\n)*Examples:")
        version = (ROOT / "VERSION").read_text().strip()
        self.assertEqual(self.run_all("--version").stdout, f"laurentia-run (Laurentia) {version}\n")


class RealPrograms(ScratchTest):
    def test_the_tiny_preset_gives_checked_results_figures_and_a_clean_comparison(self):
        programs = Path(os.environ.get("LAURENTIA_BIN", ROOT / "build/bin"))
        names = [
            path.parent.name for path in ROOT.glob("*/wrapper.cpp") if (programs / path.parent.name).exists()
        ]
        if not names:
            raise unittest.SkipTest("no program is built")
        command = [ROOT / "run_all.sh", "--preset", "tiny", "--once", "--out", "run", *names]
        environment = {**ENVIRONMENT, "LAURENTIA_BIN": str(programs)}
        done = subprocess.run(command, cwd=self.scratch, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertLessEqual((done.stdout + done.stderr).count("no usable GPU"), 1)

        out = self.scratch / "run"
        rows = [each for name in names for each in json.loads((out / f"{name}.json").read_text())["results"]]
        with (out / "results.csv").open() as table:
            self.assertEqual(
                [each["variant"] for each in csv.DictReader(table)], [each["variant"] for each in rows]
            )
        for name in names:
            self.assertIn(f"{name} .", done.stdout)
            self.assertTrue(list(out.glob(f"figures/{name}-stages*.png")))
        self.assertEqual(self.script("compare.py", out, out).returncode, 0)

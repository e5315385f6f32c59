"""Reading result files, and the summary table."""

import copy
import json
import unittest

from analysis import summary, units
from analysis.command import InputError
from analysis.model import KERNEL, RUN
from analysis.sources import load, load_runs
from test_fixtures import AWKWARD, UTIL, ScratchTest, ladder, overlapped, profile, report, row, untimed


def damaged_copies(value):
    """Copies of a JSON value, each with one part missing or replaced by something unfit."""
    yield from (None, True, -1, 0, 1e300, float("nan"), 10**400, "", "text", [], [[]], {}, {"a": {}})
    keys = list(value) if isinstance(value, dict) else [0] if isinstance(value, list) and value else []
    for key in keys:
        without = copy.copy(value)
        del without[key]
        yield without
        for part in damaged_copies(value[key]):
            changed = copy.copy(value)
            changed[key] = part
            yield changed


class Reading(ScratchTest):
    def test_a_ceiling_keeps_only_the_clock_that_it_bounds(self):
        rows = [row("read", 1e-3), overlapped("link", 1e-2, status="ceiling")]
        read, link = load_runs([self.folder("run", rows)])[0].rows
        self.assertEqual((list(read.clocks), list(link.clocks)), ([KERNEL], [RUN]))
        self.assertEqual((read.stages, link.timeline), ({}, ()))

    def test_a_wrong_row_has_no_times_even_if_the_file_gives_some(self):
        (wrong,) = load_runs([self.folder("run", [row("gpu", 1e-3, status="wrong")])])[0].rows
        self.assertEqual((wrong.clocks, wrong.stages), ({}, {}))

    def test_the_unit_chooses_between_bytes_and_items(self):
        rows = load_runs([self.folder("run", [row("gpu", 0.5), row("cpu", 0.5, unit="keys")])])[0].rows
        self.assertEqual([each.rate(KERNEL) for each in rows], [2**31, 2**21])

    def test_only_the_documented_fields_are_required_and_unknown_ones_are_ignored(self):
        bare = {"case": "c", "variant": "cpu", "status": "verified", "run_s": {"median": 2}, "later": [1]}
        path = self.write("a.json", {"schema": 1, "benchmark": "b", "results": [bare]})
        (found,) = load_runs([path])[0].rows
        self.assertEqual((found.role, found.backend, found.rate(RUN)), ("tuned", "cpu", 0.5))

    def test_a_file_saved_on_windows_reads_the_same(self):
        text = json.dumps(report(ladder()), indent=1)
        plain = load_runs([self.write("plain.json", text)])[0].rows
        for encoding in ("utf-8-sig", "utf-16"):
            saved = self.write("saved.JSON", text.replace("\n", "\r\n").encode(encoding))
            self.assertEqual(load_runs([saved])[0].rows, plain)

    def test_bad_files_are_refused_in_one_line_that_names_the_cause(self):
        whole = json.dumps(report(ladder()), indent=1)
        for content, cause in (
            ({**report([]), "schema": 2}, "has schema 2, and this release reads up to 1"),
            (whole[:300], "bad.json:1[0-9]: damaged"),
            ("", "bad.json:1: damaged"),
            (b"\xff\xfe\xfd", "damaged"),
            ("[" * 100_000, "damaged"),
            ({"results": []}, 'no "schema"'),
            ({"schema": 1, "kind": "weights"}, 'the answer of "weights"'),
            (report([row("gpu", 1, status="good")]), r'results\[0\]: "good" is not a status'),
            (
                report([row("gpu", 1, run_s={"median": "1"})]),
                r'results\[0\], run_s: "median" is not a number',
            ),
            (report([untimed("gpu", "verified", "")]), "has no times"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(InputError, cause):
                load([self.write("bad.json", content)])

    def test_no_damage_to_a_field_gets_past_as_another_error(self):
        outcomes = set()
        for content in damaged_copies(report([overlapped("gpu", 1e-2, flags=["noisy"], series="s")])):
            try:
                outcomes.add(self.call(summary.main, self.write("a.json", json.dumps(content)))[0])
            except InputError:
                outcomes.add("refused")
        self.assertEqual(outcomes, {0, "refused"})

    def test_a_huge_file_is_refused_unread(self):
        path = self.write("huge.json", "")
        with path.open("wb") as file:
            file.truncate(1 << 30)
        self.assert_refused(self.script("summary.py", path), 2, "too large")

    def test_paths_stand_for_runs(self):
        first = self.folder("all/gpu0", ladder())
        self.folder("all/gpu0", ladder(), "other")
        second = self.folder("all/gpu1", ladder())
        self.write("all/gpu0/trace.json", {"traceEvents": []})
        self.write("all/gpu0/crc.json", profile("CRC", [9, 3]))

        def shape(*paths):
            return [(run.name, len(run.reports)) for run in load_runs(list(paths))]

        self.assertEqual(shape(first.parent), [("gpu0", 2), ("gpu1", 1)])
        self.assertEqual(shape(*sorted(first.iterdir())), [("gpu0", 2)])
        self.assertEqual(shape(first / "demo.json", second), [("gpu0/demo.json", 1), ("gpu1", 1)])
        self.assertEqual(len(load([first]).profiles), 1)
        self.assert_refused(self.script("summary.py", "."), 2, "holds no result files")
        self.assert_refused(self.script("summary.py", "absent"), 2, "No such file")

    def test_the_shipped_reference_opens(self):
        self.assertRegex(summary.verdict(load_runs([UTIL.parent / "data/reference"])), "^PASSED")


class Summary(ScratchTest):
    def test_each_ratio_stays_on_one_clock(self):
        status, text = self.call(summary.main, self.folder("run", ladder()))
        self.assertEqual(status, 0)
        self.assertRegex(text, r"demo +big +ok +gpu +kernel +500 µs +2.15 TB/s +40x +2x cub +80% +2x\n")
        self.assertTrue(text.endswith("PASSED: 4 verified\n"))

    def test_an_overlapped_row_is_not_held_to_a_kernel_ceiling(self):
        rows = [row("baseline", 0.01), overlapped("gpu", 0.005), row("read", 1e-3)]
        self.assertRegex(
            self.call(summary.main, self.folder("run", rows))[1], r"end to end +5 ms .*GB/s +4x\n"
        )

    def test_a_search_is_judged_end_to_end(self):
        search = {"unit": "polynomials", "copy_s": 0, "stages_s": {"kernel": 1e-3}}
        rows = [
            overlapped("baseline", 0.1, unit="polynomials"),
            row("gpu", 1e-3, **search),
            row("cpu", 3e-3, **search),
        ]
        self.assertRegex(
            self.call(summary.main, self.folder("run", rows))[1], r"end to end +1 ms .* 100x +3x\n"
        )

    def test_a_reason_for_skipping_is_given_once(self):
        rows = [row("cpu", 1), *(untimed("gpu", "skipped", "no driver", case) for case in "abc")]
        status, text = self.call(summary.main, self.folder("run", rows))
        self.assertEqual((status, text.count("no driver")), (0, 1))

    def test_wrong_failed_and_unfinished_work_fails_the_run(self):
        self.write("stopped/other.unfinished", "killed by SIGSEGV\n")
        for name, rows, words in (
            ("wrong", [untimed("gpu", "wrong", "item 3 differs")], "gpu: wrong: item 3 differs"),
            ("failed", [untimed("gpu", "failed", "no memory")], "gpu: failed: no memory"),
            ("stopped", [], "other is unfinished: killed by SIGSEGV"),
        ):
            status, text = self.call(summary.main, self.folder(name, [row("cpu", 1), *rows]))
            self.assertEqual(status, 1)
            self.assertIn(words, text)
            self.assertIn("FAILED: 1 verified", text)

    def test_names_stay_text(self):
        folder = self.folder("run", ladder(AWKWARD + "|\x1b[2J\n\ud800"))
        self.assertIn(AWKWARD + "|?[2J??", self.call(summary.main, folder)[1])
        markdown = self.call(summary.main, folder, "--format", "markdown")[1]
        self.assertIn(r"| &lt;b&gt;\$x\_1\$,=1+1.bin\|?\[2J?? |", markdown)

    def test_a_full_disk_is_not_success(self):
        with open("/dev/full", "w") as full:
            done = self.script("summary.py", self.folder("run", ladder()), stdout=full)
        self.assert_refused(done, 3, "cannot write standard output")


class Units(unittest.TestCase):
    def test_rounding_moves_to_the_next_prefix(self):
        self.assertEqual(
            [units.seconds(s) for s in (9.994e-4, 9.996e-4, 1234)], ["999 µs", "1 ms", "1,234 s"]
        )
        self.assertEqual([units.rate(r, "keys") for r in (0.5, 999.6e6)], ["0.5 keys/s", "1 G keys/s"])
        sizes = [units.size(1 << 30, "B"), units.size(1023, "B"), units.size(1 << 16), units.size(10**6)]
        self.assertEqual(sizes, ["1 GiB", "1,023 B", "64 Ki", "1 M"])

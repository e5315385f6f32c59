"""compare.py: what counts as a change, and the exit status that a script gates on."""

import unittest

from analysis import comparison
from analysis.command import InputError
from test_fixtures import AWKWARD, ScratchTest, ladder, report, row, untimed


class Compare(ScratchTest):
    def compare(self, old, new, *options):
        return self.call(comparison.main, self.folder("old", old), self.folder("new", new), *options)

    def test_a_run_agrees_with_itself(self):
        status, output = self.compare(ladder(), ladder())
        self.assertEqual(status, 0)
        self.assertIn("PASSED: of 8 timings, 0 slower and 0 faster", output)

    def test_only_a_slowdown_past_the_threshold_fails(self):
        for factor, options, status, verdict in (
            (1.2, [], 1, "1 slower and 0 faster"),
            (1.04, [], 0, "0 slower and 0 faster"),
            (0.8, [], 0, "0 slower and 1 faster"),
            (1.2, ["--threshold", "25"], 0, "0 slower"),
            (1.2, ["--threshold", "12.5%"], 1, "1 slower"),
        ):
            with self.subTest(factor=factor, options=options):
                old, new = [row("gpu", 1e-3)], [row("gpu", factor * 1e-3)]
                found, output = self.compare(old, new, "--clock", "kernel_s", *options)
                self.assertEqual(found, status)
                self.assertIn(verdict, output)

    def test_a_slowdown_within_either_sides_noise_is_no_change(self):
        for old, new in ((0.3, 0.002), (0.002, 0.3)):
            status, _ = self.compare([row("gpu", 1e-3, jitter=old)], [row("gpu", 1.2e-3, jitter=new)])
            self.assertEqual(status, 0)

    def compare_scaled(self, variant, factors):
        old = [row(variant, 1e-3, f"case-{index}") for index in range(len(factors))]
        new = [row(variant, factor * 1e-3, f"case-{index}") for index, factor in enumerate(factors)]
        return self.compare(old, new, "--clock", "kernel_s")

    def test_a_restless_host_raises_no_alarm_but_hides_no_collapse(self):
        scatter = [0.85 + 0.015 * step for step in range(21)]
        status, output = self.compare_scaled("cpu", scatter)
        self.assertEqual(status, 0)
        self.assertIn("CPU timings scatter both ways", output)
        self.assertIn(" 1 slower", self.compare_scaled("cpu", [*scatter, 2.1])[1])
        self.assertIn(" 10 slower", self.compare_scaled("cpu", [0.1, 1, 10] * 10)[1])
        self.assertEqual(self.compare_scaled("gpu", scatter)[0], 1)

    def test_slowdowns_are_never_taken_for_noise(self):
        for count in (1, 5, 10, 11, 20):
            _, output = self.compare_scaled("cpu", [1.2] * count + [1] * (20 - count))
            self.assertIn(f" {count} slower", output)

    def test_a_side_whose_fastest_sample_keeps_up_is_not_slower(self):
        disturbed = row("gpu", 1.2e-3)
        disturbed["kernel_s"]["min"] = disturbed["kernel_s"]["samples"][0] = 0.99e-3
        self.assertEqual(self.compare([row("gpu", 1e-3)], [disturbed], "--clock", "kernel_s")[0], 0)

    def test_slower_copies_show_on_the_run_clock_alone(self):
        status, output = self.compare([row("gpu", 1e-3)], [row("gpu", 1e-3, copy_s=0.02)])
        (line,) = [line for line in output.splitlines() if "SLOWER" in line]
        self.assertEqual(status, 1)
        self.assertIn("end to end", line)

    def test_a_row_that_is_no_longer_verified_fails(self):
        for status in ("wrong", "failed", "skipped"):
            found, output = self.compare(ladder(), [*ladder()[:1], untimed("gpu", status, "the cause")])
            self.assertEqual(found, 1)
            self.assertIn(f"1 row NO LONGER VERIFIED ({status}: the cause)", output)

    def test_a_benchmark_that_crashed_fails(self):
        self.folder("old", ladder(), "other")
        self.write("new/other.unfinished", "killed by SIGSEGV\n")
        status, output = self.compare(ladder(), ladder())
        self.assertEqual(status, 1)
        self.assertIn("unfinished: killed by SIGSEGV", output)

    def test_rows_on_one_side_are_listed_and_do_not_fail(self):
        old = [row("gpu", 1e-3), row("cub", 1e-3), row("gpu", 1e-3, "sized", parameters={"n": 1})]
        new = [row("gpu", 1e-3), row("gpu", 9, "sized", parameters={"n": 2})]
        status, output = self.compare(old, new)
        self.assertEqual(status, 0)
        for line in ("OLD: demo big: cub", "OLD: demo sized (n=1): gpu", "NEW: demo sized (n=2): gpu"):
            self.assertIn(f"Only in {line}", output)

    def test_no_rows_in_common_is_an_error(self):
        with self.assertRaisesRegex(InputError, "no rows in common"):
            self.compare(ladder("one"), ladder("other"))
        self.assert_refused(self.script("compare.py", "old", "new"), 2, "no rows in common")

    def test_different_machines_are_labelled(self):
        old, new = self.folder("old", ladder()), self.folder("new", ladder(), gpu="Other GPU")
        status, output = self.call(comparison.main, old, new)
        self.assertEqual(status, 0)
        self.assertRegex(output, "OLD old: Test GPU.*\nNEW new: Other GPU.*\nThese are different machines")

    def test_one_slow_gpu_of_several_fails(self):
        for device, seconds in enumerate((1e-3, 1e-3, 2e-3)):
            self.folder(f"new/gpu{device}", [row("gpu", seconds)], device=device)
        status, output = self.call(
            comparison.main, self.folder("old", [row("gpu", 1e-3)]), self.scratch / "new"
        )
        self.assertEqual((status, output.count("PASSED"), output.count("FAILED")), (1, 2, 1))

    def test_a_sweep_beside_the_common_preset_is_set_aside(self):
        self.write("old/demo-sweep.json", report([row("gpu", 1e-9), row("gpu", 1, "small")], preset="sweep"))
        status, output = self.compare([row("gpu", 1e-3)], [row("gpu", 1e-3)])
        self.assertEqual(status, 0)
        self.assertEqual(
            [line for line in output.splitlines() if "Only" in line], ["Only in OLD: the sweep preset"]
        )

    def test_names_stay_text_in_markdown(self):
        rows = [[row("gpu", seconds, AWKWARD)] for seconds in (1e-3, 1)]
        _, output = self.compare(*rows, "--format", "markdown")
        self.assertIn(r"| demo | &lt;b&gt;\$x\_1\$,=1+1.bin | gpu |", output)


if __name__ == "__main__":
    unittest.main()

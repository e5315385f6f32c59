"""The figures and report.html."""

import base64
import html.parser
import itertools
import os
import resource
import shutil
import subprocess
import sys
import unittest

from analysis import colours
from analysis.cases import cases_of
from analysis.gallery import KINDS, plan_figures
from analysis.series import series_of
from analysis.sources import load, tag
from test_fixtures import (
    AWKWARD,
    UTIL,
    ScratchTest,
    grid,
    ladder,
    overlapped,
    profile,
    row,
    sweep,
    untimed,
)

try:
    from analysis import draw_distance, render, sheet
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.colors import to_hex
    from matplotlib.text import Text
except ImportError:
    render = None

needs_matplotlib = unittest.skipUnless(render, "needs matplotlib")


def plans_of(*paths):
    sources = load(list(paths))
    tag(sources.runs)
    return plan_figures(sources)


def texts_of(figure):
    """What is really drawn, with where."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    return [(text.get_text(), text.get_window_extent(canvas.get_renderer())) for text in texts]


def layout_faults(figure):
    figure.set_dpi(180)
    texts = [(text, box.padded(-1.5)) for text, box in texts_of(figure)]
    clipped = [
        text for text, box in texts if not all(figure.bbox.contains(*corner) for corner in box.corners())
    ]
    return clipped + [
        (a, b) for (a, one), (b, other) in itertools.combinations(texts, 2) if one.overlaps(other)
    ]


class Planning(ScratchTest):
    def test_the_crossover_is_where_the_gpu_stays_ahead(self):
        def crossover(rows):
            return series_of(cases_of(load([self.folder("run", rows)]).runs))[0].crossover("")

        size, words = crossover(sweep())
        self.assertAlmostEqual(size / 1.11e6, 1, delta=0.02)
        self.assertIn("between 1 MiB and 4 MiB", words)
        fluke = sweep()
        fluke[0]["run_s"] = {"median": 1e-9}
        self.assertEqual(crossover(fluke), (size, words))
        self.assertEqual(crossover(sweep()[:6]), (None, "the CPU leads at every size"))
        self.assertEqual(crossover(sweep()[-6:]), (None, "the GPU leads at every size"))
        self.assertEqual(crossover(sweep()[1::2]), (None, ""))

    def test_a_series_of_fixed_work_is_sized_by_its_parameter(self):
        rows = [row("gpu", 1e-3, f"c{keys}", series="find", parameters={"keys": keys}) for keys in (64, 8)]
        (series,) = series_of(cases_of(load([self.folder("run", rows)]).runs))
        self.assertEqual((series.unit, [size for size, _ in series.points]), ("keys", [8, 64]))

    def test_many_cases_are_spread_over_pages_and_none_is_lost(self):
        names = [f"case-{index}" for index in range(15)]
        plans = plans_of(self.folder("run", [each for name in names for each in ladder(name)]))
        pages = [plan for plan in plans if plan.kind == "ladder"]
        self.assertEqual([plan.name for plan in pages], ["demo-ladder-1", "demo-ladder-2", "demo-ladder-3"])
        self.assertEqual([case.name for plan in pages for case in plan.content], names)

    def test_file_names_are_safe_and_distinct(self):
        for index, name in enumerate(("../a", "A", "a 1", "é")):
            self.write(f"run/{index}.json", {"schema": 1, "benchmark": name, "results": ladder()})
        names = [plan.name for plan in plans_of(self.scratch / "run")]
        self.assertEqual(len(set(names)), 9)
        self.assertRegex("".join(names), "^[a-z0-9_-]+$")

    def test_every_known_variant_has_a_colour_of_its_own(self):
        used = [*colours.VARIANTS.values(), *colours.STAGES.values(), *colours.SPARE]
        self.assertEqual(len(set(used)), len(used))


@needs_matplotlib
class Drawing(ScratchTest):
    def setUp(self):
        super().setUp()
        sheet.use_style()

    def test_every_kind_is_drawn_cleanly_and_names_its_machines(self):
        rows = [*ladder(jitter=0.2, flags=["noisy"]), overlapped("gpu-streams", 8e-3), *sweep(), *grid()]
        rows += [row("a-long-name-" * 9, 50, AWKWARD * 20), row("gpu", 1e-7, AWKWARD * 20)]
        crc = self.write("crc.json", profile(AWKWARD, [2**63, 91607, 2974, 268, 10, 10, 1], exact_from=2))
        plans = plans_of(self.folder("one", rows), self.folder("two", rows, gpu="Other GPU"), crc)
        self.assertEqual({plan.kind for plan in plans}, set(KINDS))
        for plan in plans:
            with self.subTest(plan.name):
                figure = render.draw(plan)
                self.assertEqual(layout_faults(figure), [])
                self.assertTrue(all("(" in axes.get_xlabel() for axes in figure.axes), "an axis has no unit")
                footer = " ".join(text.get_text() for text in figure.texts)
                if plan.kind != "distance":
                    self.assertRegex(footer, r"A \(one\): Test GPU.* B \(two\): Other GPU")

    def test_sparse_runs_still_draw(self):
        for name, rows in (
            ("CPU only", [row("cpu", 1e-3), untimed("gpu", "skipped", "no driver")]),
            ("one sample", ladder(count=1)),
            ("empty input", ladder(bytes=0, items=0)),
            ("too quick to time", [row("cpu", 0), row("gpu", 1e-6)]),
        ):
            plans = plans_of(self.folder(name, rows))
            self.assertEqual([plan.kind for plan in plans], ["speedup", "ladder", "stages"])
            for plan in plans:
                with self.subTest(f"{name}: {plan.name}"):
                    self.assertEqual(layout_faults(render.draw(plan)), [])

    def test_bars_are_the_rates_of_one_clock_and_wrong_rows_are_only_listed(self):
        rows = [row("baseline", 0.02), row("gpu", 0.002), row("cub", 1e-9, status="wrong", reason="item 3")]
        figure = render.draw(plans_of(self.folder("run", rows))[1])
        for axes, label, seconds in zip(figure.axes, ("Kernel only", "End to end"), ((20, 2), (30, 12))):
            bars = axes.collections[0]
            self.assertEqual(axes.get_xlabel(), f"{label} (GB/s)")
            lengths = [round(path.vertices[:, 0].max(), 3) for path in bars.get_paths()]
            self.assertEqual(lengths, [round(2**30 / 1e6 / each, 3) for each in seconds])
            fills = list(map(to_hex, bars.get_facecolors()))
            self.assertEqual(fills, [colours.of_variant("baseline"), colours.of_variant("gpu")])
        mentions = [text for text, _ in texts_of(figure) if "cub" in text]
        self.assertEqual(mentions, ["Not drawn: demo big, cub: wrong: item 3"])

    def test_lengths_past_a_lower_bound_are_not_drawn_as_exact(self):
        def steps(lengths, exact_from):
            (read,) = load([self.write("p.json", profile("p", lengths, exact_from))]).profiles
            return draw_distance.steps(read, 1000)

        self.assertEqual(
            steps([118, 118, 4, 4], 0), [(1, 4, 6, True), (4, 118, 4, True), (118, 1000, 2, True)]
        )
        self.assertEqual(
            steps([500, 60, 9], 2),
            [(1, 9, 5, True), (9, 60, 4, True), (60, 500, 3, False), (500, 1000, 2, False)],
        )


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, name, attributes):
        self.tags.add(name)
        self.links += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@needs_matplotlib
class Command(ScratchTest):
    def test_a_run_gets_its_figures_and_a_page_in_which_names_stay_text(self):
        formula = r"$\frac{$ <script>"
        rows = [*ladder(AWKWARD), row(formula, 1, AWKWARD), untimed("mine", "wrong", "<i>", AWKWARD)]
        folder = self.folder("<u>run", rows, gpu=formula)
        self.write("matplotlibrc", "text.usetex: True\n")
        done = self.script("plot.py", folder, "--format", "svg,pdf", "--dpi", 50)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("mine: wrong: <i>", done.stderr)

        names = {
            f"{stem}.{form}" for stem in ("speedup", "demo-ladder", "demo-stages") for form in ("svg", "pdf")
        }
        self.assertEqual(set(os.listdir(folder / "figures")), names)
        self.assertNotIn(b"/Type3", (folder / "figures/speedup.pdf").read_bytes())
        page = Page((folder / "report.html").read_text(encoding="utf-8"))
        self.assertFalse(page.tags & {"b", "i", "u", "script", "link"})
        for words in (AWKWARD, formula, "FAILED: 5 verified, 1 wrong", "Test CPU"):
            self.assertIn(words, page.text)
        images = [link.removeprefix("data:image/png;base64,") for link in page.links if link[0] != "#"]
        self.assertEqual([base64.b64decode(image)[1:4] for image in images], [b"PNG"] * 3)

    def test_a_selection_leaves_the_runs_own_report_alone(self):
        folder = self.folder("run", ladder() + ladder("other"))
        self.assertEqual(
            self.script("plot.py", folder, "--case", "other", "--figure", "stages").returncode, 0
        )
        self.assertEqual(os.listdir(folder), ["demo.json"])
        self.assertEqual(os.listdir(self.scratch / "plots/figures"), ["demo-stages.png"])
        self.assertNotIn("big", Page((self.scratch / "plots/report.html").read_text(encoding="utf-8")).text)

    def test_a_full_disk_keeps_the_earlier_files(self):
        folder = self.folder("run", ladder())
        earlier = self.write("run/report.html", "earlier")

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        done = self.script("plot.py", folder, "--figure", "stages", "--out", folder, preexec_fn=limit)
        self.assert_refused(done, 3, "cannot write")
        self.assertEqual({path.name for path in folder.rglob("*")}, {"demo.json", "report.html", "figures"})
        self.assertEqual(earlier.read_text(), "earlier")

    def test_bad_requests_get_one_line(self):
        folder = self.folder("run", ladder())
        for arguments, cause in (
            (["--format", "gif"], '"gif" is not one of png'),
            (["--case", "small"], 'no case is called "small"; there are: big'),
            (["--figure", "sweep"], "no data for a sweep figure"),
            (["--out", folder / "demo.json"], "cannot write"),
        ):
            self.assert_refused(self.script("plot.py", folder, *arguments), 2, cause)


class WithoutMatplotlib(ScratchTest):
    def test_only_plotting_needs_it_and_an_installs_own_environment_is_found(self):
        share = self.scratch / "share"
        shutil.copytree(UTIL / "analysis", share / "util/analysis")
        for name in ("util/plot.py", "util/compare.py", "util/summary.py", "VERSION"):
            shutil.copy(UTIL.parent / name, share / name)
        folder = self.folder("run", ladder())

        def bare(name, *arguments):
            link = self.scratch / f"link to {name}"
            if not link.exists():
                link.symlink_to(share / "util" / name)
            command = [sys.executable, "-SE", link, *arguments]  # without site-packages
            return subprocess.run(command, capture_output=True, text=True)

        self.assertEqual(bare("summary.py", folder).returncode, 0)
        self.assertEqual(bare("compare.py", folder, folder).returncode, 0)
        self.assertIn("examples:", bare("plot.py", "--help").stdout)
        self.assert_refused(bare("plot.py", folder), 3, "need matplotlib")
        self.write("share/deps/venv/bin/python", '#!/bin/sh\necho "venv got $2"\n').chmod(0o755)
        self.assertEqual(bare("plot.py", folder).stdout, f"venv got {folder}\n")

"""The command line of plot.py."""

from __future__ import annotations

import argparse
import importlib
import os
import shlex
import sys
from pathlib import Path

from .command import EXIT_OK, ROOT, InputError, Parser, ResourceError, show, tell
from .files import make_folder, write_files
from .gallery import KINDS, plan_figures
from .page import report_page
from .sources import load, select, tag
from .summary import problems
from .units import counted

FORMATS = ("png", "svg", "pdf")


def _options() -> argparse.Namespace:
    parser = Parser(
        "Draws the figures of one run, or of several side by side, into DIR/figures, and writes\n"
        "DIR/report.html. Also draws the files that `polysearch profile --json` prints.",
        """data/reference
           results/h100 results/a100 --out comparison
           results/h100 --benchmark crc16 --figure ladder --format pdf --out paper
           crc32.json crc32c.json""",
    )
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULTS", help="result folders or files")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="default: the run's folder for one whole run, else ./plots"
    )
    parser.add_list("--format", f"any of {', '.join(FORMATS)} (default: png)", known=FORMATS)
    parser.add_list("--figure", f"only these kinds: {', '.join(KINDS)}", known=KINDS)
    parser.add_selection()
    parser.add_argument("--dpi", type=int, default=180, metavar="N", help="of PNG files (default: 180)")
    parser.add_argument("--quiet", action="store_true", help="print nothing but errors")
    options = parser.parse_args()
    if not 50 <= options.dpi <= 1200:
        parser.error("--dpi must be from 50 to 1200")
    return options


def _find_matplotlib() -> None:
    """If this Python has none, starts the script again in the environment that `make` set up."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # forking is unsafe once numpy has started threads
    os.environ["MPLBACKEND"] = "agg"
    try:
        importlib.import_module("matplotlib")
    except ImportError:
        deps = ROOT / ("build/deps" if (ROOT / "Makefile").exists() else "deps")
        python = deps / "venv/bin/python"
        if python.exists() and Path(sys.prefix).resolve() != (deps / "venv").resolve():
            os.execv(python, [str(python), *sys.argv])
        setup = shlex.join([str(ROOT / "util/setup.sh"), "python", str(deps)])
        remedy = f"install it, or run {setup}" if (ROOT / "util/setup.sh").exists() else "install it"
        raise ResourceError(f"the figures need matplotlib: {remedy}") from None


def _default_folder(paths: list[Path], whole: bool) -> Path:
    """A run's own report is replaced only by a complete one, and shipped data is left as it is."""
    folder = paths[0]
    own = whole and len(paths) == 1 and folder.is_dir() and os.access(folder, os.W_OK)
    return folder if own and not folder.resolve().is_relative_to(ROOT / "data") else Path("plots")


def main() -> int:
    options = _options()
    _find_matplotlib()
    sources = load(options.results)
    selected = select(sources.runs, options)
    tag(sources.runs)
    plans = plan_figures(sources, every_timeline=bool(options.case))
    if options.figure:
        plans = [plan for plan in plans if plan.kind in options.figure]
        if not plans:
            raise InputError(f"these results have no data for a {' or '.join(options.figure)} figure")
    out = options.out or _default_folder(options.results, whole=not selected and not options.figure)
    make_folder(out / "figures" if plans else out)

    from .render import render  # only now is matplotlib known to be there

    forms = options.format or ["png"]
    images = list(zip(plans, render(plans, sorted({"png", *forms}), options.dpi)))
    files = {out / "figures" / f"{plan.name}.{form}": image[form] for plan, image in images for form in forms}
    page = report_page(sources, [(plan, image["png"]) for plan, image in images])
    write_files({**files, out / "report.html": page.encode()})
    if not options.quiet:
        for line in problems(sources.runs):
            tell(f"not drawn: {line}")
        show(f"Wrote {out / 'report.html'} and {counted(len(plans), 'figure')} in {out / 'figures'}\n")
    return EXIT_OK

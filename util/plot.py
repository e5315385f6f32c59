#!/usr/bin/env python3
"""Draws figures and report.html from results. See --help, and docs/plots.md."""

from analysis.command import run_script
from analysis.plotting import main

if __name__ == "__main__":
    run_script(main)

#!/usr/bin/env python3
"""Prints a run's summary table. See --help, and docs/plots.md."""

from analysis.command import run_script
from analysis.summary import main

if __name__ == "__main__":
    run_script(main)

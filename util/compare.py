#!/usr/bin/env python3
"""Says what changed between two runs. See --help, and docs/plots.md."""

from analysis.command import run_script
from analysis.comparison import main

if __name__ == "__main__":
    run_script(main)

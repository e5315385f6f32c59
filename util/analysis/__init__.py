"""Reads result files, and turns them into tables, comparisons and figures.

Only `sheet`, `render` and the `draw_*` modules need matplotlib.
"""

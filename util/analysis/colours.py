"""One colour per variant, the same in every figure.

They come from Okabe and Ito's and Paul Tol's palettes for colour-blind readers. Every bar and curve
also carries its name, so colour is never the only cue.
"""

from __future__ import annotations

import zlib

INK, FAINT, PALE, RULE = "#1a1a1a", "#5f5f5f", "#909090", "#e3e3e3"

# Blue: fast GPU paths. Warm: classic ones. Green: the CPU's. Purple: peers. Grey: ceilings.
VARIANTS = {
    "gpu": "#0072b2",
    "gpu-streams": "#56b4e9",
    "zero-copy": "#99ddff",
    "graph": "#332288",
    "by-role": "#77aadd",
    "baseline": "#d55e00",
    "baseline-tree": "#e69f00",
    "baseline-streams": "#f0e442",
    "serial": "#663333",
    "depth-first": "#ddaa33",
    "breadth-first": "#eedd88",
    "cpu": "#009e73",
    "bitwise": "#225522",
    "bytewise": "#ccddaa",
    "nvcomp": "#cc79a7",
    "thrust": "#ee99aa",
    "cub": "#aa4499",
    "isal": "#882255",
    "std": "#994455",
    "read": "#808080",
    "gather": "#8c8c8c",
    "transform": "#999999",
    "link": "#5a5a5a",
}
SPARE = ("#44bb99", "#ee8866", "#bbcc33", "#ffaabb", "#225555", "#997700", "#bbccee", "#004488", "#ee3377")

# Steps on the host are grey; no stage borrows a variant's colour.
STAGES = {
    "prepare": "#d9d9d9",
    "alloc": "#a6a6a6",
    "copy_in": "#88ccee",
    "kernel": "#cc6677",
    "copy_out": "#ddcc77",
    "pipeline": "#44aa99",
    "free": "#404040",
    "staging": "#117733",
}


def _spare(name: str) -> str:
    return SPARE[zlib.crc32(name.encode()) % len(SPARE)]


def of_variant(name: str) -> str:
    return VARIANTS.get(name) or _spare(name)


def of_stage(name: str) -> str:
    return STAGES.get(name) or _spare(name)


def text_on(colour: str) -> str:
    """White or black, whichever reads better on "#rrggbb"."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "white" if 0.299 * red + 0.587 * green + 0.114 * blue < 125 else INK

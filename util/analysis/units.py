"""Numbers and names as people read them."""

from __future__ import annotations

import math


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey or an encoder refuse."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 999.5 else f"{value:.3g}"


def times(ratio: float) -> str:
    return three_digits(ratio) + "x"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _prefix(value: float, base: int, prefixes: tuple[str, ...]) -> tuple[float, str]:
    power = int(math.log(value * base / (base - 0.5), base)) if value > 1 else 0
    power = min(power, len(prefixes) - 1)
    return base**power, prefixes[power]


def time_scale(value: float) -> tuple[float, str]:
    """The unit that suits this many seconds: its length in seconds, and its name."""
    scale, name = _prefix(value * 1e9, 1000, ("ns", "µs", "ms", "s"))
    return scale * 1e-9, name


def count_scale(value: float, unit: str) -> tuple[float, str]:
    """The decimal multiple of `unit` that suits `value`: its size, and its name, as "GB" or "M lookups"."""
    scale, prefix = _prefix(value, 1000, ("", "k", "M", "G", "T", "P", "E"))
    return scale, prefix + unit if unit == "B" else f"{prefix} {unit}".strip()


def seconds(value: float) -> str:
    scale, name = time_scale(value)
    return f"{three_digits(value / scale)} {name}"


def rate(per_second: float, unit: str) -> str:
    scale, name = count_scale(per_second, unit)
    return f"{three_digits(per_second / scale)} {name}/s"


def size(value: float, unit: str = "", digits: int = 3) -> str:
    """Bytes and whole multiples of 1024 get binary prefixes, as on the command line."""
    if unit == "B" or value % 1024 == 0:
        scale, prefix = _prefix(value, 1024, ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"))
        name = prefix + unit if unit == "B" else f"{prefix} {unit}".strip()
    else:
        scale, name = count_scale(value, unit)
    shown = value if scale == 1 and value == int(value) else float(f"{value / scale:.{digits}g}")
    return f"{three_digits(shown)} {name}".strip()

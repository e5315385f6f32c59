"""One table, written as plain text, Markdown or HTML. Whatever is in a cell stays text."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|$~]", r"\\\g<0>", html.escape(text, quote=False))


@dataclass
class Table:
    """A heading that starts with ">" makes its column align right. Empty columns are left out."""

    headings: list[str]
    lines: list[list[str]] = field(default_factory=list)
    alerts: set[int] = field(default_factory=set)  # the lines that a page highlights

    def add(self, cells: list[str], alert: bool = False) -> None:
        if alert:
            self.alerts.add(len(self.lines))
        self.lines.append(cells)

    def _cells(self) -> tuple[list[bool], list[list[str]]]:
        """Which columns align right, and every line with the headings first."""
        used = [column for column in range(len(self.headings)) if any(line[column] for line in self.lines)]
        lines = [[heading.lstrip(">") for heading in self.headings], *self.lines]
        right = [self.headings[column].startswith(">") for column in used]
        return right, [[line[column] for column in used] for line in lines]

    def text(self) -> str:
        right, lines = self._cells()
        widths = [max(map(len, column)) for column in zip(*lines)]
        lines.insert(1, ["-" * width for width in widths])
        pads = [str.rjust if to_right else str.ljust for to_right in right]
        return "\n".join(
            "  ".join(pad(cell, width) for pad, cell, width in zip(pads, line, widths)).rstrip()
            for line in lines
        )

    def markdown(self) -> str:
        right, lines = self._cells()
        lines = [[markdown_text(cell) for cell in line] for line in lines]
        lines.insert(1, ["--:" if to_right else ":--" for to_right in right])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def html(self) -> str:
        right, (headings, *lines) = self._cells()
        styles = [' class="number"' if to_right else "" for to_right in right]

        def row(tag: str, cells: list[str], alert: bool) -> str:
            inner = "".join(
                f"<{tag}{style}>{html.escape(cell)}</{tag}>" for style, cell in zip(styles, cells)
            )
            return ('<tr class="alert">' if alert else "<tr>") + inner + "</tr>\n"

        body = "".join(row("td", line, index in self.alerts) for index, line in enumerate(lines))
        return f'<div class="table"><table>\n{row("th", headings, False)}{body}</table></div>'


def document(parts: Sequence[Table | list[str]], form: str) -> str:
    """Tables and groups of lines, as "text" or "markdown". Empty ones are left out."""

    def write(part: Table | list[str]) -> str:
        if isinstance(part, Table):
            return "" if not part.lines else part.markdown() if form == "markdown" else part.text()
        return "\n".join(f"- {markdown_text(line)}" if form == "markdown" else line for line in part)

    return "\n\n".join(filter(None, map(write, parts))) + "\n"

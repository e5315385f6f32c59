"""The manual shows the examples as they are, and its links lead somewhere."""

import re
import unittest

from test_fixtures import UTIL

ROOT = UTIL.parent


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_the_library_page_shows_every_example_whole(self):
        shown = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
        examples = [path.read_text() for path in ROOT.glob("examples/*.c[up]*")]
        self.assertTrue(examples)
        self.assertCountEqual(shown, examples)

    def test_links_lead_somewhere(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("*/*.md")]:
            prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=str(page.relative_to(ROOT)), link=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

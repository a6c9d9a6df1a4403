"""The HTML report of a check, as Chromium lays it out."""

import html
import re

import pytest
from support.renderers import chromium_layouts

from derivations import Eq, scalars, verify
from derivations.checker.as_html import check_html
from derivations.checker.blocks import Source
from derivations.checker.findings import Finding
from derivations.checker.report import Report

SCRIPT = "<script>document.title = 'ran'</script>"
WIDTHS = (360, 1200)


def findings():
    a, b = scalars("a b")
    slip = verify(Eq((a + b) ** 2, a**2 + b**2))
    place = Source(f"{SCRIPT}.md", f"\n\n{SCRIPT}").position(2)
    steps = (
        Finding(place, "proved", read_as=r"\frac{a b}{a} = b", conditions=(r"a \ne 0",)),
        Finding(place, "refuted", SCRIPT, slip.claim.latex(), counterexample=slip.counterexample),
        Finding(place, "unread", f"`{SCRIPT}`", read_as=r"\unknown " + SCRIPT),
    )
    return Report(steps, unreadable=(SCRIPT,))


@pytest.fixture(scope="module")
def layouts(tmp_path_factory):
    pages = {
        "findings": check_html(findings()),
        "too wide": '<p style="width: 2000px">Wide</p>',
    }
    return chromium_layouts(pages, WIDTHS, tmp_path_factory.mktemp("browser"))


@pytest.mark.parametrize("width", WIDTHS)
def test_formulas_are_typeset_and_the_page_fits_the_window(layouts, width):
    layout = layouts["findings", width]
    assert layout["width"] <= width < layouts["too wide", width]["width"]
    assert layout["stacked_fractions"] > 0
    assert layout["scripts"] == 0


def test_a_slip_has_its_counterexample_and_the_source_stays_text(layouts):
    assert layouts["findings", 1200]["text"].count(SCRIPT) == 9
    (aside,) = re.findall("<aside>.*</aside>", check_html(findings()))
    words = html.unescape(re.sub("<.*?>", "", aside))
    assert re.fullmatch(r"Counterexamplea=\S+b=\S+left side =\S+right side =\S+", words)

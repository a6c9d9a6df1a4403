"""Each spelling is read, and each kind of step judged, as the manual has it."""

import pytest
from support.pages import assert_verdicts
from support.sample_pages import DECLARED, DISPLAYS, PAGES


@pytest.mark.parametrize("line", DISPLAYS)
def test_a_display_gets_its_verdicts(tmp_path, line):
    expected, display = line.split(" ", 1)
    assert_verdicts(tmp_path, DECLARED + display, expected)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_gets_its_verdicts(tmp_path, name):
    expected, page = PAGES[name]
    assert_verdicts(tmp_path, page, expected)

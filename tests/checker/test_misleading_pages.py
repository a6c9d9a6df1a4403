"""Model-written pages whose words decide whether the last step is true."""

import re
from pathlib import Path

import pytest

from derivations import check

_PARTS = re.split(
    r"(?m)^=== (true|false) (\.\w+)\n",
    Path(__file__).with_name("misleading_pages.txt").read_text("utf-8"),
)
PAGES = list(zip(_PARTS[1::3], _PARTS[2::3], _PARTS[3::3], strict=True))


@pytest.mark.parametrize(("truth", "suffix", "text"), PAGES, ids=range(len(PAGES)))
def test_the_last_step_gets_no_wrong_verdict_and_no_slip_passes_unseen(
    tmp_path, truth, suffix, text
):
    (page := tmp_path / f"page{suffix}").write_text(text, "utf-8")
    last = [step for step in check(page).steps if step.verdict != "skipped"][-1]
    assert last.code != "internal"
    assert not last.fails() if truth == "true" else last.fails(strict=True)

"""From the blocks of a page to a verdict on each of its steps."""

from derivations.checker.judging.page import judge_page

__all__ = ["judge_page"]

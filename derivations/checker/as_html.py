"""What `derivations check` found, as a page: the slips first, and then each page's steps."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from derivations.checker.findings import Finding
from derivations.checker.obstacles import Obstacle, obstacles
from derivations.checker.report import Report, advice_on, counted, coverage, notes_on, worth_showing
from derivations.documents import model
from derivations.documents.as_html import html_file
from derivations.documents.model import Badge, Bullets, Maths, Paragraph
from derivations.printing import latex
from derivations.prover.verdict import Counterexample, Value
from derivations.terms import Symbol

_ATTENTION = ("refuted", "error", "undecided", "unread")
_MOST_OPEN_PAGES = 3


def check_html(report: Report) -> str:
    counts = [(f"{n} ", Badge(verdict)) for verdict, n in report.summary.items() if n]
    blocks: list[model.Block] = [Bullets(counts or [("No steps were found.",)], "summary")]
    blocks.append(Paragraph((" ".join(notes_on(report)),), "needs"))
    blocks += (Paragraph((Badge("error"), f" {cause}")) for cause in report.unreadable)
    anchors = {id(step): f"step-{number}" for number, step in enumerate(report.steps, 1)}
    slips = list(worth_showing(report.steps))
    blocks += [model.Heading("Slips")] if slips else []
    for path, steps in groupby(slips, lambda step: step.position.path):
        blocks.append(Paragraph((path,), "path"))
        blocks += (_card(step, anchors[id(step)]) for step in steps)
    if reasons := obstacles(report.steps):
        items = [_obstacle(each, anchors[id(each.first)]) for each in reasons]
        blocks += [model.Heading("Why claims were not checked"), Bullets(items, "obstacles")]
    pages: dict[str, list[Finding]] = defaultdict(list)
    for step in report.steps:
        pages[step.position.path].append(step)
    blocks += [model.Heading("Pages")] if pages else []
    above = set(map(id, slips))
    for path, found in pages.items():
        cards = [(_pointer if id(s) in above else _card)(s, anchors[id(s)]) for s in found]
        blocks.append(_page(path, found, cards, is_open=len(pages) <= _MOST_OPEN_PAGES))
    return html_file(model.Document("findings", "Checked steps", blocks))


def _obstacle(obstacle: Obstacle, anchor: str) -> model.Prose:
    before, after = advice_on(obstacle)
    reason = _words(f"{counted(obstacle.steps, 'claim')}: {obstacle.reason} [{obstacle.code}]")
    place = model.Hyperlink(anchor, str(obstacle.first.position))
    return (*reason, *_words(f"; {before}"), place, after)


def _page(
    path: str, steps: Sequence[Finding], cards: Sequence[model.Card], *, is_open: bool
) -> model.Fold:
    checked, claims = coverage(steps)
    failing = dict.fromkeys(step.verdict for step in steps if step.fails())
    share = f" {checked} of {claims} checked" if claims else " no claims"
    if known := sum(step.in_baseline for step in steps):
        share += f", {known} in the baseline"
    return model.Fold(path, checked / (claims or 1), (*map(Badge, failing), share), cards, is_open)


def _card(step: Finding, anchor: str) -> model.Card:
    aside = _counterexample(step.counterexample) if step.counterexample else []
    return model.Card(anchor, _place(step), step.verdict, [*_claim(step)], aside)


def _pointer(step: Finding, anchor: str) -> model.Card:
    link = Paragraph((model.Hyperlink(anchor, "See it among the slips."),))
    return model.Card(f"{anchor}-in-page", _place(step), step.verdict, [link])


def _place(step: Finding) -> str:
    cell = f"cell {step.position.cell}, " if step.position.cell else ""
    return f"{cell}line {step.position.line}"


def _words(message: str) -> model.Prose:
    parts = enumerate(re.split("`([^`]+)`", message))
    return tuple(model.Monospace(part) if k % 2 else part for k, part in parts)


def _claim(step: Finding) -> Iterator[model.Block]:
    if formula := step.read_as or step.written:
        yield model.Formulas([(formula, "")])
    if not formula or step.verdict in _ATTENTION:
        yield model.Listing(step.position.source_line.strip())
    if step.message:
        has_remedy = step.needs_attention or step.in_baseline
        words = _words(step.message + f" [{step.code}]" * has_remedy)
        yield Paragraph((model.Lead("Warning:"), " ", *words) if step.warning else words)
    if step.repair:
        yield Paragraph((model.Lead("Repaired:"), " ", Maths(step.repair.latex)))
    if step.in_baseline:
        yield Paragraph(("It is in the baseline.",), "needs")
    for lead, statements in (("Uses ", step.hypotheses), ("Provided that ", step.conditions)):
        if listed := [word for each in statements for word in ("; ", Maths(each))]:
            yield Paragraph((lead, *listed[1:], "."), "needs")


def _counterexample(example: Counterexample) -> list[model.Block]:
    values = [(_equation(latex(Symbol(name)), value),) for name, value in example.values.items()]
    sides = {"left side ": example.left, "right side ": example.right}
    sides = sides if example.right else {"the matrix ": example.left}
    found = [(words, _equation("{}", value)) for words, value in sides.items()]
    return [model.Heading("Counterexample"), Bullets(values), Bullets(found)]


def _equation(name: str, value: Value) -> Maths:
    if not isinstance(value, str):
        rows = (row if isinstance(row, str) else " & ".join(row) for row in value)
        value = r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
    sign = r"\approx" if "≈" in value else "="
    value = re.sub(r"(?<=\d)e\+?(-?\d+)", r" \\times 10^{\1}", value.replace("≈", ""))
    return Maths(f"{name} {sign} {value}")

"""The real programs that show our output. A test that needs a missing one is skipped."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

KATEX = Path(__file__).parent / "katex"
MARKDOWN = MarkdownIt().enable(["table", "strikethrough"]).use(dollarmath_plugin)


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


def pdflatex_complaints(path):
    """The errors and overfull lines of one run."""
    command = [_program("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", path.name]
    run = subprocess.run(command, cwd=path.parent, capture_output=True, timeout=120)
    log = run.stdout.decode(errors="replace")
    complaints = re.findall(
        r"^(?:!.*\n.*|Overfull \\hbox.*|.*multiply.defined.*)", log, re.MULTILINE
    )
    return complaints or ([] if path.with_suffix(".pdf").exists() else [log])


def pdf_text(path):
    """What the compiled file says, on one line."""
    command = [_program("pdftotext"), "-raw", path.with_suffix(".pdf"), "-"]
    return " ".join(
        subprocess.run(command, capture_output=True, check=True).stdout.decode().split()
    )


def markdown_html(text):
    return MARKDOWN.render(text)


def markdown_formulas(text):
    tokens = [each for block in MARKDOWN.parse(text) for each in (block, *(block.children or ()))]
    found = (token for token in tokens if token.type.startswith("math"))
    return [(token.content, token.type == "math_block") for token in found]


def katex_complaints(formulas):
    """Each formula is a pair of its LaTeX and whether it is a display."""
    if not (KATEX / "node_modules" / "katex").exists():
        pytest.skip("KaTeX is not installed: npm install --prefix tests/support/katex")
    command = [_program("node"), KATEX / "render.cjs"]
    listing = json.dumps(list(formulas))
    run = subprocess.run(command, input=listing, capture_output=True, text=True, check=True)
    return json.loads(run.stdout)


def _chromium_dom(path):
    """The page after its scripts have run."""
    command = [
        _program("chromium", "chromium-browser", "google-chrome"),
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        f"--user-data-dir={path.parent / 'profile'}",
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
        "--dump-dom",
        path.as_uri(),
    ]
    return subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()


_MEASURE = """<pre id="layouts"></pre><script>
onload = () => layouts.textContent = JSON.stringify(Array.from(frames, ({document}) => {
  const all = selector => [...document.querySelectorAll(selector)];
  const top = element => element.getBoundingClientRect().top;
  return {
    width: document.documentElement.scrollWidth,
    text: document.body.innerText,
    scripts: all("script").length,
    stacked_fractions: all("mfrac").filter(f => top(f.firstChild) < top(f.lastChild)).length,
    broken_images: all("img").filter(image => !image.naturalWidth).length,
    scrolling: all("div").filter(d => d.scrollWidth > d.clientWidth + 4).map(d => d.textContent),
  };
}));
</script>"""


def chromium_layouts(pages, widths, folder):
    """Measurements of each page in a window of each width, by (name, width)."""
    windows = [(name, width) for name in pages for width in widths]
    frames = "".join(
        f'<iframe width={width} srcdoc="{html.escape(pages[name])}"></iframe>'
        for name, width in windows
    )
    (path := folder / "frames.html").write_text(f"<meta charset=utf-8>{frames}{_MEASURE}", "utf-8")
    measured = re.search(r'<pre id="layouts">(.*?)</pre>', _chromium_dom(path), re.DOTALL)[1]
    return dict(zip(windows, json.loads(html.unescape(measured)), strict=True))

"""Names as people type them in Python."""

import re

from derivations.printing import glyphs, names
from derivations.terms.errors import DerivationsError


def spelled(name: str) -> str:
    """The LaTeX for a name that may be spelled out or in Unicode: `beta_0`, `β₀`."""
    if not isinstance(name, str) or not name.strip():
        raise DerivationsError(f"a name is a string that is not empty, not {name!r}")
    word = re.fullmatch(r"([A-Za-z]+)(\d*)([_^(].*)?", name)
    if word and "\\" + word[1] in glyphs.LETTERS:
        name = "\\" + word[1] + (f"_{{{word[2]}}}" if word[2] else "") + (word[3] or "")
    marks = names.parse(name)
    return name if "#" in name or marks[0].head == names.VERBATIM else names.to_latex(marks)

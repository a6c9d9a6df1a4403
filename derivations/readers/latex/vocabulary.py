"""The spellings that authors use, and what each stands for."""

from __future__ import annotations

import re

from derivations.printing import glyphs


def commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: name for name, others in table.items() for other in others.split()}


SAME = _spellings(
    {
        "=": r"\equiv",
        ":=": r"\coloneqq \triangleq \doteq \coloneq",
        "=:": r"\eqqcolon",
        "!=": r"\ne \neq",
        "<": r"\lt",
        ">": r"\gt",
        "<=": r"\le \leq \leqslant \leqq",
        ">=": r"\ge \geq \geqslant \geqq",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow",
        r"\implies": r"\Rightarrow \Longrightarrow \Downarrow \therefore",
        r"\impliedby": r"\Leftarrow \Longleftarrow \because",
        r"\to": r"\rightarrow \longrightarrow \mapsto",
        r"\leftarrow": r"\gets \longleftarrow",
        "[": r"\lbrack \llbracket",
        "]": r"\rbrack \rrbracket",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "|": r"\vert",
        r"\|": r"\Vert \parallel",
        "*": r"\ast",
        r"\cdot": r"\cdotp \centerdot",
        r"\perp": r"\bot",
        "'": r"\prime",
        ":": r"\colon",
        r"\top": r"\intercal",
        r"\binom": r"\dbinom \tbinom",
        r"\emptyset": r"\varnothing",
        r"\setminus": r"\backslash",
        "/": r"\div",
        r"\dots": r"... .... \ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm \hdots",
        r"\frac": r"\dfrac \tfrac \cfrac",
        r"\log": r"\ln",
        r"\nabla": r"\triangledown \bigtriangledown",
        r"\vec": r"\overrightarrow",
        r"\hat": r"\widehat",
        r"\bar": r"\overline",
        r"\tilde": r"\widetilde",
        r"\mathbf": r"\boldsymbol \bm \pmb \textbf \bold \mathbfit \symbf",
        r"\mathbb": r"\mathds \Bbb \mathbbm",
        r"\mathcal": r"\mathscr",
        r"\mathrm": r"\operatorname \mathsf \mathtt \mathit \mathop",
        r"\text": r"\textrm \textnormal \textsf \texttt \textit \mbox \hbox \textup"
        r" \textsc \textsl \emph",
        r"\overset": r"\stackrel \underset",
        r"\intertext": r"\shortintertext",
        r"\quad": r"\qquad \eqno \leqno",
        "\\\\": r"\newline \cr",
        r"\neg": r"\lnot",
    }
)
SAME |= {rf"\var{name[1:]}": name for name in glyphs.LETTERS if name[1].isupper()}
TYPED = {
    "⋅": r"\cdot", "∙": r"\cdot", "–": "-", "’": "'", "ℝ": r"\mathbb{R}", "⟹": r"\implies",
    "⟺": r"\iff", "≔": ":=", "√": r"\surd", "∣": "|",
}  # fmt: skip

INVISIBLE = {"{", "}", "~", "$", r"\$", r"\,", r"\;", r"\:", r"\!", r"\>", r"\/"} | commands(
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag thinspace medspace enspace "
    "thickspace negthinspace space boxed smash mathstrut strut qedhere qed allowbreak hline "
    "mathrel mathbin mathord mathopen mathclose mathclap displaybreak small large Large ensuremath"
)
DROPPED_ARGUMENTS = dict.fromkeys(
    commands("label tag hspace vspace phantom hphantom vphantom color textcolor intertext"), 1
)
SIZED = {r"\left": "OPEN", r"\right": "CLOSE", r"\middle": ""} | {
    f"\\{size}{side}": kind
    for size in ("big", "Big", "bigg", "Bigg")
    for side, kind in (("", ""), ("m", ""), ("l", "OPEN"), ("r", "CLOSE"))
}
SIDED = {
    ("OPEN", "|"): r"\lvert", ("CLOSE", "|"): r"\rvert",
    ("OPEN", r"\|"): r"\lVert", ("CLOSE", r"\|"): r"\rVert",
}  # fmt: skip
BRACKETS = {
    "(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle", r"\lvert": r"\rvert",
    r"\lVert": r"\rVert", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil",
}  # fmt: skip
GROUPING = ("(", "[", r"\{")

UPRIGHT = {r"\mathrm", r"\text"}
UPRIGHT_SWITCHES = commands("rm it sf tt sc sl em upshape itshape normalfont operator@font")
INCREMENT = r"\Delta"
"""Before a letter it is part of the name, as an accent is."""
DECORATIONS = {SAME.get(accent, accent) for accent in glyphs.ACCENTS} | commands(
    "mathbf mathcal mathbb mathfrak"
)
WITH_ARGUMENT = DECORATIONS | {r"\sqrt"}
LAYOUTS = {
    "align", "aligned", "alignat", "alignedat", "flalign", "split", "equation", "eqnarray",
    "gather", "gathered", "multline", "multlined", "displaymath", "array", "subequations", "math",
}  # fmt: skip
MATRICES = {"matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "smallmatrix", "array"}

MIRRORED = {r"\prec": r"\succ", r"\preceq": r"\succeq"}
ALGEBRAIC = {"=", ":=", "=:", "!=", "<", "<=", ">", ">=", r"\succ", r"\succeq", *MIRRORED}
_OTHER_RELATIONS = commands("sim approx simeq cong propto leftarrow to in notin ll gg subset perp")
ARROWS = {r"\iff", r"\implies", r"\impliedby"}

FOREIGN_WORDS = {
    "max", "min", "argmin", "argmax", "cov", "var", "Var", "Cov", "Corr", "Pr", "KL", "RSS", "TSS",
    "ESS", "SSE", "SSR", "SST", "MSE", "MAE", "RMSE", "AIC", "BIC", "ELBO", "Bias",
}  # fmt: skip
"""Typed without a backslash, these are still no products."""
INDEX_LETTERS = ("i", "j", "k", "l", r"\ell")
"""Left free and undeclared, these mean "for each"; any other subscript may be part of a name."""
ESTIMATE_MARKS = ("*", r"\star", "ML", "MLE", "MAP", "LS", "OLS", "GLS", "WLS", "opt", "ridge")
DENSITIES = ("p", "P", "q", "Pr", r"\pi")
"""Each stands for several functions, told apart by the letters of their arguments."""
VALUE_FUNCTIONS, POLICIES = (
    {*"AJQVdqv"},
    {r"\pi", r"\pi'", r"\pi^{*}", r"\pi_{\theta}", "*", r"\star"},
)
"""The superscript of V^π names a policy, and is no exponent."""
DEVIATIONS = {"s", "S", r"\sigma", r"\tau"}
"""Letters that stand for the positive root of their square."""
NAMED_SQUARES = DEVIATIONS | {"r", "R", "D", "T", r"\rho", r"\chi", r"\eta"}
"""Letters whose square a display may define."""
FUNCTION_LETTERS = {*"fghlpqFGHJLMPQR"} | commands("ell sigma phi varphi psi pi Phi Psi Gamma")
"""Before a bracket these are functions, unless the page also uses them as factors."""
BINDERS = {
    spelling: name
    for name in ("min", "max", "sup", "inf", "lim", "limsup", "liminf", "argmin", "argmax")
    for spelling in (name, "\\" + name)
}
INTEGRALS = {r"\int": 1, r"\iint": 2, r"\iiint": 3}
ORDERS = {"<", "<=", ">", ">="}
EVENT_SIGNS = {*ORDERS, "=", "!=", r"\in", r"\notin"}
SET_SIGNS = commands("cap cup setminus emptyset subseteq supset vee wedge neg")
NO_NUMBERS = {
    r"\not": r"`\not` is read only before `=` and `\in`: write the opposite relation",
    r"\overset": "what stands over or under a term may change its meaning: leave it out",
    r"\unclosed": "its braces do not balance",
    r"\quad": r"a wide space parts two expressions: put a comma, `\cdot` or a relation there",
    r"\infty": r"`\infty` is no number, and is read only as a limit",
    r"\dots": r"`\dots` leaves out terms whose pattern is not certain: write a `\sum` or a `\prod`",
    r"\int": r"`\int` has no differential that can be read: end it with `\, dx`",
}
"""Signs that no term stands for, each with the reason."""

JOINING_WORDS = {
    "and", "where", "with", "so", "thus", "hence", "then", "therefore", "gives", "that",
}  # fmt: skip
LIMITING_WORDS = {"if", "for", "when", "whenever", "provided", "given", "assuming", "at"}
DEFINING_WORDS = {"where", "with"}
FOR_ALL = {"for", "for all", "for each", "for every", "for any"}
CONDITION_WORDS = (LIMITING_WORDS - {"at"}) | DEFINING_WORDS | FOR_ALL | {"provided that"}
PROSE = JOINING_WORDS | LIMITING_WORDS | {"or", "by", "since", "as", "because", "is", "using"}
PROSE |= {"integer", "minimize", "minimise", "maximize", "maximise"}
ARROWS_IN_WORDS = {"implies": r"\implies", "iff": r"\iff", "if and only if": r"\iff"}

_KINDS = {
    "RELATION": ALGEBRAIC | _OTHER_RELATIONS,
    "ARROW": ARROWS,
    "LETTER": set(glyphs.LETTERS),
    "OPEN": set(BRACKETS),
    "CLOSE": set(BRACKETS.values()),
    "BAR": {"|", r"\|"},
    "MARK": {",", ";", ":", r"\mid"},
    "SIGN": {"+", "-"},
    "TIMES": {r"\cdot", r"\times", "*", "/", r"\odot", r"\circ", r"\otimes"},
    "PRIME": {"'"},
    "GAP": {r"\quad"},
}


_RUN_TOGETHER = re.compile("[knpqxy](log|exp|sin|cos)|[knpqxy]?log[npqxyz]|(sin|cos)x")
_SHORT_WORDS = ("net", "out", "err", "obj", "avg")
_KIND_OF = {text: name for name, members in _KINDS.items() for text in members}


def is_spelt_like_a_word(letters: str) -> bool:
    """Four small letters or more, unless they are a factor and a function, as in `ylog(p)`."""
    is_long = len(letters) > 3 and letters.isalpha() and letters.islower()
    return letters in _SHORT_WORDS or (is_long and not _RUN_TOGETHER.fullmatch(letters))


def kind(text: str) -> str:
    return "LETTER" if text.isascii() and text.isalpha() else _KIND_OF.get(text, "OTHER")

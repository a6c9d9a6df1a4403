"""The label and the arguments of a term that is known only by how it is written."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations.readers.latex import dots, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import Name, is_transpose, letter, merge_words, name_of
from derivations.readers.latex.nodes import PRIME, Node, Run, is_grouping, spell
from derivations.readers.latex.tokens import Unread
from derivations.terms import SCALAR, Shape, Term, opaque

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor

_MOST_SLOTS = 9
_SHOWN = {
    ",": ", ", ";": "; ", "|": " | ", r"\mid": " | ", "<=": r" \le ", ">=": r" \ge ",
    r"\|": r" \Vert ", "!=": r" \ne ", "<": r" \lt ", ">": r" \gt ",
}  # fmt: skip
_PLACEHOLDERS = (r"\cdot", r"\bullet", r"\infty", r"\dots", "*")


class Template:
    """Text with a slot for each term in it. What the text only mentions is a hidden argument."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.shown: list[Term] = []
        self.hidden: list[Term] = []

    @property
    def parts(self) -> list[Term]:
        return [*self.shown, *self.hidden]

    def call(self, label: str, size: Shape = SCALAR, random: bool = False) -> Term:
        return opaque(label, *self.parts, size=size, random=random)

    def slot(self, term: Term) -> str:
        self.shown.append(term)
        if len(self.shown) > _MOST_SLOTS:
            raise Unread(f"an unknown function takes at most {_MOST_SLOTS} arguments")
        return f"#{len(self.shown)}"

    def bracket(self, node: Node) -> str:
        """Round and square brackets make the same call."""
        return f"({self.arguments(node.arguments[0])})"

    def arguments(self, run: Run) -> str:
        """Each stretch between separators is read as a term."""
        self._hide_what_dots_stand_for(run)
        label, piece = "", list[Node]()
        for before, node in zip((None, *run), run, strict=False):
            if _separates(node):
                label += self._piece(tuple(piece)) + _SHOWN.get(
                    node.text, f" {self.text((node,))} "
                )
                piece = []
            elif before and before.text == r"\in" and _names_a_set(node) and node is run[-1]:
                label += self.text((node,))
            else:
                piece.append(node)
        return " ".join((label + self._piece(tuple(piece))).split())

    def _piece(self, run: Run) -> str:
        if not run or spell(run).lstrip("+-") in _PLACEHOLDERS:
            return spell(run)
        if len(run) == 1 and is_grouping(node := run[0]):
            inside = node.arguments[0]
            if any(map(_separates, inside)) and not is_transpose(node.script("^") or ()):
                label = f"{node.text}{self.arguments(inside)}{v.BRACKETS[node.text]}"
                return label + self.scripts(node.scripts)
        return self.slot(self.cursor.read(run))

    def _hide_what_dots_stand_for(self, run: Run) -> None:
        for pattern in dots.lists_in(run):
            if pattern is None:
                raise Unread(f"it is not certain what the dots in `{spell(run)}` stand for")
            self.hidden.append(self.cursor.every_item(pattern))

    def name(self, name: Name) -> str:
        return str(name.base) + self.scripts(name.scripts)

    def scripts(self, scripts: tuple[tuple[str, Run], ...]) -> str:
        return "".join(
            "'" if run == PRIME else f"{sign}{{{self._script(sign, run)}}}" for sign, run in scripts
        )

    def _script(self, sign: str, run: Run) -> str:
        if sign == "_" and spell(run).isdecimal() and len(spell(run)) == 1:
            return self.slot(self.cursor.read(run))
        return self.text(run)

    def text(self, run: Run) -> str:
        """As it is written, since f_x and f_y differ even where x = y. Only indices get slots."""
        return spell(self._marked(run))

    def _marked(self, run: Run) -> Run:
        nodes = []
        indices = {*v.INDEX_LETTERS, *self.cursor.state.indices}
        for node in merge_words(run, lambda word: len(word) > 2 and not set(word) <= indices):
            if not node.scripts and (index := self._index(node)):
                nodes.append(Node("OTHER", self.slot(index)))
                continue
            name = name_of(node)
            if name and self._may_vary(name):
                self.hidden.append(self.cursor.read((node,)))
            arguments = node.arguments if name else tuple(map(self._marked, node.arguments))
            scripts = tuple((sign, self._marked(script)) for sign, script in node.scripts)
            text = _SHOWN.get(node.text, node.text).strip()
            nodes.append(replace(node, text=text, arguments=arguments, scripts=scripts))
        return tuple(nodes)

    def _index(self, node: Node) -> Term | None:
        state, text = self.cursor.state, letter((node,))
        if text is None or text in state.indices:
            is_counter = text in v.INDEX_LETTERS or subscripts.is_index(state, (node,))
            return state.indices[text] if text and is_counter else None
        if not subscripts.is_index(state, (node,)):
            return None
        last = state.scope.prescan.ranges.get(text)
        known = subscripts.known_index(state, text)
        return (
            known
            or (last and subscripts.subscript(state, (node,), last))
            or self.cursor.read((node,))
        )

    def _may_vary(self, name: Name) -> bool:
        """The X of f_X names a law, and is no argument unless something binds or varies it."""
        state = self.cursor.state
        if any(
            part in state.parameters or part in state.scope.prescan.variables
            for part, _ in name.readings()
        ):
            return True
        text = name.base.text
        is_size = text in state.indices or text in state.scope.prescan.sizes
        is_small = not name.base.is_word and text.lstrip("\\")[0].islower()
        meaning = state.scope.plain(name)
        is_defined = meaning is not None and not meaning.declared and meaning.parameters is None
        return is_size or is_defined or (is_small and not state.scope.is_function(name))


def _names_a_set(node: Node) -> bool:
    name = name_of(node)
    return name is not None and name.base.is_capital


def _separates(node: Node) -> bool:
    is_prose = node.kind == "WORD" and (node.text.lower() in v.PROSE or not node.text.isalnum())
    return node.kind == "MARK" or node.text in v.SET_SIGNS or is_prose

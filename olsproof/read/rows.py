"""Lay a formula out as rows of atoms. An atom is one token, or a bracket or matrix with all that is in it."""

from __future__ import annotations

from typing import Literal

from olsproof.read.brackets import outermost
from olsproof.read.signs import base_of
from olsproof.read.tokens import WIDE, Token, Tokens
from olsproof.read.vocabulary import CONNECTIVES, GRIDS, LAYOUTS, OPERATORS, RELATIONS

# Gaps wider than any space: a new column of the alignment, and an empty one as in `&& \text{by parts}`.
COLUMN, EMPTY_COLUMN = WIDE + 1, WIDE + 2

Role = Literal["operand", "operator", "sign", "connective", "punctuation", "words"]

_ROLES: dict[str, Role] = {
    **dict.fromkeys(OPERATORS, "operator"),
    **dict.fromkeys(RELATIONS, "sign"),
    **dict.fromkeys(CONNECTIVES, "connective"),
    **dict.fromkeys(",;.:", "punctuation"),
}
_ONE_NUMBER = ("equation", "displaymath", "math", "split", "multline", "dmath", "subequations")
_PLAIN_KINDS = frozenset(("letter", "number", "name"))
_SIGN_STARTS = frozenset((*RELATIONS, r"\overset"))
_LAYOUT_KINDS = frozenset(("label", "tag", "caption", "begin"))


class Atom:
    __slots__ = ("gap", "role", "text", "tokens")

    def __init__(self, role: Role, tokens: Tokens, gap: int) -> None:
        self.role = role
        self.tokens = tokens
        self.gap = gap  # a token's `space`, or one of the column gaps
        self.text = tokens[0].text

    def cast_as(self, role: Role) -> Atom:
        return Atom(role, self.tokens, self.gap)


class Row:
    __slots__ = ("atoms", "captions", "indented", "labels", "system", "wraps")

    def __init__(self, system: int = 0, wraps: bool = False) -> None:
        self.atoms: list[Atom] = []
        self.labels: list[str] = []
        self.captions: list[Token] = []
        self.indented = False  # it starts with `&`
        self.system = system
        self.wraps = wraps  # its environment breaks one long equation into lines


def rows_of(tokens: Tokens) -> tuple[list[Row], list[str]]:
    """The rows that hold anything, and the labels of the formula as a whole."""
    layout = _Layout(tokens)
    layout.read()
    return layout.rows, layout.labels


def _partners(tokens: Tokens) -> dict[int, int]:
    """Where each bracket closes. One that the author left open has no entry, and hides no later sign."""
    partners: dict[int, int] = {}
    opened: list[int] = []
    last = len(tokens) - 1
    for index, token in enumerate(tokens):
        kind = token.kind
        if kind in _PLAIN_KINDS:
            continue
        if kind == "open" or kind == "begin":
            opened.append(index)
        elif kind == "close" and token.text != "}":
            if opened and not _is_firm(tokens[opened[-1]]):
                partners[opened.pop()] = index
        elif kind == "close" or kind == "end":
            while opened and not _is_firm(tokens[opened[-1]]):
                opened.pop()
            if opened:
                partners[opened.pop()] = index
        elif token.text == "&" and (
            tokens[min(index + 1, last)].text in _SIGN_STARTS or tokens[index - 1].text in RELATIONS
        ):
            while opened and not _is_firm(tokens[opened[-1]]):
                opened.pop()
    return partners


def _is_firm(opening: Token) -> bool:
    return opening.kind == "begin" or opening.text == "{"


class _Layout:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.partners = _partners(tokens)
        self.rows: list[Row] = []
        self.labels: list[str] = []
        self.row = Row()
        self.open: list[tuple[str, int]] = []  # the environments being laid out, with their system
        self.systems = 0
        self.columns = 0

    def read(self) -> None:
        tokens, index = self.tokens, 0
        while index < len(tokens):
            token = tokens[index]
            if not self.columns and (token.kind in _PLAIN_KINDS or token.text in OPERATORS):
                self.row.atoms.append(Atom(_ROLES.get(token.text, "operand"), (token,), token.space))
                index += 1
            else:
                index = self._step(index, token)
        self._end_row()
        self.labels += self.row.labels

    def _step(self, index: int, token: Token) -> int:
        if token.text == "&":
            self.columns += 1
            self.row.indented |= not self.row.atoms
        elif token.text == r"\\":
            self._end_row()
        elif token.kind in ("label", "tag"):
            self._label(token, index)
        elif token.kind == "caption":
            self.row.captions.append(token)
        elif token.kind == "begin" and self._is_layout(index):
            self.systems += token.content == "cases"
            self.open.append((token.content, self.systems if token.content == "cases" else self.row.system))
            self._change_environment(token)
        elif token.kind == "end" and self.open:
            self.open.pop()
            self._change_environment(token)
        else:
            return self._atom(index, token)
        return index + 1

    def _label(self, token: Token, index: int) -> None:
        """A label belongs to its row, unless it stands outside every row or its environment has one number."""
        outside = not self.open and not self.row.atoms and (index == 0 or self.tokens[index - 1].text != r"\\")
        whole = outside or (self.open and self.open[-1][0] in _ONE_NUMBER)
        (self.labels if whole else self.row.labels).append(token.content)

    def _is_layout(self, index: int) -> bool:
        """A grid holds statements, not entries, if it stands alone and has a relation in its first row."""
        name = self.tokens[index].content
        if name in LAYOUTS:
            return True
        atoms = self.row.atoms
        if name not in GRIDS or (atoms and atoms[-1].role in ("sign", "operator")):
            return False
        inside = self.tokens[index + 1 : self.partners.get(index, len(self.tokens))]
        stands_alone = (
            not atoms
            or atoms[-1].role != "operand"
            or atoms[-1].tokens[0].kind == "text"
            or self.tokens[index].space == WIDE
        )
        return stands_alone and any(token.text in RELATIONS for _, token in outermost(inside))

    def _change_environment(self, token: Token) -> None:
        """A row ends with a grid, but runs on into an alignment: `y = \\begin{aligned}[t] &a \\\\ &+ b`."""
        atoms = self.row.atoms
        if token.content in GRIDS or token.kind == "end" or not atoms or atoms[-1].role not in ("sign", "operator"):
            self._end_row()

    def _end_row(self) -> None:
        if self.row.atoms:
            self.rows.append(self.row)
        waiting = [] if self.row.atoms else self.row.labels
        name, system = self.open[-1] if self.open else ("", 0)
        self.row = Row(system, name.startswith("multline"))
        self.row.labels = waiting
        self.columns = 0

    def _atom(self, index: int, token: Token) -> int:
        tokens, end = self.tokens, self._end_of(index)
        role = "operand" if token.kind == "open" else _ROLES.get(token.text, "operand")
        if token.text in ("^", "_") and end < len(tokens) and tokens[end].text not in ("&", r"\\"):
            end = self._end_of(end)
        elif token.text == r"\overset" and end in self.partners and (base := self._end_of(end)) in self.partners:
            end = self._end_of(base)
            last = base_of(tokens[index:end])
            role = _ROLES[last.text] if last.text in RELATIONS or last.text in CONNECTIVES else "operand"
        elif role == "sign" and end + 1 < len(tokens) and tokens[end].text in ("^", "_"):
            end = self._end_of(end + 1)
        gap = min(WIDE + self.columns, EMPTY_COLUMN) if self.columns else token.space
        self.row.atoms.append(Atom(role, self._without_layout(tokens[index:end]) if end > index + 1 else (token,), gap))
        self.columns = 0
        return end

    def _end_of(self, index: int) -> int:
        return self.partners.get(index, index) + 1

    def _without_layout(self, tokens: Tokens) -> Tokens:
        """A bracket may run over several rows. Row breaks in a matrix or a subscript are no layout."""
        if not [token for token in tokens if token.kind in _LAYOUT_KINDS or token.text in ("&", r"\\")]:
            return tokens
        kept: list[Token] = []
        keeps_rows = [False]
        for token in tokens:
            if token.kind in ("label", "tag"):
                self.row.labels.append(token.content)
                continue
            if token.kind == "caption":
                self.row.captions.append(token)
                continue
            if _is_firm(token):
                keeps_rows.append(token.kind != "begin" or token.content not in LAYOUTS)
            visible = keeps_rows[-1] or not (token.text in ("&", r"\\") or token.kind in ("begin", "end"))
            if (token.kind == "end" or token.text == "}") and len(keeps_rows) > 1:
                keeps_rows.pop()
            if visible:
                kept.append(token)
        return tuple(kept) or tokens

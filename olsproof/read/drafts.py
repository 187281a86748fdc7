"""A statement while it is being read, and where one statement ends and the next begins inside a row."""

from __future__ import annotations

from olsproof.read.document import Connective, Sign, Statement
from olsproof.read.lexer import made
from olsproof.read.rows import EMPTY_COLUMN, Atom, Row
from olsproof.read.signs import with_remark, worded
from olsproof.read.tokens import BLANK, TIGHT, WIDE, Token, Tokens

_RANGE_SIGNS = frozenset("<≤>≥≠∈∉")
_MOST_ASIDES = 12
_LONGEST_REMARK = 1000  # characters


class Draft:
    """Its last side is open."""

    def __init__(self, connective: Connective, lead: str, row: Row, elided: bool = False) -> None:
        self.sides: list[list[Atom]] = [[]]
        self.signs: list[Sign] = []
        self.connective = connective
        self.lead = lead
        self.prefix: Tokens = ()
        self.qualifiers: list[Draft] = []
        self.remark = ""
        self.labels: list[str] = []
        self.row = row  # its first
        self.is_aligned = False  # an `&` stands beside one of its signs
        self.elided = elided

    @property
    def side(self) -> list[Atom]:
        return self.sides[-1]

    @property
    def is_empty(self) -> bool:
        return not self.signs and not _trimmed(self.sides[-1])

    @property
    def is_unfinished(self) -> bool:
        return self.side[-1].role == "operator" if self.side else bool(self.signs)

    @property
    def is_a_range(self) -> bool:
        r"""`i = 1, \dots, n`, `x > 0` or `0 < p < 1`: a condition even with no word before it."""
        operators = {sign.operator for sign in self.signs}
        if operators == {"="} and len(self.sides) == 2:
            is_list = any(_parts_a_list(self.side, index) for index in range(len(_trimmed(self.side))))
            return is_list and all(atom.tokens[0].kind == "letter" or atom.text in ",_" for atom in self.sides[0])
        is_simple = any(0 < len(side) < 8 and all(map(_is_simple, side)) for side in self.sides[:2])
        return bool(operators) and operators <= _RANGE_SIGNS and is_simple

    def add_remark(self, tokens: Tokens) -> None:
        if len(self.remark) < _LONGEST_REMARK:
            self.remark = f"{self.remark} {worded(tokens)}".strip()
            if self.signs:
                self.signs[-1] = with_remark(self.signs[-1], tokens)

    def statement(self, labels: tuple[str, ...] = ()) -> Statement:
        """`labels` are those of the whole formula, which name the chain by its last link."""
        if self.signs and labels:
            self.signs[-1] = self.signs[-1]._replace(labels=self.signs[-1].labels + labels)
        return Statement(
            tuple([tokens_of(side) for side in self.sides]),
            tuple(self.signs),
            self.connective,
            self.lead,
            self.prefix,
            tuple([qualifier.statement() for qualifier in self.qualifiers if not qualifier.is_empty]),
            self.remark,
            tuple(dict.fromkeys((*self.labels, *labels))),
            self.row.system,
            self.elided,
        )


def open_chains(drafts: list[Draft]) -> list[Draft]:
    r"""The statements that a new row may carry on, one for each column.

    An aside is passed over: below `a &= b \text{ where } c = d`, a row `&= e` continues the chain of `a`.
    """
    recent = drafts[-_MOST_ASIDES:]
    is_aligned = any(draft.is_aligned for draft in recent)
    asides = ("where", "because", "comma", "and", "or") if is_aligned else ("where", "because")
    for draft in reversed(recent):
        if draft.is_aligned and draft.connective == "comma":
            return [other for other in recent if other.row is draft.row and other.is_aligned]
        if draft.is_aligned or not (draft.connective in asides or (draft.connective == "comma" and draft.is_a_range)):
            return [draft]
    return recent[-1:]


def best_cut(side: list[Atom], start: int, is_equals: bool) -> int | None:
    r"""Where the atoms between two signs part, if they do: at the widest gap, or else at a comma.

    Of equal commas the last ends a list of values (`i = 1, 2, j = 3`), and the first starts one of names
    (`a = 1, x, y \in S`).
    """
    cuts: list[tuple[int, int]] = []
    for index in range(start + 1, len(side)):
        before, atom = side[index - 1], side[index]
        if before.role == "punctuation" and atom.role != "punctuation":
            is_decimal = atom.gap == TIGHT and index + 1 == len(side) and atom.tokens[0].kind == "number"
            if before.text == ";" or (before.text == "." and atom.gap > TIGHT):
                cuts.append((2 * max(atom.gap, BLANK) + 1, index))
            elif _parts_a_list(side, index - 1) and not is_decimal:
                cuts.append((2 * max(atom.gap, before.gap, BLANK) + 1, index))
        elif before.role == "operand" and _starts_afresh(atom):
            cuts.append((2 * atom.gap, index))
        elif atom.gap == BLANK and before.role == atom.role == "operand" and _lacks_row_break(side, index):
            cuts.append((0, index))
    if not cuts:
        return None
    widest = max(width for width, _ in cuts)
    best = [index for width, index in cuts if width == widest]
    return best[-1] if is_equals or any(atom.text == r"\dots" for atom in side[: best[0] + 3]) else best[0]


def tokens_of(side: list[Atom]) -> Tokens:
    """An empty column inside a side is kept as `&`: what follows it may be a remark, and is no factor."""
    tokens: list[Token] = []
    for index, atom in enumerate(_trimmed(side)):
        if atom.gap == EMPTY_COLUMN and index and atom.role == side[index - 1].role == "operand":
            tokens.append(made("&", atom.tokens[0]))
        tokens += atom.tokens
    return tuple(tokens)


def _starts_afresh(atom: Atom) -> bool:
    return atom.gap >= WIDE if atom.role == "operand" else atom.text == "-" and atom.gap == EMPTY_COLUMN


def _lacks_row_break(side: list[Atom], index: int) -> bool:
    r"""Whether the author started a new equation here with an empty line, or a line `y_2 = ...`, and forgot `\\`."""
    last, first = side[index - 1].tokens[-1], side[index].tokens[0]
    lines = first.source.text.count("\n", last.end, first.start)
    is_a_name = len(side) - index < 4 and first.kind == "letter" and all(a.text in "_^" for a in side[index + 1 :])
    return bool(lines) and (is_a_name or (lines > 1 and first.source.text[last.end : first.start].isspace()))


def _parts_a_list(side: list[Atom], index: int) -> bool:
    """Whether a comma stands here that is not inside a number such as 68,500 or 0,25."""
    if side[index].text != ",":
        return False
    if index == 0 or index + 1 == len(side):
        return True
    before, after = side[index - 1].tokens[0], side[index + 1].tokens[0]
    return not (before.kind == after.kind == "number" and after.space == TIGHT and len(after.text) > 1)


def _is_simple(atom: Atom) -> bool:
    return atom.role != "operator" and (atom.text in ("_", "^", "{") or len(atom.tokens) == 1)


def _trimmed(side: list[Atom]) -> list[Atom]:
    end = len(side)
    while end and side[end - 1].role == "punctuation":
        end -= 1
    return side[:end]

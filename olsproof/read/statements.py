"""Split a formula into statements: chains of sides and signs, with their connectives, conditions and remarks."""

from __future__ import annotations

from collections import deque
from itertools import pairwise, takewhile
from typing import NamedTuple

from olsproof.read.document import Connective, Statement
from olsproof.read.drafts import Draft, best_cut, open_chains, tokens_of
from olsproof.read.lexer import made_words
from olsproof.read.phrases import phrased
from olsproof.read.rows import COLUMN, EMPTY_COLUMN, Atom, Row, rows_of
from olsproof.read.signs import base_of, sign_of, with_remark, worded
from olsproof.read.tokens import THIN, WIDE, Token, Tokens
from olsproof.read.vocabulary import CONNECTIVES, ONE_ARGUMENT, OPERATORS, UNARY_OPERATORS
from olsproof.read.words import Role, role_of, takes_an_object

_DOTS = frozenset((r"\dots", r"\vdots", r"\ddots", ".", ","))
_PLAIN = ONE_ARGUMENT | OPERATORS | {"{", "}", r"\frac"}
_LOOK_AHEAD = 200  # atoms
_MOST_LABELS = 50


def statements_of(tokens: Tokens, labels: tuple[str, ...] = ()) -> tuple[Statement, ...]:
    """`labels` are those that the document's format gives the formula from outside."""
    if tokens and all(map(_is_plain, tokens)):  # half of all formulas
        return (Statement((tokens,), labels=labels),)
    rows, whole = rows_of(tokens)
    splitter = _Splitter()
    for row, following in pairwise([*rows, Row()]):
        splitter.read(row, following)
    return splitter.finish((*labels, *whole[:_MOST_LABELS]))


def _is_plain(token: Token) -> bool:
    """Whether a token can do nothing but stand in a side."""
    return token.space < THIN and (token.kind in ("letter", "number") or token.text in _PLAIN)


class _Words(NamedTuple):
    atom: Atom
    text: str
    is_closed: bool  # in brackets, so that nothing after them is part of them
    role: Role | None
    following: list[Atom]  # up to the next sign or arrow
    leads_a_statement: bool

    @classmethod
    def at(cls, atoms: list[Atom], index: int) -> _Words:
        first, ahead = atoms[index].tokens[0], atoms[index + 1 : index + _LOOK_AHEAD]
        text = first.content if first.kind == "text" else ""
        is_closed = not text or (text[0] in "([" and text[-1] in ")].")
        following = list(takewhile(lambda atom: atom.role not in ("sign", "connective"), ahead))
        leads = 0 < len(following) < len(ahead) and ahead[len(following)].role == "sign"
        return cls(atoms[index], text, is_closed, None if is_closed else role_of(text.lstrip("([")), following, leads)


class _Splitter:
    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self.host: Draft | None = None  # the statement last begun or carried on
        self.current: Draft | None = None  # takes the next operand: the host, or a condition
        self.columns: list[Draft] = []  # the chains that the later columns of this row may carry on
        self.waiting: list[Draft] = []  # conditions that came before their statement
        self.row = Row()
        self.row_start = 0  # where the current row began in the open side
        self.on_row: list[tuple[Draft, int]] = []  # the statements on this row, each with its first link there
        # What the next statement or sign will be given:
        self.connective: Connective = ""
        self.lead: list[Token] = []
        self.captions: deque[Token] = deque()
        self.elided = False

    def read(self, row: Row, following: Row) -> None:
        atoms = phrased(row)
        if all(atom.text in _DOTS for atom in atoms) and not self._is_unfinished():
            self.elided |= bool(atoms)
            return
        self.row = row
        self.captions += row.captions
        last = self.host
        self.columns = []
        if last and atoms and atoms[0].role == "sign" and last.signs and not self._is_unfinished():
            last, *self.columns = open_chains(self.drafts)
        if last and atoms and self._continues(last, atoms, following):
            self.host, self.current = last, self.current if self._is_unfinished() else last
            self.on_row = [(last, max(len(last.signs) - (atoms[0].role != "sign"), 0))]
            if last.side and atoms[0].role == "operator" and last.side[-1].text == atoms[0].text:
                del atoms[0]  # some authors repeat the operator after the break
        else:
            self.current, self.on_row = None, []
            self.connective = self.connective or ("row" if last else "")
        self.row_start = len(self.current.side) if self.current else 0
        self._read_atoms(atoms)
        if row.labels:
            self._label_row(tuple(row.labels[:_MOST_LABELS]), atoms)

    def finish(self, labels: tuple[str, ...]) -> tuple[Statement, ...]:
        self._remark(tuple(self.lead))
        kept: list[Draft] = []
        for draft in self.drafts + self.waiting:
            if kept and draft.connective == "comma" and not draft.lead and draft.is_a_range and not kept[-1].is_a_range:
                kept[-1].qualifiers += [draft, *draft.qualifiers]
                draft.qualifiers = []
            elif not draft.is_empty:
                kept.append(draft)
        return tuple([draft.statement(labels) for draft in kept])

    def _label_row(self, labels: tuple[str, ...], atoms: list[Atom]) -> None:
        for draft, first in self.on_row:
            draft.labels += labels
            draft.signs[first:] = [sign._replace(labels=labels) for sign in draft.signs[first:]]
        for label in labels:
            if " " in label and atoms:  # `\tag{by parts}`
                self._remark((made_words(label, atoms[-1].tokens[-1]),))

    def _is_unfinished(self) -> bool:
        return self.current is not None and self.current.is_unfinished

    def _continues(self, last: Draft, atoms: list[Atom], following: Row) -> bool:
        """Whether a row carries on the last statement. A row with a sign of its own usually starts another."""
        first = atoms[0]
        if self.connective not in ("", "row") or first.role in ("connective", "words"):
            return False
        if first.role in ("sign", "punctuation") or self._is_unfinished():
            return True
        has_sign = any(atom.role == "sign" for atom in atoms)
        if (last.side and last.side[-1].role == "punctuation") or last.row.system != self.row.system:
            return first.role == "operator" and not has_sign
        hangs = self.row.wraps or (self.row.indented and not last.row.indented)
        if first.role == "operator":
            return not has_sign or first.text not in UNARY_OPERATORS or not last.signs or hangs
        if has_sign or self.lead:
            return self.row.wraps and not last.signs
        return hangs or (bool(last.signs) and not (following.atoms and following.atoms[0].role == "sign"))

    def _read_atoms(self, atoms: list[Atom]) -> None:
        index = 0
        while index < len(atoms):
            atom = atoms[index]
            index += 1
            if self.current and atom.role in ("operand", "operator"):
                self.current.sides[-1].append(atom)
            elif atom.role == "words":
                index = self._words(atoms, index - 1)
            elif atom.role == "connective" or (atom.role == "sign" and self._is_implication(atoms, index - 1)):
                self.current, self.connective = None, CONNECTIVES.get(base_of(atom.tokens).text, "implies")
                self.lead += [token for token in atom.tokens if token.kind in ("text", "reference")]
            elif atom.role == "sign":
                self._sign(atom, starts_row=index == 1)
                self._open().is_aligned |= any(near.gap >= COLUMN for near in atoms[index - 1 : index + 1])
            elif atom.text == ":" and self._ends_prefix(atoms, index):
                continue
            elif self.current or atom.role != "punctuation":
                self._open().side.append(atom)

    def _open(self) -> Draft:
        if self.current is None:
            lead = worded(self.lead).strip(" ,:") if self.lead else ""
            self.host = self.current = Draft(self.connective, lead, self.row, self.elided)
            self.current.qualifiers, self.waiting = self.waiting, []
            self.drafts.append(self.current)
            self.on_row.append((self.current, 0))
            self.connective, self.lead, self.elided, self.row_start = "", [], False, 0
        return self.current

    def _is_implication(self, atoms: list[Atom], index: int) -> bool:
        """An arrow between two equations means "so"."""
        if base_of(atoms[index].tokens).text != r"\to":
            return False
        ahead = atoms[index + 1 : index + _LOOK_AHEAD]
        later = next((atom for atom in ahead if atom.role in ("sign", "words") or atom.text == ","), None)
        draft = self.current
        ends_equation = draft and draft is self.host and draft.signs and draft.signs[-1].operator == "="
        return bool((index == 0 or ends_equation) and later and later.text == "=")

    def _ends_prefix(self, atoms: list[Atom], after: int) -> bool:
        r"""The colon of `H_0: \mu = 0` or `\forall x: f(x) > 0`, but not that of a ratio."""
        draft = self.current
        if draft is None or (after < len(atoms) and atoms[after].text == "="):
            return False
        if self.waiting[-1:] == [draft]:
            self.current = None
            return True
        draft = self._split(draft, is_equals=True) if draft.signs else draft
        is_ratio = [atom.text for atom in atoms[after + 1 : after + 4 : 2]] == ["=", ":"]
        if draft.signs or draft.prefix or is_ratio or (after + 1 < len(atoms) and atoms[after + 1].text == ":"):
            self.row_start = len(draft.side)
            return False
        draft.prefix = tokens_of(draft.side)
        draft.side.clear()
        return True

    def _sign(self, atom: Atom, starts_row: bool) -> None:
        sign = sign_of(atom.tokens)
        if self.current is None and self.drafts:  # words or an arrow stand before the sign, but no left side
            self._resume(open_chains(self.drafts)[0])
        elif self.columns and atom.gap == EMPTY_COLUMN and not starts_row:
            self._resume(self.columns.pop(0))
        draft = self._open()
        while self.captions and self.captions[0].start < sign.token.start:
            self.lead.append(self.captions.popleft())
        if self.lead:
            sign, self.lead = with_remark(sign, self.lead), []
        if draft.signs or self.waiting[-1:] == [draft]:
            draft = self._split(draft, sign.operator == "=")
        if draft.side and draft.side[-1].text == ":" and sign.operator == "=":
            sign = sign._replace(operator=":=", token=sign.token._replace(start=draft.side.pop().tokens[0].start))
        if draft.signs and not draft.side and draft.signs[-1].operator in (sign.operator, "="):
            draft.signs[-1] = sign  # repeated after a row break, or doubled as in the sign of independence
            return
        draft.signs.append(sign)
        draft.sides.append([])
        draft.remark, self.row_start, self.elided = "", 0, False

    def _resume(self, draft: Draft) -> None:
        self.host = self.current = draft
        self.connective, self.row_start = "", len(draft.side)
        self.on_row.append((draft, len(draft.signs)))

    def _split(self, draft: Draft, is_equals: bool) -> Draft:
        """Before another sign: if the open side holds the start of the next statement, begin that one."""
        cut = best_cut(draft.side, self.row_start, is_equals or not draft.signs)
        if cut is None or (not draft.signs and not is_equals and cut + 1 == len(draft.side)):
            return draft  # the second case is `\forall x, y > 0`
        rest = draft.side[cut:]
        del draft.side[cut:]
        if [atom.text for atom in draft.side[-3:]] == [",", r"\dots", ","] and len(draft.side) > 3 and is_equals:
            self.elided = rest[0].text == draft.sides[0][0].text if draft.sides[0] else False
            del draft.side[len(draft.side) - 3 * self.elided :]
        is_waiting = self.waiting[-1:] == [draft]
        if is_waiting or draft is self.host or (is_equals and self.host and self.host.signs):
            self.current, self.connective = None, "" if is_waiting else "comma"
        else:
            self._qualify(draft.lead, "comma")
        self._open().side.extend(rest)
        return self._open()

    def _qualify(self, lead: str, connective: Connective = "") -> None:
        leads_the_way = self.waiting or (self.current is None and self.connective not in ("", "row"))
        self.current = Draft(connective, lead, self.row)
        (self.host.qualifiers if self.host and not leads_the_way else self.waiting).append(self.current)
        self.row_start = 0

    def _words(self, atoms: list[Atom], index: int) -> int:
        """Read the words at `index`, with any maths that is part of them. Returns where to go on."""
        words = _Words.at(atoms, index)
        if self._interrupts_a_side(words):
            return index + 1
        tokens, current = words.atom.tokens, self.current
        if words.role is not None and (words.role != "reason" or words.leads_a_statement):
            self._join(words, words.role)
        elif current is None and (words.leads_a_statement or not self.drafts or not words.is_closed):
            self.lead += tokens
        elif words.leads_a_statement:
            self.current, self.connective, self.lead = None, "comma", [] if words.is_closed else list(tokens)
            self._remark(tokens if words.is_closed else ())
        else:
            self._remark(tokens_of([words.atom, *words.following]))
            return index + 1 + len(words.following)
        return index + 1

    def _interrupts_a_side(self, words: _Words) -> bool:
        """Whether the side goes on after the words. Unless they are plainly a remark, they stay and make it unread."""
        if not words.following or takes_an_object(words.text):
            return False
        after = words.following[0]
        adds = after.role == "operator" and (words.role in (None, "reason") or after.text not in UNARY_OPERATORS)
        if adds and self.current is None and self.host and not words.leads_a_statement:
            self._resume(self.host)
        if self.current is None:
            return False
        goes_on = adds or (self.current.is_unfinished and words.role in (None, "reason"))
        if goes_on and (words.is_closed or after.gap >= WIDE):
            self._remark(words.atom.tokens)
        elif goes_on or (words.is_closed and after.role == "operand" and not words.leads_a_statement):
            self.current.side.append(words.atom.cast_as("operand"))
        else:
            return False
        return True

    def _join(self, words: _Words, role: Role) -> None:
        """Start the condition or the statement that a joining word brings in."""
        current, tokens, lead = self.current, words.atom.tokens, words.text.strip(" ,:([")
        if role == "reason" or (role == "condition" and not words.following):
            self._remark(tokens)
        if role == "condition" or (role == "reason" and current):
            self._qualify(lead, "because" if role == "reason" else "")
        elif current and current is not self.host and (role == "and" or role == "or"):
            self._qualify(current.lead, role)
        else:
            self.current, self.connective, self.lead = None, "because" if role == "reason" else role, list(tokens)

    def _remark(self, tokens: Tokens) -> None:
        if tokens and self.host:
            self.host.add_remark(tokens)

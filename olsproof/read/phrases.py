r"""Tell the words and asides in a row from its operands: `\text{Var}` and `\text{kg}` are maths, `\text{so}` is not."""

from __future__ import annotations

import re

from olsproof.read.brackets import outermost
from olsproof.read.lexer import made_words
from olsproof.read.rows import Atom, Row, rows_of
from olsproof.read.signs import worded
from olsproof.read.tokens import BLANK, THIN, TIGHT, WIDE, Token
from olsproof.read.vocabulary import RELATIONS
from olsproof.read.words import role_of

_SPOKEN = {r"\forall": "for all", r"\exists": "for some", r"\because": "because"}
_SPOKEN_IF_SPACED = {r"\wedge": "and", r"\&": "and", r"\vee": "or"}
_END_MARKS = (r"\square", r"\blacksquare", r"\Box", r"\qed", r"\checkmark")
_NOTABLE = frozenset((*_SPOKEN, *_SPOKEN_IF_SPACED, *_END_MARKS, "(", "[", "<"))
_EQUATION_NUMBER = r"\((\d[\d.]*[a-z]?'*|\*+|\\star|\\dagger|[iv]+)\)"
_TAKE_A_CONDITION = ("P", "p", "q", "f", "E", "I", "1", "}")  # `P\,(X = 1)` is no aside


def phrased(row: Row) -> list[Atom]:
    """The row's atoms, in which only what stands outside the maths has the role "words".

    An equation number typed by hand moves to the row's labels.
    """
    atoms = _with_margin_note(_with_unmarked_words(row.atoms))
    if len(atoms) > 2 and atoms[0].tokens[0].kind == "number" and atoms[1].text in ".)" and atoms[2].gap >= THIN:
        del atoms[:2]  # the number of a list item
    result: list[Atom] = []
    for index, atom in enumerate(atoms):
        first = atom.tokens[0]
        if first.kind in ("text", "name", "reference") or first.text in _NOTABLE:
            before = result[-1] if result else None
            after = atoms[index + 1] if index + 1 < len(atoms) else None
            if (number := _equation_number(atom, before, after)) is not None:
                row.labels.append(number)
            elif first.text == "<":
                result.append(_angle_bracket(atoms, index, before))
            else:
                result += _classified(atom, before, after)
        else:
            result.append(atom)
    if result and result[-1].text == ")" and any(a.role == "words" and a.text.startswith(r"\text{(") for a in result):
        result.pop()  # it ends `\text{(since } a = b \text{)}`
    return result


def _with_margin_note(atoms: list[Atom]) -> list[Atom]:
    r"""The end of a row may be `\quad | -3` (what is done next), `\quad \leftarrow \text{..}` or `\dots (1)`."""
    start = len(atoms) - 1
    while start > 0 and atoms[start - 1].text in (r"\dots", "."):
        start -= 1
    if 0 < start < len(atoms) - 1 and atoms[start - 1].role == "operand" and atoms[-1].text == "(":
        number = Atom(atoms[-1].role, atoms[-1].tokens, WIDE)
        is_product = any(atom.text == "(" for atom in atoms[max(start - 2, 0) : start])
        if not is_product and _equation_number(number, atoms[start - 1], None):
            return [*atoms[:start], number]
    start = max([index for index, atom in enumerate(atoms) if atom.gap >= WIDE], default=0)
    if 0 < start < len(atoms) - 1 and atoms[start - 1].role in ("operand", "punctuation"):
        mark, first, *rest = atoms[start:]
        operates = mark.text in ("|", r"\mid", "/") and (first.role == "operator" or first.text == ":")
        points = mark.text == r"\leftarrow" and first.tokens[0].kind == "text"
        if points or (operates and not any(atom.role == "sign" or atom.text == "|" for atom in rest)):
            words = worded(token for atom in (first, *rest) for token in atom.tokens)
            return [*atoms[:start], _spoken(f"({words})", mark.tokens[0], mark.gap)]
    return atoms


def _with_unmarked_words(atoms: list[Atom]) -> list[Atom]:
    r"""Letters between two spaces that spell a joining word, as in `\quad and \quad`, are that word."""
    atoms = list(atoms)
    spaced = [index for index, atom in enumerate(atoms) if atom.gap >= THIN]
    for start, end in zip(spaced[-2::-1], spaced[:0:-1], strict=False):
        run = atoms[start:end]
        is_word = 1 < len(run) < 8 and all(len(atom.text) == 1 and atom.text.islower() for atom in run)
        between_operands = start and {atoms[start - 1].role, atoms[end].role} <= {"operand", "punctuation"}
        if is_word and between_operands and all(atom.gap == TIGHT for atom in run[1:]):
            word = "".join(atom.text for atom in run)
            if role_of(word) and (len(word) > 2 or word in ("if", "or", "so")):
                atoms[start:end] = [_spoken(word, run[0].tokens[0], run[0].gap)]
    return atoms


def _equation_number(atom: Atom, before: Atom | None, after: Atom | None) -> str | None:
    is_last = after is None and before and before.role not in ("sign", "operator", "words") and atom.gap >= WIDE
    is_first = before is None and after and after.gap >= WIDE and after.role not in ("sign", "operator")
    if not (is_last or is_first):
        return None
    match = re.fullmatch(_EQUATION_NUMBER, "".join(t.content if t.kind == "text" else t.text for t in atom.tokens))
    return match and match[1]


def _angle_bracket(atoms: list[Atom], index: int, before: Atom | None) -> Atom:
    """`<u, v>` with nothing to its left is an inner product. The atoms up to its end are changed in place."""
    if before is None or before.role in ("sign", "operator"):
        end = next((later for later in range(index + 2, len(atoms))[:40] if atoms[later].role == "sign"), index)
        if atoms[end].text == ">":
            closing = atoms[end].tokens[0]._replace(kind="close", text=r"\rangle")
            atoms[end] = Atom("sign", (closing, *atoms[end].tokens[1:]), BLANK)
            atoms[index + 1 : end + 1] = [Atom("operand", atom.tokens, BLANK) for atom in atoms[index + 1 : end + 1]]
            return Atom("operand", (atoms[index].tokens[0]._replace(kind="open", text=r"\langle"),), BLANK)
    return atoms[index]


def _classified(atom: Atom, before: Atom | None, after: Atom | None) -> list[Atom]:
    first = atom.tokens[0]
    if first.kind == "open":
        return _aside(atom) if len(atom.tokens) > 2 and _is_set_off(atom, before, after) else [atom]
    if first.kind == "reference":
        return [atom.cast_as("words")]
    if first.kind in ("text", "name"):
        is_words = _is_words(atom, before, after)
        return [_spoken(first.content, first, atom.gap) if is_words else atom.cast_as("operand")]
    if first.text in _END_MARKS:
        return [atom] if after or before is None or before.role in ("sign", "operator") else []
    if first.text in _SPOKEN or (atom.gap >= THIN and (after is None or after.gap >= THIN)):
        return [_spoken((_SPOKEN | _SPOKEN_IF_SPACED)[first.text], first, atom.gap)]
    return [atom]


def _spoken(words: str, at: Token, gap: int) -> Atom:
    return Atom("words", (made_words(words, at),), gap)


def _is_set_off(atom: Atom, before: Atom | None, after: Atom | None) -> bool:
    if before is None:
        return after is None
    if before.role in ("sign", "operator") or (after and after.role != "punctuation" and after.gap < WIDE):
        return False
    last = before.tokens[-1]
    may_apply = last.kind in ("name", "text", "command") or last.text in _TAKE_A_CONDITION
    return atom.gap >= WIDE or before.role != "operand" or (atom.gap == THIN and not may_apply)


def _aside(atom: Atom) -> list[Atom]:
    """A bracket set off at the end: a condition such as `(x > 0)`, a remark, or after all a factor."""
    inside = atom.tokens[1:-1]
    tokens = [token for _, token in outermost(inside)]
    if any(token.text in RELATIONS or token.text in _SPOKEN for token in tokens):
        if inside[0].kind == "text" and " " in inside[0].text and role_of(inside[0].content) is None:
            return [atom.cast_as("words")]
        atoms = [part for row in rows_of(inside)[0] for part in phrased(row)]
        return atoms if atoms and atoms[0].role == "words" else [_spoken("for", atom.tokens[0], atom.gap), *atoms]
    has_phrase = any(token.kind == "reference" or (token.kind == "text" and " " in token.text) for token in tokens)
    is_a_word = inside[0].kind == "text" and atom.gap >= WIDE and (len(inside) == 1 or role_of(inside[0].content))
    return [atom.cast_as("words") if has_phrase or is_a_word else atom]


def _is_words(atom: Atom, before: Atom | None, after: Atom | None) -> bool:
    token = atom.tokens[0]
    words = token.content
    lacks_operand = before is not None and before.role in ("operator", "sign")
    if token.kind == "text" and (words[0] in "([" or words[-1] == ":"):
        return not lacks_operand or (after is not None and after.role == "operand")
    if lacks_operand or (after is not None and after.text in ("^", "_")):
        return False
    if not words.isupper() and role_of(words):
        if after is not None and before is None and (after.role == "sign" or after.tokens[0].kind == "open"):
            return words.islower() and (after.role != "sign" or " " not in words)  # else it names a value
        return token.kind == "text" or atom.gap >= THIN or (after is not None and after.gap >= THIN)
    return token.kind == "text" and _is_remark(atom, before, after)


def _is_remark(atom: Atom, before: Atom | None, after: Atom | None) -> bool:
    """Words with no known role are a remark only where they cannot be a name, a function or a unit."""
    words = atom.tokens[0].content
    is_phrase = " " in words or (not words.isascii() and len(words) > 3)
    leads_on = after is not None and after.gap < WIDE and after.role != "punctuation"
    if after is not None and leads_on:
        is_applied = after.role == "operator" or after.tokens[0].kind == "open"
        if after.role == "sign" or (is_applied and not is_phrase):
            return False
    if before is None or before.role != "operand":
        if after is None:
            return before is not None or is_phrase
        return not leads_on and after.role not in ("sign", "operator")
    if before.tokens[-1].kind == "number":  # a unit must stay with its number
        return atom.gap > WIDE or (atom.gap == WIDE and is_phrase)
    return atom.gap >= WIDE or is_phrase

"""Carry out splices: on tokens, to try them, and as edits of the source, to write them."""

from __future__ import annotations

from collections.abc import Sequence

from olsproof.findings import Edit
from olsproof.read.tokens import BLANK, Token, Tokens, extent
from olsproof.repair.layout import Splice
from olsproof.repair.snippets import Snippet, glued

_PAIRS = (("<", ">"), ("≤", "≥"), (r"\le", r"\ge"), (r"\lt", r"\gt"), ("⩽", "⩾"))
_OPENERS = (" ", "{", "(")  # no blank is needed after these
_LONGEST_COMMAND = 40
_LONGEST_QUOTE = 40


def spliced(tokens: Tokens, splices: Sequence[Splice]) -> Tokens:
    """The new tokens stand, as if from a macro, at the place of the old ones."""
    result: list[Token] = []
    done = 0
    for start, end, old, parts in splices:
        low, high = extent(old.tokens)
        source, space = tokens[start].source, max(tokens[start].space, BLANK)
        result += tokens[done:start]
        result += [
            Token(token.kind, token.text, low, high, source, token.space if place else space, False)
            for place, token in enumerate([token for part in parts for token in part.tokens])
        ]
        done = end
    return (*result, *tokens[done:])


def edits_of(splices: Sequence[Splice]) -> tuple[Edit, ...]:
    """The edits, with any blank that is needed to keep a command apart from a letter."""
    source = splices[0].old.tokens[0].source
    places = [extent(splice.old.tokens) for splice in splices]
    edits, before, done = [], "", max(places[0][0] - _LONGEST_COMMAND, 0)
    for (start, end), splice in zip(places, splices, strict=True):
        before += source.text[done:start]
        is_followed = any(end == later for later, _ in places)  # then the next edit sees to the joint
        if not splice.new.text and not is_followed and source.text[end : end + 1] == " " and before.endswith(_OPENERS):
            end += 1
        after = "" if is_followed else source.text[end : end + 1]
        whole = glued(glued(before, splice.new.text), after)
        new = whole[len(before) : len(whole) - len(after)]
        edits.append(Edit(source.span(start, end), source.text[start:end], new))
        before, done = before + new, end
    return tuple(edits)


def flipped_sign(sign: Token) -> Splice:
    text = sign.source.text[sign.start : sign.end]
    pairs = (*_PAIRS, *(pair[::-1] for pair in _PAIRS))
    new = next((text.replace(old, new, 1) for old, new in pairs if text.startswith(old)), text)
    return Splice(0, 1, Snippet(text, (sign,)), (Snippet(new, ()),))


def wording(splices: Sequence[Splice]) -> str:
    texts = [(splice.old.text.strip(), splice.new.text.strip()) for splice in splices]
    if len(texts) == 2 and texts[0] == texts[1][::-1]:
        return f"swap {_quoted(texts[0][0])} and {_quoted(texts[0][1])}"
    phrases = [_phrase(splice) for splice in splices]
    if len(phrases) > 1 and len(set(phrases)) == 1:
        return f"{phrases[0]} in {len(phrases)} places"
    return ", and ".join(phrases)


def _phrase(splice: Splice) -> str:
    old, new = splice.old.text.strip(), splice.new.text.strip()
    if not new:
        return f"remove {_quoted(old)}"
    if len(splice.new.tokens) > len(splice.old.tokens) and splice.old.tokens[0].kind not in ("letter", "number"):
        if new.startswith(old):
            return f"insert {_quoted(new[len(old) :])} after {_quoted(old)}"
        if new.endswith(old):
            return f"insert {_quoted(new[: -len(old)])} before {_quoted(old)}"
    return f"replace {_quoted(old)} with {_quoted(new)}"


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    half = _LONGEST_QUOTE // 2
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[:half]}…{text[-half:]}`"

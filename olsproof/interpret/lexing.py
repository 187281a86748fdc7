"""Prepares a side's tokens for the parser: joins long numbers and words, and pairs the bars."""

from __future__ import annotations

from collections.abc import Container, Iterator

from olsproof.read.tokens import THIN, TIGHT, Token, Tokens

from .vocabulary import ACRONYMS, CALLED_WORDS, FONTS

_OPERATOR_LETTERS = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_DIFFERENTIALS = frozenset([rf"\{font}{{d{letter}}}" for font in ("mathrm", "text") for letter in "tuvxyz"])
_RESPELT = frozenset([".", r"\qty", *_OPERATOR_LETTERS, *_DIFFERENTIALS])
_ENDS_OPERAND = frozenset(["letter", "number", "name", "text", "close", "end"])


def prepared(tokens: Tokens, words: Container[str]) -> Tokens:
    texts = {token.text for token in tokens}
    if not texts.isdisjoint(_RESPELT):
        tokens = _respelt(tokens)
    kinds = " ".join([token.kind for token in tokens])
    if "number number" in kinds or ("," in texts and kinds.count("number") > 1):
        tokens = _join_numbers(tokens)
    if "letter letter" in kinds:
        tokens = _join_words(tokens, words)
    return tokens if texts.isdisjoint(("|", r"\|")) else _pair_bars(tokens)


def _respelt(tokens: Tokens) -> Tokens:
    r"""Drop the `\right.` and `\left.` that carry a bracket over a row break, and spell operators in one way."""
    kept, broken = [], 0
    for place, token in enumerate(tokens):
        if token.text == "." and token.kind == "close":
            broken += 1
        elif token.text == "." and token.kind == "open" and broken:
            broken -= 1
        elif token.text == r"\qty" and [after.text for after in tokens[place + 1 : place + 2]] in (["("], ["["]):
            continue  # it only sizes the bracket
        elif token.text in _DIFFERENTIALS:
            kept += [token._replace(text=r"\mathrm{d}"), token._replace(kind="letter", text=token.text[-2])]
        elif token.text in _OPERATOR_LETTERS and [after.text for after in tokens[place + 1 : place + 5 : 3]] == [
            "_",
            "=",
        ]:
            kept.append(token._replace(kind="command", text=_OPERATOR_LETTERS[token.text]))
        else:
            kept.append(token)
    return tuple(kept)


def _join_numbers(tokens: Tokens) -> Tokens:
    """Join the groups of digits in `1{,}500`, `68,500` and `1 370 000`. In brackets a bare comma separates."""
    result: list[Token] = []
    depth = place = 0
    while place < len(tokens):
        token = tokens[place]
        place += 1
        if token.kind in ("open", "close") and token.text not in "{}":
            depth += 1 if token.kind == "open" else -1
        elif token.kind == "number" and not (result and result[-1].text in ("^", "_")):
            listed = depth > 0 or [before.text for before in result[-2:]] == ["_", "{"]
            while length := _continuation(tokens[place : place + 4], listed):
                digits = tokens[place + length - 1]
                token = token._replace(text=token.text + ("," if length > 1 else "") + digits.text, end=digits.end)
                place += length
        result.append(token)
    return tuple(result)


def _continuation(after: Tokens, listed: bool) -> int:
    """How many of the tokens after a number belong to it."""
    if not after or (after[0].kind != "number" and after[0].text not in ("{", ",")):
        return 0
    shape = ["0" if token.kind == "number" else token.text for token in after]
    if shape == ["{", ",", "}", "0"]:
        return 4
    if shape[:2] == [",", "0"] and not listed and after[1].space == TIGHT and shape[2:3] != [","]:
        return 2
    if shape[:2] == [",", "0"] and not listed and after[1].space == TIGHT and len(after[1].text) == 3:
        return 2
    return int(shape[:1] == ["0"] and after[0].space == THIN and len(after[0].text.split(".")[0]) == 3)


def letter_runs(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """The start and end of each run of plain Latin letters with nothing between them, outside scripts."""
    start, script_depth = None, 0
    for place, token in enumerate(tokens):
        before = tokens[place - 1].text if place else ""
        if token.text == "{" and (script_depth or before == "_" or before in FONTS):
            script_depth += 1
        elif token.text == "}" and script_depth:
            script_depth -= 1
        is_plain = token.kind == "letter" and len(token.text) == 1 and not script_depth and before not in ("^", "_")
        if start is not None and (not is_plain or token.space != TIGHT):
            yield start, place
            start = None
        if is_plain and start is None:
            start = place
    if start is not None:
        yield start, len(tokens)


def _join_words(tokens: Tokens, words: Container[str]) -> Tokens:
    result = list(tokens)
    for start, end in reversed([(start, end) for start, end in letter_runs(tokens) if end - start > 1]):
        run = "".join([token.text for token in tokens[start:end]])
        after = tokens[end] if end < len(tokens) else None
        called = after is not None and (after.kind in ("open", "command", "bar") or after.text in ("_", "^"))
        if run in CALLED_WORDS:
            is_word = after is not None and (after.kind == "open" or len(run) > 2 or after.text in FONTS)
        else:
            is_word = run in words or run in ACRONYMS or (run in ("SS", "MS") and called and tokens[end].text == "_")
        if not is_word and called and run[-3:] in ("log", "exp", "Var", "Cov"):
            start, run, is_word = end - 3, run[-3:], True
        if is_word:
            result[start:end] = [
                tokens[start]._replace(kind="name", text=rf"\mathrm{{{run}}}", end=tokens[end - 1].end)
            ]
    return tuple(result)


def _pair_bars(tokens: Tokens) -> Tokens:
    """Make each bar an opening or a closing bracket. One that has no partner stays a bar."""
    result: list[Token] = []
    levels: list[list[int]] = [[]]  # for each open bracket, where the bars that are open inside it stand
    skip = False
    for place, token in enumerate(tokens):
        if skip:
            skip = False
            continue
        if token.kind in ("open", "begin"):
            levels.append([])
        elif token.kind in ("close", "end") and len(levels) > 1:
            levels.pop()
        elif token.kind == "bar":
            waiting = result[levels[-1][-1]].text if levels[-1] else ""
            after = tokens[place + 1] if place + 1 < len(tokens) else token._replace(kind="symbol", text=".")
            after_operand = bool(result) and (result[-1].kind in _ENDS_OPERAND or result[-1].text in _CLOSERS)
            if token.text == after.text == "|" and after.space == TIGHT and not (waiting == "|" and after_operand):
                token, skip = token._replace(text=r"\|", end=after.end), True
            if waiting == token.text and after_operand:
                opening = levels[-1].pop()
                result[opening], token = result[opening]._replace(kind="open"), token._replace(kind="close")
            elif after.text not in ("_", "^"):
                levels[-1].append(len(result))
        result.append(token)
    return tuple(result)


_CLOSERS = ("'", "!", "*", r"\top", r"\ast", r"\star", r"\infty")

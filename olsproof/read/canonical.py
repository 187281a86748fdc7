"""Raw tokens to canonical ones: one spelling for each notation, and no typography."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby

from olsproof.read import vocabulary as known
from olsproof.read.brackets import BARS, DEPTH_CHANGE, Output, outermost
from olsproof.read.characters import as_latex
from olsproof.read.lexer import Pending, as_typed, kind_of, lex, made
from olsproof.read.limits import NESTING, LimitError
from olsproof.read.tokens import THIN, WIDE, Kind, Token, Tokens, text_of
from olsproof.read.vocabulary import commands

_SIZES = ("big", "Big", "bigg", "Bigg")
_PRIMES = frozenset((r"\prime", "'"))
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_NEGATED = {"=": r"\ne", r"\in": r"\notin"}
_ACCENT_MARKS = {r"\wedge": r"\hat", r"\sim": r"\tilde", "-": r"\bar", r"\to": r"\vec", r"\rightarrow": r"\vec"}
_ENVIRONMENTS = {"dcases": "cases", "rcases": "cases", "numcases": "cases", "smallmatrix": "matrix", "darray": "array"}
_WITH_COLUMNS = ("array", "subarray", "alignat", "alignedat", "IEEEeqnarray", "empheq")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z]{2,})?\.?")
_LENGTH = r"-?[\d.]+ ?(?:pt|em|ex|mm|cm|in|mu|px)|-?[\d.]*\\\w+(?:skip|amount)|-?[\d.]*\\jot"
_NESTING_CHANGE = {r"\begin": 1, r"\end": -1} | {text: DEPTH_CHANGE.get(kind) for text, kind in known.KINDS.items()}
_BETWEEN_OPERANDS = known.OPERATORS.union(known.RELATIONS)
_SWITCH_ENDS = frozenset(("}", "&", r"\\", r"\end", r"\right", "=", r"\over", *known.FONT_SWITCHES))


def canonical(raw: list[Token]) -> Tokens:
    _check_nesting(raw)
    return _Rewriter(raw).run()


def _check_nesting(tokens: list[Token]) -> None:
    depth = 0
    for change in filter(None, map(_NESTING_CHANGE.get, map(text_of, tokens))) if len(tokens) > NESTING else ():
        depth += change if depth or change > 0 else 0
        if depth > NESTING:
            raise LimitError(f"nested deeper than the limit of {NESTING}")


def _plain(token: Token) -> str:
    return known.SYNONYMS.get(token.text, token.text)


def _is_sign(token: Token) -> bool:
    return _plain(token) in known.RELATIONS or _plain(token) in known.CONNECTIVES


def _braced(tokens: list[Token], at: Token) -> list[Token]:
    return [made("{", at), *tokens, made("}", at)]


def _with_names(tokens: list[Token], command: str) -> list[Token]:
    r"""Each run of letters is a name, as both are in `\mathrm{SS_{res}}`, except in brackets: `\mathrm{E[XY]}`."""
    parts: list[Token] = []
    depth = 0
    for is_word, group in groupby(tokens, lambda token: token.text.isascii() and token.text.isalpha()):
        run = list(group)
        depth += sum((token.text in "([") - (token.text in ")]") for token in run)
        if is_word and len(run) > 1 and depth == 0:
            text = f"{command}{{{''.join(token.text for token in run)}}}"
            run = [run[0]._replace(kind="name", text=text, end=run[-1].end, literal=False)]
        parts += run
    return parts


class _Rewriter:
    """Each action reads what its command needs from `pending`, and emits tokens or puts simpler ones back."""

    def __init__(self, raw: list[Token]) -> None:
        self.pending = Pending(reversed(raw))
        self.out = Output()
        self.width = 0  # of the explicit space since the last token
        self.has_sided_bars = False

    def run(self) -> Tokens:
        pending, out, actions = self.pending, self.out, _ACTIONS
        while pending:
            token = pending.pop()
            text = token.text
            if text in actions:
                pending.reach = token.end
                actions[text](self, token)
            elif text.isascii() or token.kind in ("text", "caption"):
                out.append(self.spaced(token) if self.width else token)
            else:
                self.unicode(token)
        out.resolve_infix(0)
        if self.has_sided_bars:
            out.unside_lone_bars()
        return tuple(out)

    def spaced(self, token: Token) -> Token:
        if self.width:
            token = token._replace(space=WIDE if self.width >= known.WIDE_WIDTH else THIN)
            self.width = 0
        return token

    def emit(self, token: Token) -> None:
        self.out.append(self.spaced(token) if self.width else token)

    def joined(self, first: Token, kind: Kind, text: str) -> Token:
        """One token for a command and all that was taken after it."""
        return Token(kind, text, first.start, self.pending.reach, first.source, first.space, first.literal)

    def drop(self, _: Token) -> None:
        """The command prints nothing."""

    def drop_with_argument(self, token: Token) -> None:
        self.pending.skip("*")
        self.pending.option()
        self.pending.argument()
        if token.text in (r"\hspace", r"\mspace"):
            self.width += known.WIDE_WIDTH
        elif token.text == r"\color":
            self.out.colour_group()

    def phantom(self, token: Token) -> None:
        """One that stands in place of an operand is a gap to fill in. It stays, so that its side is not read."""
        hides_operand = any(part.kind in ("letter", "number") for part in self.pending.argument())
        before, after = (_plain(tokens[-1]) if tokens else "" for tokens in (self.out, self.pending))
        is_padding = before in known.RELATIONS and after in known.UNARY_OPERATORS
        if hides_operand and before in _BETWEEN_OPERANDS and after in _BETWEEN_OPERANDS and not is_padding:
            self.emit(self.joined(token, "command", token.text))

    def space(self, token: Token) -> None:
        self.width += known.SPACE_WIDTHS[token.text]

    def kern(self, _: Token) -> None:
        self.pending.skip("-")
        if len(self.pending) > 2 and self.pending[-1].kind == "number":
            del self.pending[-3:]  # the number and the two letters of its unit
        self.width += 1

    def synonym(self, token: Token) -> None:
        text = _plain(token)
        self.pending.append(token._replace(kind=kind_of(text), text=text))

    def unicode(self, token: Token) -> None:
        latex = as_latex(token.text)
        if latex is not None:
            parts = [made(part.text, token) for part in lex(latex, token.source)]
            parts[0] = parts[0]._replace(space=token.space, literal=token.literal and len(parts) == 1)
            self.pending.push(parts)
        elif token.text.isalpha():
            self.foreign_words(token)
        else:
            self.emit(token)

    def foreign_words(self, first: Token) -> None:
        r"""Chinese and other scripts need no `\text` to be words."""
        pending, letters = self.pending, [first]
        pending.reach = first.end
        while pending and pending[-1].text.isalpha() and as_latex(pending[-1].text) is None:
            letters.append(pending.take())
        self.emit(self.joined(first, "text", rf"\text{{{as_typed(letters)}}}"))

    def open_group(self, token: Token) -> None:
        self.out.open_group(self.spaced(token) if self.width else token)

    def close_group(self, token: Token) -> None:
        self.out.close_group(token, self.pending.next_is("^", "_"))

    def infix(self, token: Token) -> None:
        self.out.has_infix = True
        self.emit(token)

    def sided_bar(self, token: Token) -> None:
        kind, text = known.SIDED_BARS[token.text]
        self.has_sided_bars = True
        self.emit(token._replace(kind=kind, text=text))

    def sized(self, size: Token) -> None:
        r"""`\left(`, `\bigr|` and the like."""
        delimiter = self.pending.argument()
        if len(delimiter) != 1 or delimiter[0].kind in ("letter", "number"):
            self.pending.push(delimiter)
            return
        text = as_latex(delimiter[0].text) or delimiter[0].text
        text = known.SYNONYMS.get(text, text)
        kind, text = known.SIDED_BARS.get(text) or (kind_of(text := _ANGLES.get(text, text)), text)
        side = _SIDES.get(size.text)
        if side and text in (*BARS, "."):
            kind = side
        self.has_sided_bars |= text in BARS
        bracket = self.joined(size, kind, text)
        if text in ("{", "}") or (text == "." and size.text not in (r"\left", r"\right")):
            return
        if size.text == r"\left":
            self.out.open_left(self.spaced(bracket))
        elif size.text == r"\right":
            self.out.close_right(self.spaced(bracket), self.pending.next_is("^", "_"))
        else:
            self.emit(bracket)

    def script(self, token: Token) -> None:
        pending = self.pending
        if not _PRIMES.isdisjoint(map(text_of, pending[-2:])):
            braced = pending[-1].text == "{"
            ahead = [following.text for following in pending[:-6:-1]][braced:]
            count = next((index for index, text in enumerate(ahead) if text not in _PRIMES), len(ahead))
            if count and (not braced or ahead[count : count + 1] == ["}"]):
                marks = pending.argument()
                self.out += [self.joined(token, "symbol", "'")._replace(literal=len(marks) == 1) for _ in marks]
                return
        self.with_arguments(token)

    def with_arguments(self, token: Token) -> None:
        pending = self.pending
        if pending and pending[-1].kind in ("number", "letter"):
            pending.split_digit()
            if token.text in known.TWO_ARGUMENTS and pending[-1].kind in ("number", "letter"):
                pending.split_digit(2)
        self.emit(token)

    def row_break(self, token: Token) -> None:
        self.pending.skip("*")
        if self.pending.next_is("[") and re.match(rf"\[ ?(?:{_LENGTH}) ?\]", as_typed(self.pending[:-8:-1])):
            self.pending.option()
        self.width = 0
        self.emit(token)

    def environment(self, token: Token) -> None:
        pending = self.pending
        name = as_typed(pending.argument()).rstrip("*")
        name = _ENVIRONMENTS.get(name, name)
        kind: Kind = "begin" if token.text == r"\begin" else "end"
        if kind == "begin":
            if pending.next_is("[") and (name == "empheq" or re.match(r"\[[tbclr]\]", as_typed(pending[:-4:-1]))):
                pending.option()
            if name in _WITH_COLUMNS and pending.next_is("{"):
                pending.argument()
        self.emit(self.joined(token, kind, rf"\{kind}{{{name}}}"))

    def mark(self, token: Token) -> None:
        self.pending.skip("*")
        name = as_typed(self.pending.argument())
        if token.text == r"\label":
            self.out.append(self.joined(token, "label", rf"\label{{{name}}}"))
        elif token.text == r"\tag":
            self.out.append(self.joined(token, "tag", rf"\tag{{{name.strip('$()')}}}"))
        else:
            self.emit(self.joined(token, "reference", rf"\eqref{{{name}}}"))

    def words(self, token: Token) -> None:
        r"""`\text{if $x > 0$}` gives words and maths. Any other text stays whole."""
        content = self.pending.argument()
        if len(content) > 3 and content[0].text in known.WORD_COMMANDS and content[-1].text == "}":
            content = [part for part in content[1:] if part.text not in ("{", "}")]  # `\text{\textbf{..}}`
        runs = [list(run) for _, run in groupby(content, lambda part: part.text == "$")]
        pieces = [run for run in runs if run[0].text != "$"]
        first_maths = int(bool(content) and content[0].text != "$")
        states = any(_plain(part) in known.RELATIONS for piece in pieces[first_maths::2] for part in piece)
        if len(runs) > 1 and (len(pieces) == 1 or (states and content[0].text not in "([")):
            for index, piece in reversed(list(enumerate(pieces))):
                is_maths = index % 2 == first_maths
                self.pending.push(piece if is_maths else [made(r"\text", piece[0]), *_braced(piece, piece[-1])])
            return
        printed = [part for part in content if part.text not in known.INVISIBLE]
        words = " ".join(re.sub(r"\\[ ,;:!]|~|\\q?quad", " ", as_typed(printed)).split())
        if len(content) > 1 and content[0].text in ",;":
            self.pending.push(
                [content[0], made(r"\text", token), *_braced(content[1:], self.joined(token, "text", ""))]
            )
        elif re.fullmatch(r"[-,.;:=+()\[\]]|[\d.]+", words) and len(content) == 1:
            self.emit(content[0]._replace(space=token.space))
        elif re.fullmatch(r"[A-Z]\w*(?: [-+] [A-Z]\w*)+", words):
            self.pending.push([made(r"\mathrm", token), *_braced(content, token)])
        elif not words:
            self.width += known.SPACE_WIDTHS["~"]
        elif token.text == r"\textbf" and len(words) == 1:
            self.pending.push([token._replace(text=r"\mathbf"), *_braced(content, self.joined(token, "text", ""))])
        else:
            self.emit(self.joined(token, "text", rf"\text{{{words}}}"))

    def name(self, token: Token) -> None:
        self.pending.skip("*")
        content = self.pending.argument()
        command = r"\operatorname" if token.text == r"\operatorname" else r"\mathrm"
        letters = "".join([part.text for part in content if part.text not in known.SPACE_WIDTHS and part.text != r"\!"])
        if token.text == r"\mathit" and len(letters) == 1:
            self.pending.push(content)
        elif _NAME.fullmatch(letters):
            self.emit(self.joined(token, "name", f"{command}{{{letters.rstrip('.')}}}"))
        elif re.fullmatch(r"(?:[A-Za-z]+\.)+[A-Za-z]*", letters):
            self.emit(self.joined(token, "text", rf"\text{{{letters}}}"))
        else:
            parts = _with_names(content, command)
            is_script = bool(self.out) and self.out[-1].text in ("^", "_")
            self.pending.push(_braced(parts, self.joined(token, "name", "")) if is_script else parts)

    def font_switch(self, token: Token) -> None:
        r"""`{\bf x}` is `\mathbf{x}`, and so is `\bf{x}` in its author's mind."""
        if not self.pending.next_is("{"):
            self.pending.push(_braced(self.pending.before(_SWITCH_ENDS), token))
        self.pending.append(made(known.FONT_SWITCHES[token.text], token))

    def font(self, token: Token) -> None:
        r"""A whole equation in bold is split at its sign: `\mathbf{y = x}` is `\mathbf{y} = \mathbf{x}`."""
        pending = self.pending
        if len(pending) > 4 and pending[-1].text == "{" and pending[-3].text != "}":
            opening, left = pending.pop(), pending.before(("=", "}"))
            if pending.next_is("=") and sum(DEPTH_CHANGE.get(part.kind, 0) for part in left) == 0:
                left += [made("}", pending[-1]), pending[-1], made(token.text, pending[-1]), made("{", pending.pop())]
            pending.push([opening, *left])
        self.with_arguments(token)

    def negation(self, token: Token) -> None:
        if self.pending and _is_sign(self.pending[-1]):
            text = _plain(self.pending.take())
            token = self.joined(token, "command", _NEGATED.get(text, r"\notrelated"))
        self.emit(token)

    def crossed_out(self, token: Token) -> None:
        """A cancelled term still counts. A cancelled sign is denied, and a cancelled equation is withdrawn."""
        content = self.pending.argument()
        if not any(_is_sign(part) for _, part in outermost(tuple(content))):
            self.pending.push([part._replace(space=token.space) for part in content[:1]] + content[1:])
        elif len(content) == 1:
            self.pending.push([token._replace(text=r"\not"), *content])

    def stacked(self, token: Token) -> None:
        r"""Over or under a relation stands a remark. Elsewhere it is an accent, or the limit of an operator."""
        note, base = self.pending.argument(), self.pending.argument()
        whole = self.joined(token, "command", r"\overset")
        last = next((part for part in reversed(base) if part.text != "}"), token)
        sign = as_latex(last.text) or ""
        if (sign := known.SYNONYMS.get(sign, sign)) in known.RELATIONS or sign in known.CONNECTIVES:
            self.emit(whole)
            self.pending.push([*_braced(note, whole), *_braced(base, whole)])
        elif token.text == r"\overset" and (accent := _ACCENT_MARKS.get(as_typed(note))):
            self.pending.push([made(accent, whole), *_braced(base, whole)])
        elif token.text == r"\underset" and base and base[0].text in (r"\underbrace", r"\underbracket"):
            self.pending.push(base)
        elif token.text == r"\underset" and not (r"\times" in as_typed(note) and len(base) < 6):
            self.pending.push([*base, made("_", whole), *_braced(note, whole)])
        elif token.text == r"\underset" or (base and base[0].text == r"\overbrace"):
            self.pending.push(base)  # the note is the size of a matrix, or the caption of a brace
        elif base and base[0].text in (r"\sum", r"\prod", r"\int", r"\underset"):
            self.pending.push([*base, made("^", whole), *_braced(note, whole)])
        else:
            self.emit(whole)
            self.pending.push([*_braced(note, whole), *_braced(base, whole)])

    def captioned(self, token: Token) -> None:
        r"""`\underbrace{a}_{b}` prints `a` in the formula. A `b` such as `= 0` is kept, as the next link's reason."""
        content = self.pending.argument()
        self.pending.skip(r"\limits")
        if self.pending.skip("_" if token.text.startswith(r"\under") else "^"):
            if len(self.pending) > 1 and self.pending[-1].kind == "command" and self.pending[-2].text == "{":
                self.pending.take()  # the `\text` of `_\text{..}`
            caption = self.pending.argument()
            if any(_plain(part) in known.RELATIONS for part in caption) or as_typed(caption) in ("0", "1"):
                content.insert(0, self.joined(token, "caption", rf"\caption{{${as_typed(caption)}$}}"))
        self.pending.push(content)


_SIDES: dict[str, Kind] = {
    **dict.fromkeys((r"\left", *(rf"\{size}l" for size in _SIZES)), "open"),
    **dict.fromkeys((r"\right", *(rf"\{size}r" for size in _SIZES)), "close"),
}
_ACTIONS: dict[str, Callable[[_Rewriter, Token], None]] = {
    **dict.fromkeys(known.SYNONYMS, _Rewriter.synonym),
    **dict.fromkeys(known.INVISIBLE, _Rewriter.drop),
    **dict.fromkeys(known.SPACE_WIDTHS, _Rewriter.space),
    **dict.fromkeys(known.SIDED_BARS, _Rewriter.sided_bar),
    **dict.fromkeys(known.WORD_COMMANDS, _Rewriter.words),
    **dict.fromkeys(known.FONT_SWITCHES, _Rewriter.font_switch),
    **dict.fromkeys(known.ONE_ARGUMENT | known.TWO_ARGUMENTS, _Rewriter.with_arguments),
    **dict.fromkeys(known.REFERENCE_COMMANDS | commands("label tag"), _Rewriter.mark),
    **dict.fromkeys((*_SIDES, r"\middle", *(rf"\{size}{m}" for size in _SIZES for m in ("", "m"))), _Rewriter.sized),
    **dict.fromkeys(
        commands("color vphantom hspace mspace vspace noalign cline require footnote"),
        _Rewriter.drop_with_argument,
    ),
    **dict.fromkeys(commands("phantom hphantom"), _Rewriter.phantom),
    **dict.fromkeys(commands("mathbf boldsymbol"), _Rewriter.font),
    **dict.fromkeys(commands("kern mkern hskip mskip"), _Rewriter.kern),
    **dict.fromkeys(commands("begin end"), _Rewriter.environment),
    **dict.fromkeys(commands("mathrm mathit operatorname"), _Rewriter.name),
    **dict.fromkeys(commands("overset underset"), _Rewriter.stacked),
    **dict.fromkeys(commands("underbrace overbrace underbracket overbracket"), _Rewriter.captioned),
    **dict.fromkeys(commands("over choose"), _Rewriter.infix),
    **dict.fromkeys(commands("cancel bcancel xcancel"), _Rewriter.crossed_out),
    "{": _Rewriter.open_group,
    "}": _Rewriter.close_group,
    "^": _Rewriter.script,
    r"\\": _Rewriter.row_break,
    r"\not": _Rewriter.negation,
}

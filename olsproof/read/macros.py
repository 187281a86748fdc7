"""The macros in force at a point of a document, and their expansion with positions kept."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from olsproof.read import packages
from olsproof.read.definitions import Macro, macro_of, read_definition
from olsproof.read.lexer import Pending, lex
from olsproof.read.limits import MACRO_TOKENS, LimitError
from olsproof.read.source import Source
from olsproof.read.tokens import Token, text_of

_GROWTH = 40  # tokens of expansion that each typed token earns, which keeps a whole document's cost linear
_NOWHERE = Source("", "")


class Macros:
    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        self._table = dict(_predefined())
        self._own: set[str] = set()
        self._allowance = MACRO_TOKENS
        self._groups: list[dict[str, Macro | None] | None] = []  # for each open one, the meanings that its end restores
        for name, body in (settings or {}).items():
            self.set("\\" + name.removeprefix("\\"), macro_of(body))

    def own(self, name: str) -> Macro | None:
        """The macro that the document or the settings gave this name."""
        return self._table.get(name) if name in self._own else None

    def named(self, body: str) -> list[str]:
        """The document's own macros whose body matches a pattern."""
        return [name for name, macro in self._table.items() if name in self._own and re.fullmatch(body, macro.body)]

    def set(self, name: str, macro: Macro | None) -> None:
        self._own.add(name)
        if macro is None:
            self._table.pop(name, None)
        else:
            self._table[name] = self._table.get(macro.body, macro) if macro.primitive else macro

    def define(self, definer: str, text: str, at: int) -> int:
        """Learn the definition whose name follows at `at`, and return where it ends."""
        definition = read_definition(definer, text, at)
        if definition is None:
            return at
        if definition.overrides or definition.name not in self._own:
            replaced = self._groups[-1] if self._groups and definition.is_local else None
            if replaced is not None and definition.name in self._own:
                replaced.setdefault(definition.name, self._table.get(definition.name))
            self.set(definition.name, definition.macro)
        return definition.end

    def open_group(self, is_local: bool) -> None:
        """A group is not local if it is a command's argument, which may be run anywhere."""
        self._groups.append({} if is_local else self._groups[-1] if self._groups else None)

    def close_group(self) -> None:
        """A macro that the group replaced comes back. A new one stays, as nothing else can be meant by its name."""
        replaced = self._groups.pop() if self._groups else None
        if replaced and not (self._groups and self._groups[-1] is replaced):
            for name, macro in replaced.items():
                self.set(name, macro)

    def expand(self, tokens: list[Token]) -> list[Token]:
        table = self._table
        if table.keys().isdisjoint(map(text_of, tokens)):
            return tokens
        self._allowance = min(MACRO_TOKENS, max(self._allowance, 0) + _GROWTH * len(tokens))
        pending = Pending(reversed(tokens))
        expanded: list[Token] = []
        while pending:
            token = pending.pop()
            macro = table.get(token.text)
            if macro is None:
                expanded.append(token)
                continue
            body = self._call(token, macro, pending)
            self._allowance -= len(body) + 1
            if self._allowance < 0:
                raise LimitError(f"`{token.text}` expands past the limit of {MACRO_TOKENS:,} tokens")
            if macro.primitive:
                expanded += body
            else:
                pending.push(body)
        return expanded

    def _call(self, name: Token, macro: Macro, pending: Pending) -> list[Token]:
        pending.reach = name.end
        if macro.starred:
            pending.skip("*")
        arguments: list[list[Token] | None] = [] if macro.default is None else [pending.option()]
        arguments += [pending.argument() for _ in range(macro.parameters - len(arguments))]
        text = macro.body
        if name.text in packages.DERIVATIVES and name.text not in self._own:
            while len(arguments) < 4 and pending.next_is("{") and (len(arguments) < 3 or "partial" in text):
                arguments.append(pending.argument())
            text = packages.derivative_body(text, arguments[0] is not None, len(arguments) - 1)
        self._allowance -= sum(len(argument or ()) for argument in arguments)

        def placed(template: Token) -> Token:
            return Token(template.kind, template.text, name.start, pending.reach, name.source, template.space, False)

        body: list[Token] = []
        for template in _templates(text):
            number = int(template.text[1]) if template.text[0] == "#" and template.text[1:].isdecimal() else 0
            if not 0 < number <= len(arguments):
                body.append(placed(template))
            elif (argument := arguments[number - 1]) is None:
                body += map(placed, _templates(macro.default or ""))
            elif text.count(template.text) > 1:  # an edit there would change every copy
                body += [token._replace(literal=False) for token in argument]
            else:
                body += argument
            if len(body) > MACRO_TOKENS:
                break
        if body:
            body[0] = body[0]._replace(space=name.space)
        return body


@lru_cache(maxsize=4096)
def _templates(body: str) -> list[Token]:
    return lex(body, _NOWHERE)


@cache
def _predefined() -> dict[str, Macro]:
    return {
        **{name: macro_of(body)._replace(starred="#" in body) for name, body in packages.BODIES.items()},
        **{name: Macro(body) for name, body in packages.BOLD_SYMBOLS.items()},
        **{name: macro_of(body, "") for name, body in packages.WITH_OPTION.items()},
        **{name: Macro(sign, 2, "", starred=True) for name, sign in packages.DERIVATIVES.items()},
    }

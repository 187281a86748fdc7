"""Keeps a document's text and its file name from acting on a terminal or on a CI runner that reads the log."""

from __future__ import annotations

import re

# Control characters, line separators, bidirectional overrides, undecodable bytes, and what XML forbids.
_UNPRINTABLE = "[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
# Runners obey a line that starts with `::`, and `##[` or `##vso[` anywhere.
_RUNNER_COMMAND = re.compile(r"(^[^\S\n]*):(?=:)|(##(?:vso)?)\[", re.MULTILINE)


def printable(text: str) -> str:
    r"""One line, with each character that could act written as its escape, such as `\x1b`."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def without_commands(log: str, escape: str = r"\x{:02x}") -> str:
    """Break each runner command by writing one of its characters in the format's own `escape`."""
    return _RUNNER_COMMAND.sub(lambda match: match[0][:-1] + escape.format(ord(match[0][-1])), log)

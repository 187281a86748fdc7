"""A project's settings: `olsproof.toml`, or `[tool.olsproof]` in `pyproject.toml`, nearest above a file."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from olsproof.project.files import seen_from


class SettingsError(Exception):
    """A settings file or a baseline cannot be used. The message names the file and the cause."""


class Assumption(NamedTuple):
    text: str
    margin: str  # blanks in the shape of the file before it, so that positions in `margin + text` are the file's


class Settings(NamedTuple):
    root: Path  # the folder of the settings file; paths and patterns are relative to it
    file: str = ""  # where they were read, as findings spell it
    paths: tuple[str, ...] = (".",)
    exclude: tuple[str, ...] = ()
    macros: tuple[tuple[str, str], ...] = ()  # each name, without its backslash, and its body
    assume: tuple[Assumption, ...] = ()
    min_checked: float = 0
    baseline: str = "olsproof-baseline.json"


class SettingsFinder:
    """Finds the settings of files, and reads each folder's once. Outside any project, the defaults apply."""

    def __init__(self) -> None:
        self._by_folder: dict[str | Path, Settings] = {}

    def for_file(self, path: str | Path) -> Settings:
        return self.for_folder(os.path.dirname(path))

    def for_folder(self, folder: str | Path) -> Settings:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._search(Path(folder).resolve())
        return self._by_folder[folder]

    def _search(self, folder: Path) -> Settings:
        if settings := _settings_in(folder):
            return settings
        return Settings(Path.cwd()) if folder == folder.parent else self.for_folder(folder.parent)


def _settings_in(folder: Path) -> Settings | None:
    own, shared = folder / "olsproof.toml", folder / "pyproject.toml"
    try:
        if own.is_file():
            return _validated(_parsed(own), own)
        # Another project's pyproject.toml is not parsed: it may be broken, and parsing takes time.
        if shared.is_file() and b"olsproof" in shared.read_bytes():
            table = _parsed(shared).get("tool", {}).get("olsproof")
            return None if table is None else _validated(table, shared)
    except OSError as error:
        raise SettingsError(f"{error.filename}: {error.strerror}") from error
    return None


def _parsed(file: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        hint = f"; {_QUOTES_HINT}" if "'\\'" in str(error) else ""
        raise SettingsError(f"{file}: {error}{hint}") from error


def _validated(table: object, file: Path) -> Settings:
    if not isinstance(table, dict):
        raise SettingsError(f"{file}: `tool.olsproof` must be a table")
    values = {}
    for key, value in table.items():
        if key not in _KEYS:
            raise SettingsError(f"{file}: unknown setting `{key}`; {suggestion(key, list(_KEYS))}")
        try:
            values[key.replace("-", "_")] = _KEYS[key](value)
        except ValueError as error:
            raise SettingsError(f"{file}: `{key}` {error}") from error
    if "assume" in values:
        values["assume"] = _located(values["assume"], file.read_text(encoding="utf-8-sig"))
    return Settings(file.parent, seen_from(Path.cwd(), file), **values)


def _located(facts: tuple[str, ...], content: str) -> tuple[Assumption, ...]:
    """In double quotes a fact has its backslashes doubled. One with other escapes gets the place of the key."""
    key = max(0, content.find("assume"))
    found = ([content.find(form, key) for form in (fact, fact.replace("\\", "\\\\"))] for fact in facts)
    places = (min((at for at in starts if at >= 0), default=key) for starts in found)
    return tuple(Assumption(fact, re.sub(".", " ", content[:at])) for fact, at in zip(facts, places, strict=True))


def suggestion(word: str, choices: list[str]) -> str:
    """What to say after "unknown": the nearest choice, or else all of them."""
    from difflib import get_close_matches

    nearest = get_close_matches(word, choices, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else f"the choices are {', '.join(choices)}"


_QUOTES_HINT = "write LaTeX in single quotes, as in '\\beta'"


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"has {value!r} where a string belongs")
    # In double quotes, TOML reads \beta, \frac, \theta and \rho as a control character and some letters.
    if any(character in value for character in "\0\b\f\t\r"):
        raise ValueError(f"has a control character in {value!r}; {_QUOTES_HINT}")
    return value


def _texts(value: object) -> tuple[str, ...]:
    if not isinstance(value, list):
        raise ValueError("must be a list of strings")
    return tuple(map(_text, value))


def _macros(value: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(value, dict):
        raise ValueError("must be a table, such as { R = '\\mathbb{R}' }")
    macros = tuple((_text(name).removeprefix("\\"), _text(body)) for name, body in value.items())
    for name, _ in macros:
        if not (name.isalpha() or len(name) == 1):
            raise ValueError(f"has `{name}`, which is no macro's name; arguments appear only in the body, as #1")
    return macros


def _percentage(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        raise ValueError("must be a percentage from 0 to 100")
    return value


_KEYS: dict[str, Callable[[object], Any]] = {
    "paths": _texts,
    "exclude": _texts,
    "macros": _macros,
    "assume": _texts,
    "min-checked": _percentage,
    "baseline": _text,
}

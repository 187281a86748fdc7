"""Split text into words, and look up the longest phrase at each word."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from itertools import product

# Every script from the kana on is split into characters. Ranges that are written out there are slow to compile.
_LETTER = r"(?:(?=[\x80-\u052f\u1e00-\u1fff])[^\W\d_])"
# An abbreviation, a French elision, a word or number, a paragraph break or a list marker, or any other character.
_WORD = re.compile(
    r"(?:[A-Za-z]\.){2,}|[Ii]\.[Ii]\.[Dd]|(?:[cdjlnsCDJLNS]|[Qq]u)'(?=\w|\s*$)|\d+(?:\.\d+)*"
    rf"|(?:[A-Za-z]++|{_LETTER})++(?:'[st]\b)?|\n\s*\n|[^\s\-‐–*_\[\]{{}}\"“”]"
)
_STEM = re.compile(r"[A-Za-z]+|.?")

# Frequent words that tell the languages apart, so that only the tables in use are loaded.
_TELLTALES = {
    "english": "the of and is are be we let with that then this for",
    "german": "der die das und ist sind sei seien wir mit ein eine dann gilt von sich den für aus folgt",
    "french": "le les des est sont soit soient une et du avec pour donc alors où dans vaut nous l' d'",
    "spanish": "el los las es son sea sean una y del con entonces donde la tenemos",
    "italian": "il gli è sono sia siano che di allora dove quindi abbiamo della",
    "russian": "и в на что пусть тогда где для это если то не",
    "portuguese": "os é são seja sejam uma um do da com então onde temos não",
}
_ACCENTS = {"german": "äöüß", "french": "àèêçû", "spanish": "ñáíóú", "portuguese": "ãõ"}
_SCRIPTS = {"chinese": ("\u3400", "\u9fff"), "japanese": ("\u3041", "\u30ff"), "korean": ("\uac00", "\ud7a3")}

Meanings = frozenset[str]
Words = tuple[str, ...]
_NO_MEANINGS: Meanings = frozenset()


def split_words(text: str) -> list[str]:
    """Words and punctuation, as typed. Each CJK character is a word; hyphens and emphasis marks are dropped."""
    return _WORD.findall(text.replace("’", "'"))


class Lexicon:
    """The phrases of some languages. A later language overrides an earlier one."""

    def __init__(self, languages: Sequence[str]) -> None:
        self.languages = languages
        self._starting_with = lru_cache(maxsize=16384)(self._look_up)

    def match(self, words: Sequence[str], start: int) -> tuple[int, Meanings]:
        """The length and meanings of the longest phrase at `start`; an unknown word has no meanings."""
        alone, longer = self._starting_with(words[start])
        if longer and start + 1 < len(words):
            for phrase, meanings in longer.get(words[start + 1], ()):
                if len(phrase) == 2 or tuple(words[start : start + len(phrase)]) == phrase:
                    return len(phrase), meanings
        return 1, alone

    def _look_up(self, word: str) -> tuple[Meanings, dict[str, list[tuple[Words, Meanings]]]]:
        """The meanings of a word, and the phrases that it starts: by their second word, the longest first."""
        phrases: dict[Words, Meanings] = {}
        for language in self.languages:
            phrases |= _phrases(language, word)
        alone = phrases.pop((word,), _NO_MEANINGS)
        longer: dict[str, list[tuple[Words, Meanings]]] = {}
        for phrase in sorted(phrases, key=len, reverse=True):
            longer.setdefault(phrase[1], []).append((phrase, phrases[phrase]))
        return alone, longer


def lexicon_for(words: Sequence[str]) -> Lexicon:
    """English, and beside it the languages that these lower-case words are in."""
    counts = Counter(words)
    foreign = [word for word in counts if not word.isascii()]
    letters = set("".join(foreign))

    def likelihood(language: str) -> int:
        telltales = sum(counts[word] for word in _TELLTALES[language].split())
        return telltales + len(letters.intersection(_ACCENTS.get(language, "")))

    likeliest = max(_TELLTALES, key=likelihood)
    scripts = [name for name, (first, last) in _SCRIPTS.items() if any(first <= word <= last for word in foreign)]
    return _lexicon(tuple(dict.fromkeys(("english", likeliest, *scripts))))


def is_cjk(text: str) -> bool:
    return "\u3041" <= text <= "\u9fff" or "\uac00" <= text <= "\ud7a3"


_lexicon = cache(Lexicon)


def _phrases(language: str, word: str) -> dict[Words, Meanings]:
    """Spelling out a whole table would cost more than to read a short note, so only these patterns are."""
    index = _patterns_by_stem(language)
    phrases: dict[Words, Meanings] = {}
    for length in range(1, min(len(word), 24) + 1):
        for pattern, meanings in index.get(word[:length], ()):
            for phrase in _spellings(pattern):
                if phrase[0] == word:
                    phrases[phrase] = phrases[phrase] | meanings if phrase in phrases else meanings
    return phrases


@cache
def _patterns_by_stem(language: str) -> dict[str, list[tuple[str, Meanings]]]:
    table: dict[str, str] = import_module(f"{__package__}.languages.{language}").WORDS
    index: dict[str, list[tuple[str, Meanings]]] = {}
    for key, patterns in table.items():
        meanings = frozenset(key.split(", "))
        for pattern in patterns.split(","):
            for opened in _opened(pattern.strip()):
                stem = _STEM.match(opened)
                index.setdefault(stem[0] if stem else "", []).append((opened, meanings))
    return index


def _opened(pattern: str) -> Iterator[str]:
    """The same phrases, in patterns that do not start with a choice."""
    if pattern.startswith("("):
        choices, _, rest = pattern[1:].partition(")")
        for choice in choices.split("|"):
            yield from _opened(choice + rest)
    else:
        yield pattern


@cache
def _spellings(pattern: str) -> list[Words]:
    choices = [part.split("|") for part in pattern.replace(")", "(").split("(")]
    return [tuple(_WORD.findall("".join(parts))) for parts in product(*choices)]

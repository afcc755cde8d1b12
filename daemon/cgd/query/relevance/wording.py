"""What a text asks for: its words, the symbols that it names, and the frames of a stack trace.

Invariant: the text is only ever words and names. No character in it is an operator.
"""

import itertools
import re
from dataclasses import dataclass
from typing import NamedTuple

from cg.protocol.operation import UsageError
from cgd.query import naming
from cgd.query.relevance.frames import Frame, frames_in
from cgd.store.read import relevance, symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot
from cgd.store.words import searchable, words_of

_LONGEST_TEXT = 100_000
_MOST_WORDS = 60
_MOST_NAMES = 20
_LONGEST_NAME = 300
_MESSAGE_WORDS = 4
_MOST_QUOTING = 30

# English that says how a question is put, not what it is about.
_FILLER_TEXT = """
    a about after all also am an and any are as at be because been before being between both but by can could did do
    does doesn doing don done during each else explain for from get gets getting got had happen happens has have how i
    if in into is isn it its me my no not of on one only onto or our out over please s should show so some someone such
    t than that the their them then there these they this those through to too under up us very via was we were what
    when where whether which while who whom whose why will with within without work works would you your
"""
_FILLER = frozenset(_FILLER_TEXT.split())
_ABOUT_TESTS = re.compile(
    r"\b(tested|(which|what|add|write|fix|flaky|failing|unit)( an?| the)? tests?|tests? (for|of|that|cover))\b|\btest_",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"""(?<!\w)(?:["“`]([^"”`\n]{1,300})["”`]|'([^'\n]{1,300})')(?!\w)""")
_TOKEN = re.compile(r"`([^`\n]+)`|([\w$@]+(?:(?:::|->|[-.#/:~])[\w$@]+)*)(\(\))?")
_CODE_LIKE = re.compile(r"[_.#/:>]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")


class _Token(NamedTuple):
    text: str
    is_marked: bool
    """Whether backticks or parentheses show it to be code."""

    @property
    def is_name(self) -> bool:
        return self.is_marked or bool(_CODE_LIKE.search(self.text))


@dataclass(frozen=True)
class Asked:
    words: list[str]
    """Lower case, each once. An identifier gives its words and its whole."""
    phrases: list[str]
    """Pairs of words that stand side by side."""
    named: dict[str, list[SymbolRow]]
    """What each name in the text stands for, likeliest first."""
    quoted: dict[str, list[SymbolRow]]
    """The symbols that hold each quotation, such as an error message."""
    frames: list[Frame]
    spelt: dict[str, str]
    """The text's own words and identifiers, by the entry of `words` that stands for each whole."""
    is_only_names: bool
    wants_tests: bool
    notes: list[str]


def read(snapshot: Snapshot, text: str, what: str = "query") -> Asked:
    """Take a text apart, or refuse it. `what` names it in the refusal."""
    frames, prose = frames_in(snapshot, _checked(text, what))
    found = [_Token(match[1] or match[2], bool(match[1] or match[3])) for match in _TOKEN.finditer(prose)]
    tokens = list(dict.fromkeys([token for token in found if token.is_marked or not is_filler(token.text)] or found))
    named = _named(snapshot, tokens)
    words = list(dict.fromkeys(searchable(" ".join(token.text for token in tokens)).split()))
    words = [word for word in words if not is_filler(word)] or words
    notes = [f"Only the first {_MOST_WORDS} of {len(words)} words were searched."] if len(words) > _MOST_WORDS else []
    words = words[:_MOST_WORDS]
    identifiers = [part for token in tokens for part in re.findall(r"\w+", token.text)]
    # "How does routing work" is about more than a function named `routing`.
    means_names = len(found) == 1 or any(token.is_name for token in tokens)
    return Asked(
        words=words,
        phrases=_phrases(prose, set(words)),
        named=named,
        quoted=_quoted(snapshot, prose),
        frames=frames,
        spelt={whole: part for part in identifiers if (whole := searchable(part).rpartition(" ")[2]) in words},
        is_only_names=means_names and bool(named) and not frames and all(token.text in named for token in tokens),
        wants_tests=bool(_ABOUT_TESTS.search(prose)),
        notes=notes,
    )


def is_filler(word: str) -> bool:
    return word.lower() in _FILLER


def _checked(text: str, what: str) -> str:
    text = text.replace("\0", " ").encode(errors="replace").decode().strip()
    if not text:
        raise UsageError(f"The {what} is empty. Say what you are looking for, in words or names.")
    if len(text) > _LONGEST_TEXT:
        raise UsageError(f"The {what} has {len(text):,} characters. Shorten it to {_LONGEST_TEXT:,} or fewer.")
    return text


def _named(snapshot: Snapshot, tokens: list[_Token]) -> dict[str, list[SymbolRow]]:
    names = [token.text for token in tokens if token.is_name][:_MOST_NAMES]
    named = {name: _lookup(snapshot, name) for name in names}
    plain = [token.text for token in tokens if not token.is_name]
    if len(plain) == 1:  # A lone plain word may be a name too. Beside other names, it must be a rare one.
        found = _lookup(snapshot, plain[0])
        if not names or [(symbol.name, symbol.kind) for symbol in found] == [(plain[0], "function")]:
            named[plain[0]] = found
    return {token.text: named[token.text] for token in tokens if named.get(token.text)}


def _lookup(snapshot: Snapshot, name: str) -> list[SymbolRow]:
    return naming.lookup(snapshot, name) if len(name) <= _LONGEST_NAME and name.strip() else []


def _quoted(snapshot: Snapshot, prose: str) -> dict[str, list[SymbolRow]]:
    """Find what is in quotes, and pasted messages: whole lines, or what follows their `Error:`."""
    marked = [match[1] or match[2] for match in _QUOTATION.finditer(prose)]
    lines = [line.rpartition(": ")[2].strip() for line in prose.split("\n") if len(line) <= _LONGEST_NAME]
    texts = [text for text in marked if " " in text] + [line for line in lines if line.count(" ") >= _MESSAGE_WORDS - 1]
    phrases = {text: phrase for text in texts[:_MOST_NAMES] if " " in (phrase := searchable(text))}
    keys = {text: relevance.quoting(snapshot, phrase, _MOST_QUOTING) for text, phrase in phrases.items()}
    # A sentence that merely reads like a test's name quotes nothing.
    holders = {
        text: [symbol for symbol in symbols.by_keys(snapshot, found) if text in marked or not symbol.is_test]
        for text, found in keys.items()
    }
    return {text: found for text, found in holders.items() if found}


def _phrases(prose: str, words: set[str]) -> list[str]:
    pairs = itertools.pairwise(words_of(prose))
    return list(dict.fromkeys(" ".join(pair) for pair in pairs if words.issuperset(pair)))[:_MOST_WORDS]

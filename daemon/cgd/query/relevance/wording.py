"""What a text asks for: its words, the symbols that it names, and the frames of a stack trace.

Invariant: the text is only ever words and names. No character in it is an operator.
"""

import itertools
import re
from dataclasses import dataclass

from cg.protocol.operation import UsageError
from cgd.query import naming
from cgd.query.relevance.frames import Frame, frames_in
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot
from cgd.store.words import searchable, words_of

_LONGEST_TEXT = 100_000
_MOST_WORDS = 60
_MOST_NAMES = 20
_LONGEST_NAME = 300

# English that says how a question is put, not what it is about.
_FILLER_TEXT = """
    a about after all also am an and any are as at be because been before being between both but by can could did do
    does doesn doing don done during each else explain for from get gets getting got had happen happens has have how i
    if in into is isn it its me my no not of on one only onto or our out over please s should show so some someone such
    t than that the their them then there these they this those through to too under up us very via was we were what
    when where whether which while who whom whose why will with within without work works would you your
"""
_FILLER = frozenset(_FILLER_TEXT.split())
_ABOUT_TESTS = frozenset({"test", "tests", "tested", "testing"})
_TOKEN = re.compile(r"`([^`\n]+)`|([\w$@]+(?:(?:::|->|[-.#/:~])[\w$@]+)*)(\(\))?")
_CODE_LIKE = re.compile(r"[_.#/:>]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")


@dataclass(frozen=True)
class Asked:
    words: list[str]
    """Lower case, each once. An identifier gives its words and its whole."""
    phrases: list[str]
    """Pairs of words that stand side by side."""
    named: dict[str, list[SymbolRow]]
    """What each name in the text stands for, likeliest first."""
    frames: list[Frame]
    spelt: dict[str, str]
    """The text's own words and identifiers, by the entry of `words` that stands for each whole."""
    is_only_names: bool
    notes: list[str]

    @property
    def wants_tests(self) -> bool:
        return not _ABOUT_TESTS.isdisjoint(self.words)


def read(snapshot: Snapshot, text: str, what: str = "query") -> Asked:
    """Take a text apart, or refuse it. `what` names it in the refusal."""
    frames, prose = frames_in(snapshot, _checked(text, what))
    found = [(match[1] or match[2], bool(match[1] or match[3])) for match in _TOKEN.finditer(prose)]
    tokens = [(token, marked) for token, marked in found if marked or token.lower() not in _FILLER] or found
    names = list(dict.fromkeys(token for token, marked in tokens if marked or _CODE_LIKE.search(token)))
    if len(tokens) == 1:  # A lone plain word is meant as a name, if there is one like it.
        names = [tokens[0][0]]
    named = {name: rows for name in names[:_MOST_NAMES] if (rows := _lookup(snapshot, name))}

    words = list(dict.fromkeys(searchable(" ".join(token for token, _ in tokens)).split()))
    words = [word for word in words if word not in _FILLER] or words
    notes = [f"Only the first {_MOST_WORDS} of {len(words)} words were searched."] if len(words) > _MOST_WORDS else []
    words = words[:_MOST_WORDS]
    identifiers = [part for token, _ in tokens for part in re.findall(r"\w+", token)]
    spelt = {whole: part for part in identifiers if (whole := searchable(part).rpartition(" ")[2]) in words}
    is_only_names = bool(named) and not frames and all(token in named for token, _ in tokens)
    return Asked(words, _phrases(prose, set(words)), named, frames, spelt, is_only_names, notes)


def _checked(text: str, what: str) -> str:
    text = text.replace("\0", " ").encode(errors="replace").decode().strip()
    if not text:
        raise UsageError(f"The {what} is empty. Say what you are looking for, in words or names.")
    if len(text) > _LONGEST_TEXT:
        raise UsageError(f"The {what} has {len(text):,} characters. Shorten it to {_LONGEST_TEXT:,} or fewer.")
    return text


def _lookup(snapshot: Snapshot, name: str) -> list[SymbolRow]:
    return naming.lookup(snapshot, name) if len(name) <= _LONGEST_NAME and name.strip() else []


def _phrases(prose: str, words: set[str]) -> list[str]:
    pairs = itertools.pairwise(words_of(prose))
    return list(dict.fromkeys(" ".join(pair) for pair in pairs if words.issuperset(pair)))[:_MOST_WORDS]

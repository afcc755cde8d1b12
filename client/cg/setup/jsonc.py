"""Edit JSON that may have comments, as text.

Invariant: only the member that is added, replaced or removed changes, and removing what was added
gives back the very text. Nothing that is written needs more than strict JSON.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

Keys = tuple[str, ...]
Scaffold = dict[str, str | None]
"""What was done to make room, by container: None if it was made, or the blanks inside it if it was opened up."""

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*[\s\S]*?\*/)")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[}}\]])")
_NOT_BLANK = re.compile(r"\S|\Z")
_INDENT = re.compile(r"[ \t]*")
_DECODER = json.JSONDecoder()


class MalformedError(Exception):
    """A file's text cannot be edited safely."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


@dataclass
class _Member:
    key: str | None
    start: int
    value_start: int
    end: int
    value: Any
    comma: int | None = None


class Document:
    def __init__(self, text: str, scaffold: Scaffold, *, trailing_commas: bool = False) -> None:
        self._scaffold = scaffold
        self._trailing_commas = trailing_commas
        self._load(text)

    def get(self, keys: Keys) -> Any:
        """Return the value at some keys; None if there is none."""
        member = self._find(keys)
        return member.value if member else None

    def set(self, keys: Keys, value: object) -> None:
        if member := self._find(keys):
            if member.value != value:
                was_spread = "\n" in self.text[member.start : member.end]
                spelt = self._spelt(value, self._indent_at(member.start) if was_spread else None)
                self._splice(member.value_start, member.end, spelt)
        else:
            self._add(keys[:-1], keys[-1], value)

    def append(self, keys: Keys, item: object) -> None:
        self._add(keys, None, item)

    def remove(self, keys: Keys, item: object = None) -> None:
        """Remove a member, or an item of the list there, and then whatever was made only to hold it."""
        outer = keys[:-1] if item is None else keys
        container = self._find(outer)
        members = self._members(container) if container else []
        for place, member in reversed(list(enumerate(members))):
            if member.key == keys[-1] if item is None else member.value == item:
                self._cut(member, members[place - 1] if place else None)
                self._tidy(outer)
                return

    def _load(self, text: str) -> None:
        """Keep two copies with the same offsets: one without comments, and one that is strict JSON."""
        self.text = text
        self._bare = _blanked(_COMMENT, text)
        self._strict = _blanked(_TRAILING_COMMA, self._bare) if self._trailing_commas else self._bare
        self._root = None
        if self._bare.strip():
            try:
                value = json.loads(self._strict)
            except json.JSONDecodeError as error:
                raise MalformedError(error.lineno, error.msg) from error
            except (RecursionError, ValueError) as error:
                raise MalformedError(1, str(error)) from error
            start = self._skip(0)
            self._root = _Member(None, start, start, len(self._strict.rstrip()), value)

    def _splice(self, start: int, end: int, text: str) -> None:
        self._load(self.text[:start] + text + self.text[end:])

    def _skip(self, at: int) -> int:
        found = _NOT_BLANK.search(self._bare, at)
        assert found
        return found.start()

    def _members(self, container: _Member) -> list[_Member]:
        if not isinstance(container.value, dict | list):
            return []
        members, at = [], self._skip(container.value_start + 1)
        while at < container.end - 1 and self._bare[at] != ",":
            key, start = None, at
            if isinstance(container.value, dict):
                key, at = _DECODER.raw_decode(self._strict, at)
                at = self._skip(self._skip(at) + 1)
            value, end = _DECODER.raw_decode(self._strict, at)
            members.append(_Member(key, start, at, end, value))
            if self._bare[at := self._skip(end)] == ",":
                members[-1].comma, at = at, self._skip(at + 1)
        return members

    def _find(self, keys: Keys) -> _Member | None:
        found = self._root
        for key in keys:  # Of two with one key, readers take the last.
            found = found and next((each for each in reversed(self._members(found)) if each.key == key), None)
        return found

    def _container(self, keys: Keys, kind: type) -> _Member:
        """Return the object or list at some keys, making it if need be."""
        if not self._find(keys):
            if keys:
                self._add(keys[:-1], keys[-1], kind())
            else:
                self._load("{}\n" + self.text)
            self._scaffold["/".join(keys)] = None
        container = self._find(keys)
        assert container
        if not isinstance(container.value, kind):
            what = f'"{keys[-1]}"' if keys else "the file"
            line = self.text.count("\n", 0, container.start) + 1
            raise MalformedError(line, f"{what} should hold {'an object' if kind is dict else 'a list'}")
        return container

    def _add(self, keys: Keys, key: str | None, value: object) -> None:
        container = self._container(keys, list if key is None else dict)
        opening, closing = container.value_start + 1, container.end - 1
        inside, outer = self.text[opening:closing], self._indent_at(container.start)
        last = next(reversed(self._members(container)), None)
        label = "" if key is None else f"{json.dumps(key)}: "
        indent = self._indent_at(last.start) if last else outer + self._step()
        on_own_line = f"\n{indent}{label}{self._spelt(value, indent)}"
        if "\n" not in inside and not inside.strip():
            self._scaffold.setdefault("/".join(keys), inside)
            self._splice(opening, closing, f"{on_own_line}\n{outer}")
            return
        added = on_own_line if "\n" in inside else f" {label}{self._spelt(value, None)}"
        at = opening + len(inside.rstrip())  # After any comment, which stays with the member that it is about.
        if last and last.comma is None:
            self._splice(last.end, at, "," + self.text[last.end : at] + added)
        else:
            self._splice(at, at, added + "," * bool(last))

    def _cut(self, member: _Member, previous: _Member | None) -> None:
        before, after = self.text[: member.start], self.text[member.end :]
        if member.comma is not None:
            after = self.text[member.end : member.comma] + self.text[member.comma + 1 :]
        kept = before.rstrip()
        follows_comment = self._bare[len(kept) - 1].isspace() and "\n" in before[len(kept) :]
        if not follows_comment or after.lstrip(" \t\r").startswith("\n"):  # Or the comment would swallow the rest.
            before = kept
        if member.comma is None and previous and previous.comma is not None:
            before = before[: previous.comma] + before[previous.comma + 1 :]
        self._load(before + after)

    def _tidy(self, keys: Keys) -> None:
        container, name = self._find(keys), "/".join(keys)
        assert container
        opening, closing = container.value_start + 1, container.end - 1
        if name not in self._scaffold or self.text[opening:closing].strip():
            return
        if (blanks := self._scaffold.pop(name)) is not None:
            self._splice(opening, closing, blanks)
        elif keys:
            self.remove(keys)
        else:
            self._load(self.text[: container.start] + self.text[container.end :].removeprefix("\n"))

    def _indent_at(self, offset: int) -> str:
        found = _INDENT.match(self.text, self.text.rfind("\n", 0, offset) + 1)
        assert found
        return found[0]

    def _step(self) -> str:
        found = re.search(r'^([ \t]+)"', self.text, re.MULTILINE)
        return found[1] if found else "  "

    def _spelt(self, value: object, indent: str | None) -> str:
        """Spell a value over several lines at some indent, or else on one."""
        if indent is None:
            return json.dumps(value, ensure_ascii=False)
        return json.dumps(value, ensure_ascii=False, indent=self._step()).replace("\n", "\n" + indent)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0], text)

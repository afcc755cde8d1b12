"""Edit the tables of a TOML file, with the methods of `jsonc.Document`.

Invariant: a table is added and removed as whole lines wherever that means the same as tomlkit's own
edit. tomlkit counts the comments in front of the next table as part of this one, and would take them along.
"""

import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from cg.setup import blocks
from cg.setup.jsonc import Keys, MalformedError


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        try:
            tomlkit.parse(text).unwrap()
        except ParseError as error:
            raise MalformedError(error.line, str(error).rpartition(" at line ")[0]) from error
        except TOMLKitError as error:
            raise MalformedError(_first_bad_line(text), str(error)) from error

    def get(self, keys: Keys) -> Any:
        found: Any = tomlkit.parse(self.text).unwrap()
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def set(self, keys: Keys, value: object) -> None:
        if (earlier := self.get(keys)) == value:
            return
        document = tomlkit.parse(self.text)
        self._table(document, keys[:-1])[keys[-1]] = _inline(value)
        by_lines = None
        if earlier is None and isinstance(value, dict):
            body = tomlkit.dumps({key: _inline(each) for key, each in value.items()})
            by_lines = blocks.appended(self.text, f"[{'.'.join(keys)}]\n{body}")
        self._adopt(by_lines, document)

    def remove(self, keys: Keys) -> None:
        if self.get(keys) is None:
            return
        document = tomlkit.parse(self.text)
        del self._table(document, keys[:-1])[keys[-1]]
        name = r"\.".join(f'"?{re.escape(key)}"?' for key in keys)
        # A header of the table or of one in it, up to the last line that is neither blank nor a comment.
        lines = re.compile(rf"^\[{name}(?:\..*)?\].*\n?(?:(?:[ \t\r]*(?:#.*)?\n)*+[ \t]*[^\s\[#].*\n?)*", re.MULTILINE)
        by_lines = self.text
        while found := lines.search(by_lines):
            by_lines = blocks.cut(by_lines, *found.span())
        self._adopt(by_lines, document)

    def _table(self, document: tomlkit.TOMLDocument, keys: Keys) -> Any:
        table: Any = document
        for key in keys:
            table = table.setdefault(key, {})
            if not isinstance(table, dict):
                raise MalformedError(self.text.partition(key)[0].count("\n") + 1, f"{key} should be a table")
        return table

    def _adopt(self, by_lines: str | None, document: tomlkit.TOMLDocument) -> None:
        is_same = by_lines is not None and _meaning(by_lines) == _without_empty_tables(document.unwrap())
        self.text = by_lines if by_lines is not None and is_same else document.as_string()


def _inline(value: object) -> object:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table


def _meaning(text: str) -> object:
    """Read with tomllib, which is strict about a header that reopens an inline table."""
    try:
        return _without_empty_tables(tomllib.loads(text))
    except tomllib.TOMLDecodeError:
        return None


def _without_empty_tables(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value != {}}


def _first_bad_line(text: str) -> int:
    """tomlkit gives no line for a repeated key."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if found := re.search(r"at line (\d+)", str(error)):
            return int(found[1])
    return text.count("\n") + 1

"""Change one setting in a file.

Invariant: only a value that can be used is written, and the rest of the file, comments included,
stays as it was.
"""

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from cg.protocol.errors import OperationError, UsageError
from cg.text_files import TextFile
from cgd.workspace.settings.layers import VERSION, from_text
from cgd.workspace.settings.schema import WrongSettingError, setting_named


def write_setting(path: Path, key: str, text: str | None, *, in_project: bool) -> None:
    """Set a key to a value as it was typed, or remove it if there is none."""
    if in_project and path.is_symlink():
        raise OperationError(f"{path} is a link, which a project's settings must not be. Remove it, and try again.")
    file = TextFile.read(path)
    try:
        document = tomlkit.parse(file.text if file.exists else f"version = {VERSION}\n")
    except TOMLKitError as error:
        raise OperationError(f"{path} is not valid TOML, and was left alone: {error}. Mend it first.") from error
    *tables, name = key.split(".")
    if text is None:
        if not _remove(document, tables, name):  # A misspelt key can be removed too.
            _value(key, None, in_project=False)
            return
    else:
        value = _value(key, text, in_project=in_project)
        table: Any = document
        for table_name in tables:
            table = table.setdefault(table_name, tomlkit.table())
        if not isinstance(table, dict):
            raise OperationError(f"{path} was left alone: `{tables[0]}` must be a table there. Mend it first.")
        table[name] = list(value) if isinstance(value, tuple) else value
    file.write(tomlkit.dumps(document), new_mode=0o644 if in_project else 0o600)


def _value(key: str, text: str | None, *, in_project: bool) -> Any:
    try:
        setting = setting_named(key)
        if in_project and not setting.about.in_project:
            raise UsageError(f"A project cannot set `{key}`, since its file comes with a clone. Leave out --project.")
        return None if text is None else from_text(setting, text)
    except WrongSettingError as error:
        raise UsageError(f"`{key}` {error}.") from error


def _remove(table: Any, tables: list[str], name: str) -> bool:
    for table_name in tables:
        table = table.get(table_name) if isinstance(table, dict) else None
    if not isinstance(table, dict) or name not in table:
        return False
    del table[name]
    return True

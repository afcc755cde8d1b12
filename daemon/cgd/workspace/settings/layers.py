"""Where settings come from: defaults, the user's file, the project's, and `CG_*` variables, in rising order.

Invariant: a mistake never stops the daemon, which could then tell nobody why. A file with one keeps
the values that it last had without; if it never had any, its sound lines count.
"""

import os
import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cg.protocol.names import path_to_text
from cgd.documents import load_toml
from cgd.source import decode
from cgd.workspace.listing.stamps import UNTRUSTED, differs, stamp_at
from cgd.workspace.settings.schema import SETTINGS, Setting, Settings, WrongSettingError, setting_named

VERSION = 1
USER_FILE = "config.toml"
PROJECT_FILE = ".cg.toml"
_LARGEST_FILE = 1 << 20
_MOST_MISTAKES = 20


@dataclass
class Layer:
    values: dict[str, tuple[Any, str]] = field(default_factory=dict)
    """Each key's value and source."""
    problems: list[str] = field(default_factory=list)


def from_text(setting: Setting, text: str) -> Any:
    """Read a value as it is typed in a shell: TOML, or `a,b` for a list and `.x=a,.y=b` for a table."""
    value: object = text
    if setting.bare_type in (tuple, dict) and text.lstrip().startswith(("{", '["', "['", "[]", "[ ")):
        try:
            value = load_toml(f"value = {text}")["value"]
        except ValueError as error:
            raise WrongSettingError(f"must be {setting.about.expected}") from error
    elif setting.bare_type in (tuple, dict):
        items = [item.strip() for item in text.split(",") if item.strip()]
        pairs = (item.partition("=") for item in items)
        value = items if setting.bare_type is tuple else {key.strip(): each.strip() for key, _, each in pairs}
    elif setting.bare_type is bool:
        value = {"on": True, "off": False}.get(text.lower(), text)
    return setting.checked(value, strict=False)


def environment_layer(environment: Mapping[str, str]) -> Layer:
    layer = Layer()
    for key, setting in SETTINGS.items():
        if text := environment.get(setting.variable, "").strip():
            try:
                layer.values[key] = from_text(setting, text), setting.variable
            except WrongSettingError as error:
                layer.problems.append(f"{setting.variable} is ignored: it {error}. Mend it, and run `cgd restart`.")
    return layer


class FileLayer:
    def __init__(self, path: Path, *, trusted: bool) -> None:
        self.path = path
        self._trusted = trusted
        self._name = path_to_text(str(path))
        self._stamp = UNTRUSTED
        self._layer = Layer()
        self._last_good: Layer | None = None

    def current(self) -> Layer:
        """Return the same object for as long as the file says the same. It costs one `stat`."""
        if differs(self._stamp, stamp := stamp_at(str(self.path))):
            self._stamp = stamp
            if (layer := self._read()) != self._layer:
                self._layer = layer
        return self._layer

    def _read(self) -> Layer:
        layer, mistakes = Layer(), []
        try:
            entries = list(_flattened(self._document()))
        except (OSError, ValueError, RecursionError) as error:
            entries, mistakes = [], [f"{self._name} cannot be read: {getattr(error, 'strerror', None) or error}."]
        for key, value in entries:
            try:
                self._take(key, value, layer)
            except WrongSettingError as error:
                mistakes.append(f"{self._name}: `{key}` {error}.")
            if len(mistakes) == _MOST_MISTAKES:
                mistakes.append(f"{self._name} was read no further than its {_MOST_MISTAKES}th mistake.")
                break
        if not mistakes:
            self._last_good = layer if entries else None
            return layer
        outcome = "The file's last good settings stay" if self._last_good else "Only the file's sound settings are"
        problems = [*layer.problems, *(f"{mistake} {outcome} in force." for mistake in mistakes)]
        return Layer((self._last_good or layer).values, problems)

    def _take(self, key: str, value: object, layer: Layer) -> None:
        if key == "version":
            if value != VERSION:
                layer.problems.append(f"{self._name} is for another release: what this one knows of it is in force.")
        elif (setting := setting_named(key)).about.in_project or self._trusted:
            layer.values[key] = setting.checked(value), self._name
        else:
            layer.problems.append(f"{self._name}: a project cannot set `{key}`. Use `cg config set {key} VALUE`.")

    def _document(self) -> dict[str, Any]:
        try:
            status = os.stat(self.path, follow_symlinks=self._trusted)
        except (FileNotFoundError, NotADirectoryError):
            return {}
        if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_FILE:
            raise OSError("it must be a plain file of at most 1 MiB, and in a project no link")
        return load_toml(decode(self.path.read_bytes()))


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict) and value and prefix + name not in SETTINGS:
            yield from _flattened(value, f"{prefix}{name}.")
        elif value != {}:
            yield prefix + name, value


class LiveSettings:
    """The settings as the files say them now."""

    def __init__(self, user: FileLayer, environment: Layer, project: FileLayer | None = None) -> None:
        self.user, self.project = user, project
        self._environment = environment
        self._merged: tuple[list[Layer], Settings] | None = None

    @classmethod
    def of_user(cls, home: Path) -> "LiveSettings":
        return cls(FileLayer(home / USER_FILE, trusted=True), environment_layer(os.environ))

    def of_project(self, root: Path) -> "LiveSettings":
        return LiveSettings(self.user, self._environment, FileLayer(root / PROJECT_FILE, trusted=False))

    def current(self) -> Settings:
        """Return the same object for as long as nothing changes."""
        layers = [*(file.current() for file in (self.user, self.project) if file), self._environment]
        if self._merged is None or self._merged[0] != layers:
            chosen = {key: entry for layer in layers for key, entry in layer.values.items()}
            settings = Settings(
                **{SETTINGS[key].field: value for key, (value, _) in chosen.items()},
                sources={key: source for key, (_, source) in chosen.items()},
                problems=tuple(problem for layer in layers for problem in layer.problems),
            )
            self._merged = layers, settings
        return self._merged[1]

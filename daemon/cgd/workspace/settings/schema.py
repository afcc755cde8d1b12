"""Every setting, declared once.

Invariant: a `Settings` holds only values that can be used. A project's file comes with a clone, so
it may set only what is marked for it: never a URL, a model, or anything that runs or leaves the project.
"""

import difflib
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, get_type_hints

import msgspec
from msgspec import Meta

from cg.protocol.detectors import DETECTORS, own_name
from cgd.source import Reading
from cgd.workspace.settings.cores import usable_cores

WatcherChoice = Literal["auto", "inotify", "watchfiles", "poll", "off"]


_MOST_INNER_GAPS = 2  # Each multiplies the time to match a path by its depth.
_INNER_FOLDER = 'a folder inside the project, written like "notes/map"'


class WrongSettingError(Exception):
    """The message says what is wrong and what would be right, but not where it was written."""


def _known_languages(names: Any) -> None:
    from cgd.languages import all_languages  # Only descriptions, and only for the few who set these.

    known = sorted(all_languages())
    for name in names:
        if name not in known:
            raise WrongSettingError(f"has the unknown language `{name}`{did_you_mean(name, known)}")


def _extensions(mapping: dict[str, str]) -> None:
    for extension in mapping:
        if not re.fullmatch(r"\.[^./\s]+", extension):
            raise WrongSettingError(f'has `{extension}`, which is no extension: write it like ".jsm"')
    _known_languages(mapping.values())


def _known_detectors(names: Any) -> None:
    for name in names:
        if own_name(name) not in DETECTORS:
            raise WrongSettingError(f"has the unknown detector `{name}`{did_you_mean(name, sorted(DETECTORS))}")


def _patterns(patterns: tuple[str, ...]) -> None:
    from cgd.workspace.listing.choice import compile_patterns

    for pattern in patterns:
        if ".." in pattern.split("/"):
            raise WrongSettingError(f"has `{pattern}`, which leads out of the project: write patterns from its top")
        if "**" in pattern.strip("/*").replace("**", "", _MOST_INNER_GAPS):
            raise WrongSettingError(f"has `{pattern}`, with over {_MOST_INNER_GAPS} `**` inside it: split it up")
        try:
            compile_patterns((pattern,))
        except (ValueError, re.error) as error:
            raise WrongSettingError(f"has `{pattern}`, which is no .gitignore pattern") from error


def _inner_folder(path: str) -> None:
    if not re.fullmatch(r"[^\0\\~][^\0\\]*", path) or {"", ".", "..", ".git"} & set(path.lower().split("/")):
        raise WrongSettingError(f"must be {_INNER_FOLDER}")


class About(NamedTuple):
    expected: str
    in_project: bool = False
    check: Callable[[Any], None] | None = None


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """A key is a field's name; `embeddings_url` is spelt `embeddings.url`. docs/settings.md explains each."""

    languages: Annotated[tuple[str, ...], About("a list of languages", True, _known_languages)] = ()
    include: Annotated[tuple[str, ...], About("a list of .gitignore patterns", True, _patterns)] = ()
    exclude: Annotated[tuple[str, ...], About("a list of .gitignore patterns", True, _patterns)] = ()
    extensions: Annotated[dict[str, str], About('a table such as {".jsm" = "javascript"}', True, _extensions)] = {}
    max_file_size: Annotated[int, Meta(ge=1, le=1 << 30), About("a number of bytes, up to 1 GiB", True)] = 1 << 20
    docstrings: Annotated[bool, About("true or false", True)] = True
    watcher: Annotated[WatcherChoice, About("auto, inotify, watchfiles, poll or off", True)] = "auto"
    debounce_ms: Annotated[int, Meta(ge=0, le=600_000), About("a whole number from 0 to 600000", True)] = 50
    workers: Annotated[int, Meta(ge=1, le=256), About("a whole number from 1 to 256")] = msgspec.field(
        default_factory=usable_cores
    )
    parse_timeout: Annotated[float, Meta(gt=0, le=3600), About("a number of seconds, up to 3600")] = 20.0
    editors_see_others: Annotated[bool, About("true or false")] = False
    embeddings_provider: Annotated[Literal["off", "local", "endpoint"], About("off, local or endpoint")] = "off"
    embeddings_model: Annotated[str, About("a model's name or folder")] = ""
    embeddings_url: Annotated[str, About("an http or https address")] = ""
    embeddings_key_variable: Annotated[str, About("the name of an environment variable")] = ""
    embeddings_timeout: Annotated[float, Meta(gt=0, le=600), About("a number of seconds, up to 600")] = 10.0
    map_folder: Annotated[str, Meta(min_length=1, max_length=200), About(_INNER_FOLDER, True, _inner_folder)] = (
        ".project-map"
    )
    map_allow_ignored: Annotated[tuple[str, ...], About("a list of .gitignore patterns", False, _patterns)] = ()
    map_batch_size: Annotated[int, Meta(ge=1, le=100), About("a whole number from 1 to 100", True)] = 3
    map_batch_files: Annotated[int, Meta(ge=1, le=100), About("a whole number from 1 to 100", True)] = 10
    map_batch_bytes: Annotated[int, Meta(ge=1), About("a number of bytes", True)] = 300_000
    map_chunk_size: Annotated[int, Meta(ge=300), About("a number of characters, at least 300", True)] = 12_000
    map_low_confidence: Annotated[float, Meta(ge=0, le=1), About("a number from 0 to 1", True)] = 0.5
    map_events_per_file: Annotated[int, Meta(ge=1), About("a whole number, at least 1", True)] = 10
    map_events_per_chunked_file: Annotated[int, Meta(ge=1), About("a whole number, at least 1", True)] = 15
    map_themes_per_plan: Annotated[int, Meta(ge=1), About("a whole number, at least 1", True)] = 20
    map_soft_event_limit: Annotated[int, Meta(ge=1), About("a whole number, at least 1", True)] = 50_000
    smells_thresholds: Annotated[
        dict[str, Annotated[int, Meta(ge=0, le=1_000_000)]],
        About("a table of whole numbers, such as {long_method = 80}", True, _known_detectors),
    ] = {}
    smells_enable: Annotated[tuple[str, ...], About("a list of detectors", True, _known_detectors)] = ()
    smells_disable: Annotated[tuple[str, ...], About("a list of detectors", True, _known_detectors)] = ()
    smells_max_files: Annotated[int, Meta(ge=1, le=1 << 30), About("a number of files")] = 50_000
    http_enabled: Annotated[bool, About("true or false")] = False
    http_port: Annotated[int, Meta(ge=1, le=65535), About("a whole number from 1 to 65535")] = 8765

    sources: dict[str, str] = {}
    """Where each key that is not at its default was set."""
    problems: tuple[str, ...] = ()

    @property
    def reading(self) -> Reading:
        return Reading(tuple(sorted(self.languages)), tuple(sorted(self.extensions.items())), self.docstrings)

    @property
    def listing(self) -> object:
        """All that has a workspace listed anew when it changes."""
        return self.watcher, self.include, self.exclude, self.max_file_size, self.reading, self.map_folder


class Setting(NamedTuple):
    key: str
    field: str
    shape: Any
    about: About

    @property
    def variable(self) -> str:
        return f"CG_{self.field.upper()}"

    @property
    def bare_type(self) -> Any:
        shape = self.shape.__origin__
        return getattr(shape, "__origin__", shape)

    def checked(self, value: object, *, strict: bool = True) -> Any:
        try:
            converted = msgspec.convert(value, self.shape, strict=strict)
            msgspec.json.encode(converted)  # Refuses the text of a variable that is not UTF-8.
        except (msgspec.ValidationError, UnicodeError) as error:
            raise WrongSettingError(f"must be {self.about.expected}") from error
        if self.about.check and converted:
            self.about.check(converted)
        return converted


SETTINGS = {
    key: Setting(key, field, shape, shape.__metadata__[-1])
    for field, shape in get_type_hints(Settings, include_extras=True).items()
    if hasattr(shape, "__metadata__") and (key := re.sub(r"^(embeddings|http|map|smells)_", r"\1.", field))
}


def setting_named(key: str) -> Setting:
    if key not in SETTINGS:
        raise WrongSettingError(f"is no setting{did_you_mean(key, list(SETTINGS))}")
    return SETTINGS[key]


def did_you_mean(wrong: str, right: list[str]) -> str:
    nearest = difflib.get_close_matches(wrong.lower(), right, n=1, cutoff=0.5)
    return f": the nearest is `{nearest[0]}`" if nearest else f": there are {', '.join(right)}"

"""Where vectors come from.

Invariant: nothing is embedded, downloaded or sent unless the user chose a provider, and no URL is
ever assumed.
"""

from collections.abc import Mapping
from typing import Annotated, Literal
from urllib.parse import urlsplit

import msgspec

_PREFIX = "CG_EMBEDDINGS_"
_DEFAULT_LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
_EXPECTED = {"provider": "off, local or endpoint", "timeout": "a number of seconds, up to 600"}


class EmbeddingSettings(msgspec.Struct, frozen=True, kw_only=True):
    provider: Literal["off", "local", "endpoint"] = "off"
    model: str = ""
    """For `local`, a name on the model hub or a folder. For `endpoint`, the name that it knows."""
    url: str = ""
    key_variable: str = ""
    """The name of the environment variable that holds the endpoint's API key."""
    timeout: Annotated[float, msgspec.Meta(gt=0, le=600)] = 10.0
    """How many seconds a search waits for the model."""
    problem: str | None = None
    """Why the provider is `off` although the user chose another."""


def load_settings(environment: Mapping[str, str]) -> EmbeddingSettings:
    """Return the defaults, overridden by `CG_EMBEDDINGS_*` variables."""
    names = ("provider", "model", "url", "key_variable", "timeout")
    given = {name: text for name in names if (text := environment.get(_PREFIX + name.upper(), "").strip())}
    for name, text in given.items():
        try:
            msgspec.convert({name: text.encode().decode()}, EmbeddingSettings, strict=False)
        except (msgspec.ValidationError, UnicodeError):
            return _refused(name, _EXPECTED.get(name, "text in UTF-8"))
    return checked(msgspec.convert(given, EmbeddingSettings, strict=False))


def checked(settings: EmbeddingSettings) -> EmbeddingSettings:
    """Fill in the default model, or turn the provider off if something that it needs is missing."""
    if settings.provider == "local" and not settings.model:
        return msgspec.structs.replace(settings, model=_DEFAULT_LOCAL_MODEL)
    if settings.provider == "endpoint" and not _is_web_address(settings.url):
        return _refused("url", "the endpoint's http or https address, with no password in it")
    if settings.provider == "endpoint" and not settings.model:
        return _refused("model", "the name of one of the endpoint's embedding models")
    return settings


def _refused(name: str, expected: str) -> EmbeddingSettings:
    cure = f"set {_PREFIX}{name.upper()} to {expected}, and run `cgd restart`"
    return EmbeddingSettings(problem=f"Semantic search is off because of a wrong setting: {cure}.")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and not parts.username
    except ValueError:
        return False

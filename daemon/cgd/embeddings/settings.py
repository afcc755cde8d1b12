"""Where vectors come from.

Invariant: nothing is embedded, downloaded or sent unless the user chose a provider, and no URL is
ever assumed.
"""

from typing import Literal
from urllib.parse import urlsplit

import msgspec

from cgd.workspace.settings.schema import Settings

_DEFAULT_LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"


class EmbeddingSettings(msgspec.Struct, frozen=True, kw_only=True):
    provider: Literal["off", "local", "endpoint"] = "off"
    model: str = ""
    """For `local`, a name on the model hub or a folder. For `endpoint`, the name that it knows."""
    url: str = ""
    key_variable: str = ""
    """The name of the environment variable that holds the endpoint's API key."""
    timeout: float = 10.0
    """How many seconds a search waits for the model."""
    problem: str | None = None
    """Why the provider is `off` although the user chose another."""


def embedding_settings(settings: Settings) -> EmbeddingSettings:
    """Fill in the default model, or turn the provider off if something that it needs is missing."""
    provider, model = settings.embeddings_provider, settings.embeddings_model
    if provider == "endpoint" and not _is_web_address(settings.embeddings_url):
        return _refused("url", "the endpoint's http or https address, with no password in it")
    if provider == "endpoint" and not model:
        return _refused("model", "the name of one of the endpoint's embedding models")
    return EmbeddingSettings(
        provider=provider,
        model=model or _DEFAULT_LOCAL_MODEL,
        url=settings.embeddings_url,
        key_variable=settings.embeddings_key_variable,
        timeout=settings.embeddings_timeout,
    )


def _refused(name: str, expected: str) -> EmbeddingSettings:
    cure = f"use `cg config set embeddings.{name}` to give {expected}"
    return EmbeddingSettings(problem=f"Semantic search is off because of a wrong setting: {cure}.")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and not parts.username
    except ValueError:
        return False

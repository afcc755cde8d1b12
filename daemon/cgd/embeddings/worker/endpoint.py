"""Vectors from an OpenAI-compatible endpoint.

Invariant: code and the API key go to the configured address alone. Redirects are not followed, and an
address on this machine is never reached through a proxy.
"""

import contextlib
import http.client
import ipaddress
import os
import urllib.error
import urllib.request
from collections.abc import Sequence
from urllib.parse import urlsplit

import msgspec

from cgd.embeddings.settings import EmbeddingSettings
from cgd.embeddings.worker.model import EmbeddingError

_LONGEST_ANSWER = 64 << 20
_LONGEST_EXCUSE = 200
_SHORTEST_TEXT = 100
_MAY_MEAN_TOO_LONG = (400, 413, 422)


class _Item(msgspec.Struct):
    embedding: list[float]
    index: int | None = None


class _Answer(msgspec.Struct):
    data: list[_Item]


class _RefusedError(EmbeddingError):
    """The endpoint may take less at a time."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class Endpoint:
    def __init__(self, settings: EmbeddingSettings, seconds: float) -> None:
        parts = urlsplit(settings.url)
        parts = parts._replace(path=parts.path.rstrip("/").removesuffix("/embeddings") + "/embeddings")
        self._url = parts.geturl()
        self._name = f"The embedding endpoint {parts._replace(query='').geturl()}"  # A query may hold a key.
        self._model = settings.model
        self._seconds = seconds
        self._key = _key(settings.key_variable)
        proxies = urllib.request.ProxyHandler({} if _is_on_this_machine(parts.hostname or "") else None)
        self._opener = urllib.request.build_opener(proxies, _NoRedirects)
        self.identity = f"{self._name} {settings.model}"

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """If it refuses, send less, so that one text beyond its limit does not hold up all others."""
        try:
            return self._decoded(self._post(texts), len(texts))
        except _RefusedError:
            if len(texts) > 1:
                return self.embed(texts[: len(texts) // 2]) + self.embed(texts[len(texts) // 2 :])
            if len(texts[0]) > _SHORTEST_TEXT:
                return self.embed([texts[0][: len(texts[0]) // 2]])
            raise

    def _post(self, texts: Sequence[str]) -> bytes:
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self._key}"} if self._key else {})
        request = urllib.request.Request(
            self._url, msgspec.json.encode({"model": self._model, "input": texts}), headers
        )
        try:
            with self._opener.open(request, timeout=self._seconds) as response:
                return bytes(response.read(_LONGEST_ANSWER))
        except urllib.error.HTTPError as error:
            kind = _RefusedError if error.code in _MAY_MEAN_TOO_LONG else EmbeddingError
            cure = "Check the address, the model's name and the API key."
            raise kind(f"{self._name} answered with status {error.code}{self._excuse(error)}. {cure}") from error
        except TimeoutError as error:
            cure = "Ask again, or raise the setting `embeddings.timeout`."
            raise EmbeddingError(f"{self._name} gave no answer in {self._seconds:g} s. {cure}") from error
        except (OSError, http.client.HTTPException, UnicodeError) as error:
            cause = error.reason if isinstance(error, urllib.error.URLError) else type(error).__name__
            raise EmbeddingError(
                f"{self._name} cannot be reached ({cause}). Start it, or check its address."
            ) from error

    def _excuse(self, error: urllib.error.HTTPError) -> str:
        with error, contextlib.suppress(OSError, http.client.HTTPException):
            text = " ".join(error.read(_LONGEST_ANSWER).decode(errors="replace").split())
            text = text.replace(self._key, "…") if self._key else text
            return f" ({text[:_LONGEST_EXCUSE]})" if text else ""
        return ""

    def _decoded(self, body: bytes, count: int) -> list[list[float]]:
        try:
            items = msgspec.json.decode(body, type=_Answer).data
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self._wrong(str(error)) from error
        vectors = {place if item.index is None else item.index: item.embedding for place, item in enumerate(items)}
        if len(items) != count or vectors.keys() != set(range(count)):
            raise self._wrong("there is not one vector for each text")
        return [vectors[place] for place in range(count)]

    def _wrong(self, fault: str) -> EmbeddingError:
        return EmbeddingError(f"{self._name} answered wrongly: {fault}. Check that it serves OpenAI's embeddings API.")


def _key(variable: str) -> str:
    key = os.environ.get(variable, "").strip() if variable else ""
    if variable and not (key and key.isascii() and key.isprintable()):
        # The name is not quoted, in case the key itself was put there.
        raise EmbeddingError(
            "The variable that `embeddings.key_variable` names holds no API key. Set it, and run `cgd restart`."
        )
    return key


def _is_on_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

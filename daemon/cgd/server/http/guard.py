"""Who gets in.

Invariant: nothing reaches the application unless it names this very host and port, comes from no
other origin, proves that it is the user's, and has a body within the limit. Every response, a refusal
too, carries the headers that keep other pages from running, framing or reading it.
"""

import hmac
import secrets
import time

import anyio
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cg.protocol.http import ADDRESS
from cgd.server.http.asking import json_response

MAX_BODY_BYTES = 1 << 20

_ENTRANCE = "/enter"
_FOR_PROGRAMS = ("/api", "/ui/", "/mcp")
_LINK_SECONDS = 10 * 60
_COOKIE_SECONDS = 30 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _RefusedError(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Guard:
    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app = app
        self._url = f"http://{ADDRESS}:{port}"
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in (ADDRESS, "localhost")}
        self._token = token
        # Browsers share a host's cookies among its ports. So each daemon's has a name of its own, and
        # holds a proof of the token, which is of no use on `/mcp`, rather than the token.
        self._cookie_name = f"codegraphd-{port}"
        self._cookie = hmac.new(token.encode(), b"cookie", "sha256").hexdigest()
        self._links: dict[str, tuple[float, str]] = {}
        """By key: when each expires, and the page that it leads to."""

    def link(self, page: str) -> str:
        now, key = time.time(), secrets.token_urlsafe(24)
        self._links = {other: link for other, link in self._links.items() if link[0] > now}
        self._links[key] = now + _LINK_SECONDS, page
        return f"{self._url}{_ENTRANCE}?key={key}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope, receive)
        try:
            self._check_sender(request)
            if scope["path"] == _ENTRANCE and request.method == "GET":
                return await self._enter(request)(scope, receive, send_guarded)
            self._check_proof(request)
            body = await _body(request)
        except _RefusedError as refusal:
            return await _response(refusal, scope["path"])(scope, receive, send_guarded)
        except ClientDisconnect:
            return None
        return await self._serve(scope, body, receive, send_guarded)

    def _check_sender(self, request: Request) -> None:
        headers = request.headers
        if (host := headers.get("host", "").lower()) not in self._hosts:
            raise _RefusedError(421, f"This server answers only as {self._url}.")
        # A page's images and scripts are fetched with no Origin, but the browser says where they are for.
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_visit = headers.get("sec-fetch-dest") == "document" and not request.scope["path"].startswith(_FOR_PROGRAMS)
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (is_foreign and not is_visit):
            raise _RefusedError(403, "Requests from other origins are refused, other ports of localhost included.")

    def _check_proof(self, request: Request) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _same(token.strip(), self._token):
            return
        if request.scope["path"] != "/mcp" and _same(request.cookies.get(self._cookie_name, ""), self._cookie):
            return
        raise _RefusedError(
            401,
            "Run `cg ui` to open the dashboard. A program sends `Authorization: Bearer TOKEN`,"
            " with the token from http.token in the daemon's folder, which `cgd status` names.",
        )

    def _enter(self, request: Request) -> Response:
        expires, page = self._links.pop(request.query_params.get("key", ""), (0.0, ""))
        if expires < time.time():
            raise _RefusedError(401, "This link has been used, or is too old. Run `cg ui` for a new one.")
        response = RedirectResponse(page, 303)
        response.set_cookie(self._cookie_name, self._cookie, _COOKIE_SECONDS, httponly=True, samesite="strict")
        return response

    async def _serve(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        """Run the application, until it is done or its client leaves."""
        unread: list[Message] = [{"type": "http.request", "body": body}]
        is_answered = False

        async def receive_body() -> Message:
            if not unread:
                await anyio.sleep_forever()
            return unread.pop()

        async def send_noting(message: Message) -> None:
            nonlocal is_answered
            is_answered = message["type"] == "http.response.body" and not message.get("more_body")
            await send(message)

        async def cancel_when_gone() -> None:
            await receive()  # After the body, this is the end of the connection or of the response.
            if not is_answered:
                tasks.cancel_scope.cancel()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(cancel_when_gone)
            await self._app(scope, receive_body, send_noting)
            tasks.cancel_scope.cancel()


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


async def _body(request: Request) -> bytes:
    too_large = _RefusedError(413, f"The body is over the limit of {MAX_BODY_BYTES:,} bytes.")
    if int(request.headers.get("content-length", "0")) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    return bytes(body)


def _response(refusal: _RefusedError, path: str) -> Response:
    if path.startswith(_FOR_PROGRAMS):
        response = json_response({"error": str(refusal)}, refusal.status)
    else:
        response = PlainTextResponse(f"{refusal}\n", refusal.status)
    if refusal.status == 401:
        response.headers["WWW-Authenticate"] = 'Bearer realm="codegraphd"'
    return response

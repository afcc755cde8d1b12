"""The daemon's end of one connection: frames and lines.

Invariant: no more than `MAX_INCOMING_BYTES` of one message is ever held, whatever a client sends.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import anyio
import msgspec
from anyio.abc import SocketStream
from anyio.streams.buffered import BufferedByteReceiveStream

from cg.protocol.connection import LENGTH_BYTES, frame
from cg.protocol.messages import MAX_INCOMING_BYTES

T = TypeVar("T")

HANG_UPS = (anyio.EndOfStream, anyio.IncompleteRead, anyio.BrokenResourceError, anyio.ClosedResourceError)
"""The ways in which a client's leaving shows."""


class BadMessageError(Exception):
    """A client sent something that is not the protocol."""


class Channel:
    def __init__(self, stream: SocketStream, is_serving: Callable[[], bool]) -> None:
        self._is_serving = is_serving
        self._stream = stream
        self._incoming = BufferedByteReceiveStream(stream)
        self._sending = anyio.Lock(fast_acquire=True)

    async def receive(self, decoder: msgspec.json.Decoder[T]) -> T:
        size = int.from_bytes(await self._incoming.receive_exactly(LENGTH_BYTES), "big")
        if size > MAX_INCOMING_BYTES:
            raise BadMessageError(f"A frame of {size:,} bytes is over the limit of {MAX_INCOMING_BYTES:,}.")
        try:
            return decoder.decode(await self._incoming.receive_exactly(size))
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise BadMessageError(f"A frame is malformed: {error}.") from error

    async def receive_line(self) -> bytes:
        try:
            line = await self._incoming.receive_until(b"\n", MAX_INCOMING_BYTES)
        except anyio.DelimiterNotFound as error:
            raise BadMessageError(f"A line is over the limit of {MAX_INCOMING_BYTES:,} bytes.") from error
        self.hang_up_unless_serving()
        return line

    def hang_up_unless_serving(self) -> None:
        """The client then takes its message to the next daemon."""
        if not self._is_serving():
            raise anyio.EndOfStream

    async def send(self, message: msgspec.Struct) -> None:
        await self.send_bytes(frame(msgspec.json.encode(message)))

    async def send_bytes(self, content: bytes) -> None:
        async with self._sending:
            await self._stream.send(content)

    async def until_closed(self) -> None:
        with suppress(*HANG_UPS):
            while True:
                await self._incoming.receive()

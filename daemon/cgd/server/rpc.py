"""Serve one order from `cg` or the Python client.

Invariant: an order ends in exactly one `Answer`, `Failure` or `Declined`, unless its client leaves,
which cancels it.
"""

import anyio
import msgspec

from cg.cli import grammar
from cg.protocol import messages
from cg.protocol.catalog import COMMANDS
from cg.protocol.errors import OperationError, UsageError
from cg.protocol.parameters import build_request
from cgd.server.channel import Channel
from cgd.server.dispatch import perform, render
from cgd.server.service import Caller, Service, local_path
from cgd.server.text import printable, printable_json

_ORDERS: msgspec.json.Decoder[messages.Order] = msgspec.json.Decoder(messages.Order)


async def serve(channel: Channel, service: Service) -> None:
    order = await channel.receive(_ORDERS)
    call = grammar.parse(order.words, order.folder) if isinstance(order, messages.CommandLine) else order
    if call is None:
        await channel.send(messages.Declined())
        return
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(_cancel_when_closed, channel, tasks.cancel_scope)
        try:
            outcome: messages.Event = await _answer(call, channel, service)
        except OperationError as error:
            outcome = messages.Failure(printable(str(error)), isinstance(error, UsageError))
        await channel.send(outcome)
        tasks.cancel_scope.cancel()


async def _cancel_when_closed(channel: Channel, scope: anyio.CancelScope) -> None:
    await channel.until_closed()
    scope.cancel()


async def _answer(call: messages.Call, channel: Channel, service: Service) -> messages.Answer:
    if call.command not in COMMANDS:
        raise UsageError(f"There is no operation {call.command!r}. The operations are: {', '.join(COMMANDS)}.")
    request = build_request(COMMANDS[call.command], call.arguments)

    async def send_lines(text: str) -> None:
        await channel.send(messages.Lines(printable_json(text)))

    caller = Caller(service, local_path(call.folder), form=call.form, send_lines=send_lines)
    reply = await perform(request, caller, channel.send)
    if request.streams:
        return messages.Answer(output="", remarks=list(map(printable, reply.notes)), exit_status=reply.exit_status())
    output = printable_json(msgspec.json.encode(reply).decode()) if call.form == "json" else render(request, reply)
    return messages.Answer(output=output, exit_status=reply.exit_status())

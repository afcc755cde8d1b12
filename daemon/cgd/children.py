"""Start a process that runs one of this package's modules.

Invariant: a child imports nothing from the folder that it runs in, and keeps no project's folder
busy. What it writes to standard error goes to the daemon's log.
"""

import sys
from typing import TypeVar

import anyio
import msgspec
from anyio.abc import Process

from cg.protocol.errors import OperationError

T = TypeVar("T")


def command(module: str) -> tuple[str, ...]:
    return sys.executable, "-P", "-m", module


def failure(work: str) -> OperationError:
    return OperationError(f"{work} failed. Ask again; the log, which `cgd status` names, has the cause.")


async def start(module: str) -> Process:
    """Start one that takes many jobs, in a process group of its own so that it can be ended with its children."""
    return await anyio.open_process(command(module), stderr=None, cwd="/", start_new_session=True)


async def ask(module: str, question: msgspec.Struct, answer: type[T], *, work: str) -> T:
    """Run one that reads a question, writes its answer and exits. `work` names what it does, should it fail."""
    asked = msgspec.msgpack.encode(question)
    done = await anyio.run_process(command(module), input=asked, stderr=None, cwd="/", check=False)
    if done.returncode:
        raise failure(work)
    return msgspec.msgpack.decode(done.stdout, type=answer)

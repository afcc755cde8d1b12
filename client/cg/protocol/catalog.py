"""Every operation, in the order of the help and the reference."""

from cg.protocol.checkup import Checkup, Complete
from cg.protocol.errors import UsageError
from cg.protocol.exploring import Context, Explore
from cg.protocol.flows import Trace
from cg.protocol.http import Http
from cg.protocol.inside import ConfigSet, ConfigShow, ConfigUnset, Stats, Watch, Why
from cg.protocol.intel import INTEL_TOOLS, Summary
from cg.protocol.mapping import MAP_COMMANDS, MAP_TOOLS
from cg.protocol.parameters import AnyRequest
from cg.protocol.paths import Path
from cg.protocol.questions import QUESTIONS
from cg.protocol.reviewing import Affected, Changes
from cg.protocol.routing import Routes
from cg.protocol.smells import AnalyzePythonSmells, Smells
from cg.protocol.workspaces import Export, Gc, Index, Init, Remove, Status, Sync

OPERATIONS: tuple[type[AnyRequest], ...] = (
    Init,
    Status,
    *QUESTIONS,
    Affected,
    Changes,
    Explore,
    Context,
    Path,
    Routes,
    Trace,
    Summary,
    *MAP_COMMANDS,
    Smells,
    Why,
    Watch,
    Stats,
    ConfigShow,
    ConfigSet,
    ConfigUnset,
    Export,
    Sync,
    Index,
    Remove,
    Gc,
)

_PARTS_OF_COMMANDS: tuple[type[AnyRequest], ...] = (Checkup, Complete, Http)
"""The daemon's part in commands that run in the client."""

COMMANDS = {operation.command: operation for operation in OPERATIONS + MAP_TOOLS + _PARTS_OF_COMMANDS}
_TOOLS_ONLY: tuple[type[AnyRequest], ...] = (*INTEL_TOOLS, *MAP_TOOLS, AnalyzePythonSmells)
TOOLS = {operation.tool: operation for operation in OPERATIONS + _TOOLS_ONLY if operation.tool}
TOOLSETS = tuple(sorted({operation.toolset for operation in TOOLS.values()}))


def read_toolsets(words: str) -> list[str]:
    names = [name.strip() for name in words.split(",")]
    if unknown := [name for name in names if name not in TOOLSETS]:
        raise UsageError(f"There is no toolset {unknown[0]!r}. The toolsets are: {', '.join(TOOLSETS)}.")
    return [name for name in TOOLSETS if name in names]

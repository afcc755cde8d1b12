"""The editors: where each keeps its MCP servers, and in what shape.

Invariant: an editor is one description here, and no other module names one.
"""

import os
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Scope = Literal["project", "user"]


@dataclass(frozen=True)
class Layout:
    """How a file holds its servers."""

    section: tuple[str, ...] = ("mcpServers",)
    constants: Mapping[str, object] = field(default_factory=dict)
    """What a new entry has besides its command."""
    has_args: bool = True
    """False if `command` is a list that holds the arguments too."""
    env_key: str = "env"


@dataclass(frozen=True)
class HttpLayout:
    """How an entry names a server that is reached over HTTP."""

    type: str | None = None
    url_key: str = "url"
    headers_key: str = "headers"


@dataclass(frozen=True, kw_only=True)
class Editor:
    name: str
    title: str
    program: str
    folder: Callable[[], Path]
    """The user's own settings. That this or `program` exists is the sign that it is installed."""
    user_files: Callable[[Path], list[Path]]
    """Given `folder`. Of several files the first that exists is used, and else the last; so too for layouts."""
    project_files: tuple[str, ...] = ()
    layouts: tuple[Layout, ...] = (Layout(),)
    http: HttpLayout = HttpLayout()
    trailing_commas: bool = False
    instructions: str | None = "AGENTS.md"
    allow_lists: Mapping[Scope, str] = field(default_factory=dict)
    """From the project or from `folder`: the files that name the tools which need no approval."""
    also_reads: str | None = None
    """The editor whose project file this one reads as well."""
    next_step: str = "restart it"

    @property
    def is_installed(self) -> bool:
        return self.folder().is_dir() or bool(shutil.which(self.program))

    def files(self, scope: Scope, root: Path) -> list[Path]:
        return self.user_files(self.folder()) if scope == "user" else [root / name for name in self.project_files]


def _folder(default: str, variable: str = "") -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))


def _usual_or_older(usual: str, older: str) -> Path:
    return _folder(older if _folder(older).is_dir() and not _folder(usual).is_dir() else usual)


def _application_folder(name: str) -> Path:
    if sys.platform == "darwin":
        return _folder("~/Library/Application Support") / name
    return _folder("~/.config", "XDG_CONFIG_HOME") / name


def _lmstudio_folder() -> Path:
    with suppress(OSError, ValueError):
        if pointed := _folder("~/.lmstudio-home-pointer").read_text(encoding="utf-8").strip():
            return _folder(pointed)
    return _usual_or_older("~/.lmstudio", "~/.cache/lm-studio")


_ALL = (
    Editor(
        name="claude",
        title="Claude Code",
        program="claude",
        folder=lambda: _folder("~/.claude", "CLAUDE_CONFIG_DIR"),
        user_files=lambda _: [_folder("~", "CLAUDE_CONFIG_DIR") / ".claude.json"],
        project_files=(".mcp.json",),
        http=HttpLayout("http"),
        instructions="CLAUDE.md",
        allow_lists={"project": ".claude/settings.local.json", "user": "settings.json"},
        next_step="restart it, and approve the server if it asks",
    ),
    Editor(
        name="cursor",
        title="Cursor",
        program="cursor",
        folder=lambda: _folder("~/.cursor"),
        user_files=lambda folder: [folder / "mcp.json"],
        project_files=(".cursor/mcp.json",),
    ),
    Editor(
        name="codex",
        title="Codex",
        program="codex",
        folder=lambda: _folder("~/.codex", "CODEX_HOME"),
        user_files=lambda folder: [folder / "config.toml"],
        project_files=(".codex/config.toml",),
        layouts=(Layout(("mcp_servers",)),),
        http=HttpLayout(headers_key="http_headers"),
        next_step="restart it, and trust the project",
    ),
    Editor(
        name="opencode",
        title="opencode",
        program="opencode",
        folder=lambda: _folder("~/.config", "XDG_CONFIG_HOME") / "opencode",
        user_files=lambda folder: [folder / "opencode.jsonc", folder / "opencode.json"],
        project_files=("opencode.jsonc", "opencode.json"),
        layouts=(
            Layout(("mcp", "servers"), {"type": "local", "codemode": False}, has_args=False, env_key="environment"),
            Layout(("mcp",), {"type": "local", "enabled": True}, has_args=False, env_key="environment"),
        ),
        http=HttpLayout("remote"),
        trailing_commas=True,
    ),
    Editor(
        name="gemini",
        title="Gemini CLI",
        program="gemini",
        folder=lambda: _folder("~/.gemini"),
        user_files=lambda folder: [folder / "settings.json"],
        project_files=(".gemini/settings.json",),
        http=HttpLayout(url_key="httpUrl"),
        instructions="GEMINI.md",
        next_step="restart it, and trust the folder",
    ),
    Editor(
        name="antigravity",
        title="Antigravity",
        program="antigravity",
        folder=lambda: _usual_or_older("~/.gemini/config", "~/.gemini/antigravity"),
        user_files=lambda folder: [folder / "mcp_config.json"],
        project_files=(".agents/mcp_config.json",),
        http=HttpLayout(url_key="serverUrl"),
        next_step="restart it; an older version needs `--scope user`",
    ),
    Editor(
        name="vscode",
        title="VS Code",
        program="code",
        folder=lambda: _application_folder("Code") / "User",
        user_files=lambda folder: [folder / "mcp.json"],
        project_files=(".vscode/mcp.json",),
        layouts=(Layout(("servers",), {"type": "stdio"}),),
        http=HttpLayout("http"),
        trailing_commas=True,
        also_reads="claude",
    ),
    Editor(
        name="lmstudio",
        title="LM Studio",
        program="lms",
        folder=_lmstudio_folder,
        user_files=lambda folder: [folder / "mcp.json"],
        instructions=None,
    ),
)
EDITORS = {editor.name: editor for editor in _ALL}

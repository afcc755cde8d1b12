"""The settings of watching and indexing.

Invariant: a `Settings` holds only values that can be used. A bad one gives way to its default, and
`problems` says so, since a daemon that will not start can tell nobody why.
"""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

WatcherChoice = Literal["auto", "inotify", "watchfiles", "poll"]

_CGROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """Return how many cores this process may really use, by its affinity and its cgroups' quotas."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min([cores, *map(math.ceil, _cpu_quotas())]))


def _cpu_quotas() -> list[float]:
    """Return the quota, in cores, of each cgroup that this process is in or under."""
    quotas = []
    for line in _text(Path("/proc/self/cgroup")).splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        group = Path(name.lstrip("/"))
        for folder in (_CGROUPS / controllers / each for each in (group, *group.parents)):
            limits = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            match " ".join(_text(folder / limit) for limit in limits).split():
                case [quota, period] if quota.isdigit():  # No quota is "max" or "-1".
                    quotas.append(int(quota) / int(period))
    return quotas


def _text(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError:
        return ""


@dataclass(frozen=True, kw_only=True)
class Settings:
    watcher: WatcherChoice = "auto"
    workers: int = field(default_factory=usable_cores)
    max_file_size: int = 1 << 20
    parse_timeout: float = 20.0
    debounce_ms: int = 50
    problems: tuple[str, ...] = ()


def _parser(kind: Any) -> Callable[[str], Any]:
    return lambda text: msgspec.convert(text, kind, strict=False)


_VARIABLES = {
    "watcher": (_parser(WatcherChoice), "auto, inotify, watchfiles or poll"),
    "workers": (_parser(Annotated[int, msgspec.Meta(ge=1, le=256)]), "a whole number from 1 to 256"),
    "max_file_size": (_parser(Annotated[int, msgspec.Meta(ge=1, le=1 << 30)]), "a number of bytes, up to 1 GiB"),
    "parse_timeout": (_parser(Annotated[float, msgspec.Meta(gt=0, le=3600)]), "a number of seconds, up to 3600"),
    "debounce_ms": (_parser(Annotated[int, msgspec.Meta(ge=0, le=600_000)]), "a whole number from 0 to 600000"),
}


def load_settings(environment: Mapping[str, str]) -> Settings:
    """Return the defaults, overridden by `CG_*` variables."""
    values, problems = {}, []
    for name, (parse, expected) in _VARIABLES.items():
        variable = f"CG_{name.upper()}"
        if text := environment.get(variable, "").strip():
            try:
                values[name] = parse(text)
            except msgspec.ValidationError:
                problems.append(f"{variable}={text!r} is ignored: set it to {expected}, and run `cgd restart`.")
    return Settings(**values, problems=tuple(problems))

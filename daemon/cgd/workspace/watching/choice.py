"""Which watcher a workspace gets.

Invariant: there always is one, and its description says why if it is not the one that was asked for.
"""

import os
import re
import sys
from pathlib import Path

from cgd.workspace.settings.schema import WatcherChoice
from cgd.workspace.watching.base import Notify, Unwatched, Watcher
from cgd.workspace.watching.inotify import InotifyWatcher, polling_because
from cgd.workspace.watching.portable import PortableWatcher, SharedWatchfiles

# Another machine can write to these, and this kernel hears nothing of it.
_SHARED_FILE_SYSTEM = re.compile(r"nfs\d?|cifs|smb3|9p|drvfs|virtiofs|vboxsf|prl_fs|ceph|afs|lustre|fuse(\..*)?")
_OCTAL_ESCAPE = re.compile(r"\\([0-7]{3})")


def choose_watcher(choice: WatcherChoice, root: Path, notify: Notify, shared: SharedWatchfiles) -> Watcher:
    if choice == "off":
        return Unwatched(notify, "off (each question compares with the disk)")
    if choice == "poll":
        return Watcher(notify)
    if choice == "watchfiles" or sys.platform != "linux":
        return PortableWatcher(notify, str(root), shared)
    if choice == "auto" and _SHARED_FILE_SYSTEM.fullmatch(kind := _file_system(root)):
        return Watcher(notify, f"poll (inotify can miss changes on {kind})")
    try:
        return InotifyWatcher(notify)
    except OSError as error:
        return Watcher(notify, polling_because(error.errno or 0))


def _file_system(root: Path) -> str:
    try:
        mounts = os.fsdecode(Path("/proc/self/mounts").read_bytes()).split("\n")[:-1]
    except OSError:
        return ""
    kinds = {}
    for mount in mounts:
        _, place, kind, *_ = mount.split(" ")
        kinds[_OCTAL_ESCAPE.sub(lambda found: chr(int(found[1], 8)), place)] = kind
    return next((kinds[place] for place in map(str, (root, *root.parents)) if place in kinds), "")
